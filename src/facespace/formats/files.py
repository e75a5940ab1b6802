"""Writing files whole or not at all, finding files in folders, and fingerprinting them."""

import hashlib
import json
import re
import shutil
import tempfile
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from facespace.errors import InputError, blame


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


def write_text(path: str | Path, text: str) -> None:
    """Write UTF-8 text."""
    with staged(path) as draft:
        draft.write_text(text, "utf-8", newline="")


def write_json(path: str | Path, value: Any) -> None:
    """Write JSON; NumPy values become lists and numbers."""
    write_text(path, json.dumps(value, indent=1, ensure_ascii=False, default=lambda array: array.tolist()) + "\n")


def read_json(path: str | Path) -> Any:
    """Read JSON."""
    with blame(path, json.JSONDecodeError):
        return json.loads(Path(path).read_text("utf-8-sig"))


def natural_order(path: Path) -> list[object]:
    """A sort key that puts `2.jpg` before `10.jpg`."""
    return [int(piece) if index % 2 else piece for index, piece in enumerate(re.split(r"([0-9]+)", path.as_posix()))]


def files_in(folder: Path, suffixes: Collection[str] | None = None) -> list[Path]:
    """The files at any depth that have one of `suffixes` in any letter case. Hidden files and folders are skipped."""
    found = (
        path
        for path in folder.rglob("*")
        if (suffixes is None or path.suffix.lower() in suffixes)
        and not any(
            (part.startswith(".") or part in ("__MACOSX", "__pycache__"))
            for part in path.relative_to(folder).parts[:-1]
        )
        and not path.name.startswith(".")
        and not path.is_dir()
    )
    return sorted(found, key=natural_order)


def digest(paths: Iterable[Path]) -> str:
    """A SHA-256 over the files' names and contents, whatever their folders and order."""
    entries = []
    for path in paths:
        with path.open("rb") as file:
            entries.append(f"{path.name} {hashlib.file_digest(file, 'sha256').hexdigest()}\n")
    return hashlib.sha256("".join(sorted(entries)).encode()).hexdigest()
