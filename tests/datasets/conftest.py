import io
import tarfile
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer
from types import SimpleNamespace

import pytest


@pytest.fixture
def workspace(tmp_path, monkeypatch):
    """An empty workspace as the current folder, with an empty mirror in `mirror/`. Only loopback can be asked."""
    import requests

    (tmp_path / "mirror").mkdir()
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delenv("DVC_ROOT", raising=False)
    monkeypatch.setenv("FACESPACE_MIRROR", "mirror")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr("facespace.workspace.download.WAITS", (0, 0, 0))
    get = requests.get

    def loopback_only(address, **options):
        if not address.startswith("http://127.0.0.1:"):
            raise requests.ConnectionError("no network")
        return get(address, **options)

    monkeypatch.setattr(requests, "get", loopback_only)
    return tmp_path


@pytest.fixture
def packed():
    """The bytes of an archive that holds `{name: content}`, in the format of its `name`."""

    def pack(name, files):
        content = io.BytesIO()
        files = {path: text.encode() if isinstance(text, str) else text for path, text in files.items()}
        if name.endswith(".zip"):
            with zipfile.ZipFile(content, "w") as archive:
                for path, text in files.items():
                    archive.writestr(path, text)
        else:
            with tarfile.open(fileobj=content, mode="w:gz", compresslevel=1) as archive:
                for path, text in files.items():
                    member = tarfile.TarInfo(path)
                    member.size = len(text)
                    archive.addfile(member, io.BytesIO(text))
        return content.getvalue()

    return pack


@pytest.fixture
def server(workspace):
    """A server on loopback that gives its `answers` in turn, and then repeats the last. It lists the ranges `asked`.

    An answer is a `body`, and perhaps a `status`, a `type`, an `etag`, `ranges=False`, or a byte to `cut` off at.
    """
    state = SimpleNamespace(answers=[], asked=[])

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            answer = state.answers.pop(0) if len(state.answers) > 1 else state.answers[0]
            body, status, etag = answer.get("body", b""), answer.get("status", 200), answer.get("etag", '"1"')
            start = int(self.headers.get("Range", "bytes=0-")[6:-1])
            state.asked.append(start)
            if status != 200 or not answer.get("ranges", True) or self.headers.get("If-Range", etag) != etag:
                start = 0
            self.send_response(status if not start else 206 if start < len(body) else 416)
            self.send_header("Content-Type", answer.get("type", "application/octet-stream"))
            self.send_header("Content-Length", str(len(body[start:])))
            self.send_header("ETag", etag)
            if start:
                self.send_header("Content-Range", f"bytes {start}-{len(body) - 1}/{len(body)}")
            self.end_headers()
            self.wfile.write(body[start : answer.get("cut")])

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as http:
        threading.Thread(target=http.serve_forever, args=(0.01,)).start()
        state.address = f"http://127.0.0.1:{http.server_port}/set.zip"
        yield state
        http.shutdown()
