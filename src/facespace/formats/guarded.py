"""Replacing files that facespace wrote, and never one that a person has edited since or that came from elsewhere."""

import hashlib
from collections.abc import Iterable
from pathlib import Path

from facespace.errors import InputError
from facespace.formats.files import staged

LEDGER = ".facespace-written"


class Guard:
    """Keeps, in `folder`, a ledger of the digests of the files that it has written."""

    def __init__(self, folder: Path) -> None:
        self._ledger = folder / LEDGER
        self._known = set(self._ledger.read_text().split()) if self._ledger.is_file() else set()

    def is_foreign(self, path: Path) -> bool:
        """Whether `path` holds something that this guard did not write."""
        return path.is_file() and _mark(path) not in self._known

    def write(self, path: Path, text: str | Iterable[str]) -> None:
        """Write text, whole or in pieces, unless that would lose someone's work."""
        with staged(path) as draft:
            with draft.open("w", encoding="utf-8", newline="") as file:
                file.writelines([text] if isinstance(text, str) else text)
            mark = _mark(draft)
            if self.is_foreign(path) and _mark(path) != mark:
                raise InputError(f"{path}: kept, because it was edited or came from elsewhere; delete it to replace it")
            if mark not in self._known and not self.is_foreign(path):
                self._known.add(mark)
                with self._ledger.open("a") as ledger:
                    ledger.write(mark + "\n")


def _mark(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, lambda: hashlib.sha256(bytes(Path(path.name)))).hexdigest()[:24]
