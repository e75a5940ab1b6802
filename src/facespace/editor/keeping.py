"""Noticing that a photo's files have changed, and keeping the version that would otherwise be lost."""

import hashlib
import shutil
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

import numpy as np

from facespace.editor.pictures import modified
from facespace.errors import InputError, blame
from facespace.formats.belonging import check_belongs
from facespace.formats.beside import Marks, read_beside
from facespace.formats.face import Face
from facespace.formats.files import staged, write_text
from facespace.formats.guarded import is_foreign
from facespace.formats.images import image_size
from facespace.formats.ledger import fingerprint
from facespace.formats.points import WRITABLE, format_faces, holds_points
from facespace.formats.saving import save_correction
from facespace.formats.sidecars import sidecars

KEPT = ".facespace-kept"  # a hidden folder beside the photo, so that no command takes its files for labels
ROUNDING = 1e-3  # pixels; landmark files hold three decimals


class Conflict(InputError):
    """A photo's files are no longer those that a change was made to."""


def _files_of(photo: Path) -> list[Path]:
    return [sidecar.path for sidecar in sidecars(photo) + sidecars(photo.with_suffix(""))]


def stamp_of(photo: Path) -> str:
    """A digest that changes whenever the photo or one of its landmark files does."""
    with blame(photo):
        parts = [str(modified(photo)), *(fingerprint(path, path.name) for path in _files_of(photo))]
    return hashlib.sha256(" ".join(parts).encode()).hexdigest()[:12]


def save_over(photo: Path, stamp: str, faces: Sequence[Face], suffix: str, overwrite: bool) -> Marks:
    """Save `faces`, which were edited from the files at `stamp`. `suffix` is for a photo that has no file.

    A person's file that holds these very points is left byte for byte as it is.
    """
    with blame(photo):
        for face in faces:
            check_belongs(face.points, image_size(photo))  # or the file could not be read again
        now, marks = stamp_of(photo), _readable(photo)
        is_same = marks is not None and bool(marks.files) and _same_points(marks.faces, faces)
        if marks and is_same and all(map(is_foreign, marks.files)):
            return marks
        if now == stamp or is_same:
            return save_correction(photo, faces, suffix)
    if not overwrite:
        raise Conflict("The photo or its landmark file has changed on disk since you opened it")
    with blame(photo):
        theirs = [path for path in _files_of(photo) if holds_points(path, image_size(photo))]
        for path in theirs:
            with staged(photo.parent / KEPT / f"{path.stem}.{now}.disk{path.suffix}") as draft:
                shutil.copyfile(path, draft)
        if marks is None:  # files that cannot be read cannot be corrected either, so they make way
            suffix = next((path.suffix.lower() for path in theirs if path.suffix.lower() in WRITABLE), suffix)
            for path in theirs:
                path.unlink()
        return save_correction(photo, faces, suffix)


def _readable(photo: Path) -> Marks | None:
    try:
        return read_beside(photo)
    except InputError:
        return None


def _same_points(these: Sequence[Face], those: Sequence[Face]) -> bool:
    if [len(face.points) for face in these] != [len(face.points) for face in those]:
        return False
    return all(np.allclose(a.points, b.points, 0, ROUNDING, equal_nan=True) for a, b in zip(these, those, strict=True))


def keep_unsaved(photo: Path, stamp: str, faces: Sequence[Face]) -> Path | None:
    """Write faces that could not be saved: near the photo, or else in a temporary folder. None if both fail."""
    for folder in (lambda: photo.parent / KEPT, _elsewhere):
        with suppress(InputError, OSError):
            write_text(path := folder() / f"{photo.name}.{stamp}.mine.json", format_faces(".json", faces))
            return path
    return None


@cache
def _elsewhere() -> Path:
    return Path(tempfile.mkdtemp(prefix="facespace-kept-"))
