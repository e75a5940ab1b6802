"""Getting one published file, from the mirror if it is there. A download that was cut off goes on where it stopped."""

import hashlib
import time
from http import HTTPStatus
from pathlib import Path

from facespace.errors import InputError
from facespace.workspace.root import mirror

WAITS = (1, 2, 3)  # seconds before each further try; a try that gets further than any before starts them afresh
TIMEOUT = 60  # seconds of silence
BLOCK = 2**16


class DownloadError(InputError):
    """A file could not be had from its publisher. Another try, or a copy in the mirror, may mend that."""


def by_hand(names: str) -> str:
    """The advice that follows a failed download."""
    return f"Put a good copy of {names} in {mirror() or 'a folder, set FACESPACE_MIRROR to that folder,'} and rerun."


def obtain(name: str, address: str | None, folder: Path, sha256: str | None = None) -> Path:
    """The mirror's file `name`, or else the one in `folder`, downloaded with progress and retries if need be."""
    copies, path = mirror(), Path(folder, name)
    if copies and (copies / name).is_file():
        if not _matches(copies / name, sha256):
            raise InputError(f"{copies / name}: the contents are not the published ones. {by_hand(name)}")
        return copies / name
    if address is None:
        raise DownloadError(f"{name}: this variant is not published. {by_hand(name)}")
    if not _matches(path, sha256):
        try:
            _download(address, path, sha256)
        except (OSError, DownloadError) as error:  # the errors of requests are OSErrors too
            raise DownloadError(f"{name}: the download from {address} failed: {error}. {by_hand(name)}") from error
    return path


def _matches(path: Path, sha256: str | None) -> bool:
    if not path.is_file() or sha256 is None:
        return path.is_file()
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest() == sha256


def _download(address: str, path: Path, sha256: str | None) -> None:
    from filelock import FileLock

    path.parent.mkdir(parents=True, exist_ok=True)
    part, version = Path(f"{path}.part"), Path(f"{path}.version")
    with FileLock(f"{path}.lock"):  # queued experiments share the folder
        if _matches(path, sha256):
            return
        _persist(address, part, version)
        version.unlink(missing_ok=True)
        if not _matches(part, sha256):
            part.unlink()
            raise DownloadError("the contents are not the published ones")
        part.replace(path)


def _persist(address: str, part: Path, version: Path) -> None:
    """Try until `part` is whole, or until several tries in a row have added nothing to it."""
    from requests import RequestException

    waits, furthest = list(WAITS), _size(part)
    while True:
        try:
            return _resume(address, part, version)
        except RequestException:
            if _size(part) > furthest:
                waits, furthest = list(WAITS), _size(part)
            if not waits:
                raise
            time.sleep(waits.pop(0))


def _resume(address: str, part: Path, version: Path) -> None:
    """Add the rest of the file to `part`. `version` keeps the server's mark of the file that `part` is the start of."""
    import requests
    from tqdm import tqdm

    start = _size(part)
    headers = {"Accept-Encoding": "identity"}  # so that a range counts the file's own bytes
    if start:
        headers["Range"] = f"bytes={start}-"
        if _size(version):
            headers["If-Range"] = version.read_text("utf-8")  # a file that has changed since is sent whole
    with requests.get(address, headers=headers, stream=True, timeout=TIMEOUT) as answer:
        status = answer.status_code
        goes_on = status == HTTPStatus.PARTIAL_CONTENT
        fits = answer.headers.get("Content-Range", "").startswith(f"bytes {start}-")
        if status == HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE or (goes_on and not fits):
            part.unlink(missing_ok=True)
            raise requests.RequestException("the server cannot send the rest of the file")
        if status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN, HTTPStatus.NOT_FOUND, HTTPStatus.GONE):
            raise DownloadError(f"{status} {answer.reason}")  # no use in trying again now
        answer.raise_for_status()
        if answer.headers.get("Content-Type", "").startswith("text/html"):  # which must not replace what has come
            raise DownloadError("the server sent a web page instead, perhaps an error page about a quota or a sign-in")

        done, left = start if goes_on else 0, answer.headers.get("Content-Length", "")
        total = done + int(left) if left.isdecimal() else None
        bar = tqdm(desc=part.stem, initial=done, total=total, unit="B", unit_scale=True, disable=None)
        with part.open("ab" if goes_on else "wb") as file, bar:
            if not goes_on:
                tag = answer.headers.get("ETag", "")  # If-Range takes only a strong one, which starts with a quote
                version.write_text(tag if tag.startswith('"') else answer.headers.get("Last-Modified", ""), "utf-8")
            for block in answer.iter_content(BLOCK):
                bar.update(file.write(block))


def _size(path: Path) -> int:
    return path.stat().st_size if path.is_file() else 0
