"""The hidden file in which a folder remembers what facespace wrote there, so that a person's work can be told from it.

A line starts with a file's mark: a digest of its name and contents. In version 1 that was all, and one ledger served
the folders below it too. A line of version 2 goes on with `2`, the kind of entry, a digest of the file's name, and the
digest and size of the picture that the points are for. The last line about a file counts.
"""

import hashlib
import os
from dataclasses import dataclass
from pathlib import Path

from facespace.errors import InputError

LEDGER = ".facespace-written"
VERSION = 2

# The kinds of entry. A file of the first three may be replaced.
WRITTEN = "written"  # all that version 1 says
DETECTED = "detected"  # points that a model found
MADE = "made"  # the points of a picture that facespace made, or a copy of a person's points
CORRECTED = "corrected"  # saved by a person
SUPERSEDED = "superseded"  # a person's file, which their correction in another file has overtaken
REPLACEABLE = (WRITTEN, DETECTED, MADE)


@dataclass(frozen=True)
class Entry:
    """What a file is, and the digest and `(width, height)` of its picture when it was written."""

    kind: str
    picture: str | None = None
    size: tuple[int, int] | None = None


def fingerprint(path: Path, name: str = "") -> str:
    """A short digest of `name` and a file's contents."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, lambda: hashlib.sha256(os.fsencode(name))).hexdigest()[:24]


def _mark(path: Path) -> str:
    return fingerprint(path, path.name)


def _name_key(path: Path) -> str:
    """The ledger holds no names, which may be people's and would outlast their files."""
    return hashlib.sha256(os.fsencode(path.name)).hexdigest()[:16]


def record(path: Path, entry: Entry, folder: Path) -> None:
    """Enter the file at `path`, which lies in `folder` or is about to."""
    words = [_mark(path)]
    if entry.picture and entry.size:
        words += [str(VERSION), entry.kind, _name_key(path), entry.picture, *map(str, entry.size)]
    if _last_line(folder, words[0]) != words or _last_line(folder, _name_key(path)) not in (words, None):
        with (folder / LEDGER).open("a") as ledger:
            ledger.write(" ".join(words) + "\n")


def entry_for(path: Path) -> Entry | None:
    """The entry for a file as it is now, or None if it was edited since or came from elsewhere."""
    mark, folder = _mark(path), Path(os.path.abspath(path.parent))  # noqa: PTH100 (a linked folder keeps its parents)
    if own := _entry(folder, mark):
        return own
    return Entry(WRITTEN) if any(_last_line(above, mark) == [mark] for above in folder.parents) else None


def last_entry_named(path: Path) -> Entry | None:
    """The entry for the last file that facespace wrote under this name, whatever it holds now."""
    return _entry(path.parent, _name_key(path))


def is_made(picture: Path) -> bool:
    """Whether a picture is a result of facespace's, as it was written."""
    return entry_for(picture) is not None


def _entry(folder: Path, key: str) -> Entry | None:
    match _last_line(folder, key):
        case [_]:
            return Entry(WRITTEN)
        case [_, version, *_] if version.isdecimal() and int(version) > VERSION:
            raise InputError(f"{folder / LEDGER}: format version {version} needs a newer facespace")
        case [_, _, kind, _, picture, width, height] if (width + height).isdecimal():
            return Entry(kind, picture, (int(width), int(height)))
    return None


def _last_line(folder: Path, key: str) -> list[str] | None:
    """The words of the last line that holds `key`. Searching the bytes is faster than parsing every line."""
    try:
        content = (folder / LEDGER).read_bytes()
    except (FileNotFoundError, NotADirectoryError, PermissionError):
        return None
    at = content.rfind(key.encode())
    if at < 0:
        return None
    start, end = content.rfind(b"\n", 0, at) + 1, content.find(b"\n", at)
    return content[start : end if end > 0 else None].decode("ascii", "replace").split()
