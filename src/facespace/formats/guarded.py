"""Replacing files that facespace wrote, and never one that a person has edited since or that came from elsewhere."""

import filecmp
from collections.abc import Iterable
from pathlib import Path

from facespace.errors import InputError
from facespace.formats.files import staged
from facespace.formats.ledger import LEDGER, REPLACEABLE, WRITTEN, Entry, entry_for, record

__all__ = ["LEDGER", "Guard", "is_foreign", "kept"]


def is_foreign(path: Path) -> bool:
    """Whether `path` holds something that no command may replace."""
    if not path.is_file():
        return False
    entry = entry_for(path)
    return entry is None or entry.kind not in REPLACEABLE


def kept(path: Path) -> InputError:
    """The refusal to replace a foreign file."""
    return InputError(f"{path}: kept, because it was edited or came from elsewhere; delete it to replace it")


class Guard:
    """Writes text files at any depth under `folder`, and enters them in its ledger."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def is_foreign(self, path: Path) -> bool:
        """Whether `path` holds something that no command may replace."""
        return is_foreign(path)

    def write(self, path: Path, text: str | Iterable[str]) -> None:
        """Write text, whole or in pieces, unless that would lose someone's work."""
        with staged(path) as draft:
            with draft.open("w", encoding="utf-8", newline="") as file:
                file.writelines([text] if isinstance(text, str) else text)
            if not is_foreign(path):
                record(draft, Entry(WRITTEN), self._folder)
            elif not filecmp.cmp(path, draft, shallow=False):
                raise kept(path)
