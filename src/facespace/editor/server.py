"""The web server, which answers only the page that it has given out, on this machine."""

import os
import secrets
import socket
from pathlib import Path
from typing import Any

from flask import Flask, Response, abort, redirect, request, send_from_directory
from werkzeug.exceptions import HTTPException
from werkzeug.serving import WSGIRequestHandler, make_server

from facespace.editor.album import Album
from facespace.editor.keeping import Conflict
from facespace.editor.routes import routes
from facespace.errors import InputError

LOOPBACK = "127.0.0.1"
PAGE = Path(__file__).with_name("page")
TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}  # Windows may call .js plain text
MAX_REQUEST_BYTES = 50_000_000
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; base-uri 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",  # no photo is left in the browser's cache
}


class _Quiet(WSGIRequestHandler):
    disable_nagle_algorithm = True

    def log(self, *_: Any) -> None:
        """Keep no log of requests, each of which holds the token."""


class Server:
    """Listens on a loopback `port`, or on any free one for 0. Every path starts with a token, as `address` does."""

    def __init__(self, album: Album, port: int) -> None:
        self._token, self._invitations = secrets.token_urlsafe(24), list[str]()
        app = Flask(__name__, static_folder=None)
        app.config["MAX_CONTENT_LENGTH"] = MAX_REQUEST_BYTES
        app.json.sort_keys = False  # type: ignore[attr-defined]  # a scheme's parts keep their order
        app.before_request(self._admit)
        app.after_request(_with_headers)
        app.register_blueprint(routes(album), url_prefix=f"/{self._token}/api/photos")
        app.get(f"/{self._token}/", defaults={"name": "index.html"}, endpoint="start")(_page_file)
        app.get(f"/{self._token}/<name>")(_page_file)
        for kind in (HTTPException, ValueError, LookupError, TypeError):
            app.register_error_handler(kind, _refusal)
        with _listen(port) as listener:  # Werkzeug ends the whole program if it cannot bind a port itself
            self.http = make_server(LOOPBACK, port, app, threaded=True, request_handler=_Quiet, fd=listener.fileno())
            self.port = listener.getsockname()[1]
        self.address = f"http://{LOOPBACK}:{self.port}/{self._token}/"

    def invitation(self) -> str:
        """An address that leads to the page once. It is for starting a browser, whose arguments other users can see."""
        self._invitations.append(secrets.token_urlsafe(24))
        return f"http://{LOOPBACK}:{self.port}/{self._invitations[-1]}"

    def _admit(self) -> Any:
        host = request.headers.get("Host")
        if host not in (f"{LOOPBACK}:{self.port}", f"localhost:{self.port}"):
            abort(403, "This server answers only to its own address.")
        if request.headers.get("Origin") not in (None, f"http://{host}"):
            abort(403, "This server answers only its own page.")
        given = request.path.split("/")[1].encode()
        for invitation in self._invitations:
            if secrets.compare_digest(given, invitation.encode()):
                self._invitations.remove(invitation)
                return redirect(f"/{self._token}/")
        if not secrets.compare_digest(given, self._token.encode()):
            abort(403, "Open the whole address that facespace edit printed.")
        return None


def _listen(port: int) -> socket.socket:
    try:
        return socket.create_server((LOOPBACK, port))
    except (OSError, OverflowError) as error:
        cause = os.strerror(error.errno) if isinstance(error, OSError) and error.errno else error
        raise InputError(f"port {port} cannot be used: {cause}") from error


def _page_file(name: str) -> Response:
    return send_from_directory(PAGE, name, mimetype=TYPES.get(Path(name).suffix))


def _with_headers(response: Response) -> Response:
    response.headers.update(HEADERS)
    return response


def _refusal(error: Exception) -> Response:
    """Every failure is plain text, which the page shows as it is."""
    if isinstance(error, HTTPException):
        message, status = str(error.description), error.code
    elif isinstance(error, InputError):
        message, status = str(error), 409 if isinstance(error, Conflict) else 422
    else:
        message, status = f"The request cannot be understood: {error!r}", 400
    return Response(message.encode(errors="replace"), status, mimetype="text/plain")
