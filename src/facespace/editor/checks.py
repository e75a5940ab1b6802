"""The hidden file in which a folder remembers which faces were checked, and which of their points are pinned.

Each line is a JSON object with `version`, `face`, `checked` and `pinned`, and the last line about a face counts. `face`
is a digest of the photo's name and length and of the points, so a check lapses when another program changes either.
"""

import hashlib
import json
import os
import threading
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from facespace.errors import InputError, blame

CHECKS = ".facespace-checked"
VERSION = 1
NO_FACE = np.empty((0, 2))  # the points under which a photo is checked as having no face


@dataclass(frozen=True)
class Check:
    """What a person has done to a face, beside moving its points."""

    checked: bool
    pinned: list[int]


class Checks:
    """The checks of any number of folders. Lines are only ever added, so several editors can share a folder."""

    def __init__(self) -> None:
        self._known: dict[Path, dict[str, Check]] = {}
        self._bytes_read: dict[Path, int] = {}
        self._lock = threading.Lock()

    def get(self, photo: Path, points: np.ndarray) -> Check | None:
        """The check of the face that has these points, as they read from its file."""
        path = photo.with_name(CHECKS)
        with self._lock, blame(path):
            return self._read(path).get(_key(photo, points))

    def put(self, photo: Path, points: np.ndarray, check: Check) -> None:
        """Remember a check."""
        if check != self.get(photo, points):
            line = json.dumps({"version": VERSION, "face": _key(photo, points)} | vars(check), separators=(",", ":"))
            with blame(path := photo.with_name(CHECKS)), path.open("a") as file:
                file.write(f"\n{line}")  # the line break comes first, in case the last write was cut short

    def _read(self, path: Path) -> dict[str, Check]:
        known, start = self._known.setdefault(path, {}), self._bytes_read.get(path, 0)
        length = path.stat().st_size if path.is_file() else 0
        if length < start:  # it was deleted, to start again
            known.clear()
            start = 0
        if length > start:
            with path.open("rb") as file:
                file.seek(start)
                known.update(filter(None, map(_parse, file.read(length - start).splitlines())))
        self._bytes_read[path] = length
        return known


def _parse(line: bytes) -> tuple[str, Check] | None:
    try:
        record = json.loads(line)
        if record["version"] <= VERSION:
            return record["face"], Check(bool(record["checked"]), list(record["pinned"]))
    except (ValueError, KeyError, TypeError):
        return None  # a line that was cut short only leaves its face unchecked
    raise InputError(f"format version {record['version']} needs a newer facespace")


def _key(photo: Path, points: np.ndarray) -> str:
    content = f"{photo.name} {photo.stat().st_size} {points.round(2).tolist()}"
    return hashlib.sha256(os.fsencode(content)).hexdigest()[:24]
