"""Writing files whole or not at all, finding files in folders, and fingerprinting them."""

import hashlib
import json
import os
import re
import shutil
import signal
import sys
import tempfile
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from facespace.errors import InputError, blame

CLUTTER = ("__MACOSX", "__pycache__", "@eaDir")  # folders that zip tools, Python and network drives leave


@contextmanager
def staged(path: str | Path) -> Iterator[Path]:
    """A temporary path of the same name. The file or folder made there takes the place of `path` on success."""
    path = Path(path)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".partial-", dir=path.parent) as folder:
            draft = Path(folder, path.name)
            yield draft
            if draft.is_dir() and path.is_dir():
                shutil.move(path, Path(folder, f"{path.name}.old"))
            draft.replace(path)
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror or error}") from error


def end_cleanly_when_killed() -> None:
    """Let `kill` or a closed terminal unwind the program as Ctrl-C does, so that no half-written output stays."""

    def end(number: int, _: object) -> None:
        signal.signal(number, signal.SIG_DFL)  # a second one ends it at once
        sys.exit(128 + number)

    for name in ("SIGTERM", "SIGHUP"):
        if (number := getattr(signal, name, None)) and signal.getsignal(number) == signal.SIG_DFL:
            signal.signal(number, end)


def write_text(path: str | Path, text: str) -> None:
    """Write UTF-8 text. A byte of a file's name that is not UTF-8 is written as an escape."""
    with staged(path) as draft:
        draft.write_text(text, "utf-8", "backslashreplace", newline="")


def write_json(path: str | Path, value: Any) -> None:
    """Write JSON; NumPy values become lists and numbers."""
    write_text(path, json.dumps(value, indent=1, ensure_ascii=False, default=lambda array: array.tolist()) + "\n")


def read_json(path: str | Path) -> Any:
    """Read JSON."""
    with blame(path):
        try:
            return json.loads(Path(path).read_text("utf-8-sig"))
        except json.JSONDecodeError as error:
            raise InputError(f"not valid JSON: {error}") from None


def printable(name: str | Path) -> str:
    """A file's name as text that can be drawn or saved. A byte that is not UTF-8 is spelt out, as in `\\xe9`."""
    return str(name).encode("utf-8", "surrogateescape").decode("utf-8", "backslashreplace")


def natural_order(name: str | Path) -> list[object]:
    """A sort key that puts `2.jpg` before `10.jpg`."""
    text = name.as_posix() if isinstance(name, Path) else name
    return [int(piece) if index % 2 else piece for index, piece in enumerate(re.split(r"([0-9]+)", text))]


def files_in(folder: Path, suffixes: Collection[str] | None = None) -> list[Path]:
    """The files at any depth that have one of `suffixes` in any letter case. Hidden files and folders are skipped.

    Linked folders are followed. A folder that can be reached in several ways is read once, by the fewest links.
    """
    found, seen, starts = [], set(), [folder]
    for start in starts:  # it grows by the links that are met
        if start != folder and folder.resolve().is_relative_to(start.resolve()):
            continue  # a link back up would bring in all that lies around the folder
        for parent, folders, files in os.walk(start):
            place = Path(parent).resolve()
            if place in seen:
                folders.clear()
                continue
            seen.add(place)
            folders[:] = sorted(name for name in folders if not name.startswith(".") and name not in CLUTTER)
            starts += [Path(parent, name) for name in folders if Path(parent, name).is_symlink()]
            found += [Path(parent, name) for name in files if not name.startswith(".")]
    return sorted((path for path in found if suffixes is None or path.suffix.lower() in suffixes), key=natural_order)


def digest(paths: Iterable[Path]) -> str:
    """A SHA-256 over the files' names and contents, whatever their folders and order."""
    entries = []
    for path in paths:
        with path.open("rb") as file:
            entries.append(f"{path.name} {hashlib.file_digest(file, 'sha256').hexdigest()}\n")
    return hashlib.sha256("".join(sorted(entries)).encode("utf-8", "surrogateescape")).hexdigest()
