import io
import tarfile
import threading
import zipfile
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

import facespace as fs
from facespace.datasets import fetch as fetching
from facespace.datasets.fetch import choose_variant, fetch, provenance
from facespace.datasets.readers import read_w300
from facespace.datasets.sources import SOURCES, Source


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return content.getvalue()


GOOD = zipped({"deep/er/1.txt": "one", "../../2.txt": "two", "__MACOSX/._1.txt": "junk", "readme": "unused"})


@pytest.fixture
def served(tmp_path, monkeypatch):
    """A source on a loopback server that gives these (status, body, announced length) answers in turn."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("time.sleep", lambda seconds: None)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    answers = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            status, body, length = answers.pop(0) if len(answers) > 1 else answers[0]
            self.send_response(status)
            self.send_header("Content-Length", str(length or len(body)))
            self.end_headers()
            self.wfile.write(body)

    server = HTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, args=(0.01,)).start()

    def source(*given):
        answers[:] = given
        return Source({"set.zip": f"http://127.0.0.1:{server.server_port}/set.zip"}, r"\d\.txt", {"*.txt": 2}, "credit")

    yield source
    server.shutdown()
    server.server_close()


def test_a_download_is_retried_and_stays_inside_its_folder(served, tmp_path):
    fetch(served((503, b"busy", None), (200, GOOD[:50], len(GOOD)), (200, GOOD, None)), "whole", tmp_path / "a/b/set")
    assert sorted(p.relative_to(tmp_path).as_posix() for p in tmp_path.rglob("*.txt")) == [
        "a/b/set/1.txt",
        "a/b/set/2.txt",
    ]
    assert provenance(tmp_path / "a/b/set")["variant"] == "whole"


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ((200, GOOD[:90], None), "cut short"),
        ((200, GOOD[:90], len(GOOD)), "download from"),
        ((200, b"<html>Sign in</html>", None), "error page"),
        ((404, b"", None), "404"),
        ((200, zipped({"1.txt": "one"}), None), "1 files match"),
    ],
)
def test_a_bad_download_leaves_nothing_and_does_not_block_a_good_one(served, tmp_path, answer, cause):
    with pytest.raises(fs.InputError, match=f"(?s)set.zip: .*{cause}.*Put a good copy of set.zip in"):
        fetch(served(answer), "whole", tmp_path / "set")
    assert not (tmp_path / "set").exists()
    fetch(served((200, GOOD, None)), "whole", tmp_path / "set")
    assert (tmp_path / "set/2.txt").read_text() == "two"


def test_contents_and_size_are_checked(served, tmp_path, monkeypatch):
    with pytest.raises(fs.InputError, match="not the published ones"):
        fetch(replace(served((200, GOOD, None)), digest="0"), "whole", tmp_path / "set")
    monkeypatch.setattr(fetching, "MAX_UNPACKED", 4)
    with pytest.raises(fs.InputError, match="over the limit"):
        fetch(served((200, GOOD, None)), "whole", tmp_path / "set")


def test_a_mock_of_the_publishers_300w(tmp_path, monkeypatch):
    monkeypatch.setenv("DVC_ROOT", str(tmp_path))
    monkeypatch.setenv("FACESPACE_MIRROR", ".")
    source = SOURCES["w300"]["whole"]
    with tarfile.open(tmp_path / next(iter(source.files)), "w:gz", compresslevel=1) as tar:
        for pattern, count in source.counts.items():
            folder, _, suffix = pattern.partition("/*.")
            endings = [".pts"] if suffix == "pts" else [".png" if "lfpw" in folder else ".jpg", "_mirror.jpg"]
            for name in (f"ibug_300W/{folder}/{k // 2}_{k % 2}{end}" for k in range(count) for end in endings):
                member = tarfile.TarInfo(name)
                member.size = len(text := b"n_points: 1\n{\n2 3\n}")
                tar.addfile(member, io.BytesIO(text))
    assert choose_variant("w300", "auto") == "whole"
    fetch(source, "whole", tmp_path / "out")
    splits = [sample.split for sample in read_w300(tmp_path / "out", 0.05)]
    assert (splits.count("train") + splits.count("val"), splits.count("test"), splits.count("challenging")) == (
        3148,
        554,
        135,
    )
