import http.client
import json
from contextlib import ExitStack
from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest

import facespace as fs
from facespace.editor.session import Editor


@pytest.fixture
def start():
    """Starts editors, and closes them after the test."""
    with ExitStack() as stack:
        yield lambda *photos, **options: stack.enter_context(Editor(*photos, **options))


@pytest.fixture
def photo(tmp_path, portraits):
    """A real portrait, alone in its folder, with no landmark file."""
    fs.write_image(tmp_path / "a.jpg", portraits[0][0])
    return tmp_path / "a.jpg"


@pytest.fixture
def ask():
    """Sends one request to an editor. A `path` that starts with a slash is sent as it is, without the token."""

    def send(editor, path, method="GET", content=None, status=200, **headers):
        address = urlsplit(editor.address)
        connection = http.client.HTTPConnection(address.hostname, address.port)
        body = None if content is None else json.dumps(content)
        path = path if path.startswith("/") else address.path + path
        connection.request(method, path, body, {"Content-Type": "application/json"} | headers)
        response = connection.getresponse()
        data = response.read()
        connection.close()
        assert response.status == status, data
        if response.headers.get_content_type() == "application/json":
            return json.loads(data)
        return SimpleNamespace(data=data, text=data.decode(errors="replace"), headers=response.headers)

    return send
