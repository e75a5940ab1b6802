"""The photos that a set of stimuli is made from, each with its points and where they came from."""

import warnings
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from facespace.errors import InputError, blame
from facespace.formats.beside import Marks, read_beside
from facespace.formats.face import Face
from facespace.formats.images import read_image
from facespace.formats.points import WRITABLE
from facespace.geometry.schemes import Scheme
from facespace.landmarks.portraits import Item, PointSource, Result, run_all
from facespace.landmarks.shipped import MODEL_FOR_SCHEME, model_path
from facespace.morphing.manifest import Row, sha256

Paths = str | Path | Sequence[str | Path]

DEFAULT_MODEL = "portrait"  # detects the points of stimuli, unless other photos of the run bring points of their own
ORIGINS = {"detected": "detected", "written": "file by facespace", "edited": "file from elsewhere, or edited"}


class Supervisor:
    """How a recipe goes through its photos. This one stops at the first bad photo; the command's goes on."""

    def run(self, job: Callable[[Item], Result], items: Sequence[Item], what: str) -> Iterable[tuple[Item, Result]]:
        """(item, result) for each item, in order. `what` names the work."""

        def attempt(item: Item) -> Result:
            with blame(item):
                return job(item)

        return run_all(attempt, items, what)

    def watch(self, items: Iterable[Item], what: str, total: int) -> Iterable[Item]:
        """`items`, which a progress bar may count."""
        return items

    def warn(self, message: str) -> None:
        """Say that a result is not quite what was asked for."""
        warnings.warn(message, stacklevel=2)


@dataclass(frozen=True, eq=False)
class Sitter:
    """A photo's chosen face. `model` is the file that found its points, if they were detected just now."""

    marks: Marks
    face: Face
    number: int
    model: Path | None

    @property
    def photo(self) -> Path:
        """The photo's file."""
        return self.marks.photo

    @property
    def points(self) -> np.ndarray:
        """The face's points `(N, 2)`."""
        return self.face.points

    @property
    def points_format(self) -> str:
        """The extension for the points of a picture made from it: that of its own, if facespace writes such files."""
        suffix = f".{self.marks.format}"
        return suffix if suffix in WRITABLE else ".pts"

    def record(self, role: str) -> Row:
        """The manifest's columns about it, each named after its `role`."""
        files = self.marks.files
        origin = self.model or files[min(self.number, len(files)) - 1]
        return {
            role: self.photo,
            f"{role}_sha256": sha256(self.photo),
            f"{role}_face": self.number,
            f"{role}_points": origin.name if self.model else origin,
            f"{role}_points_origin": ORIGINS[self.marks.origin],
            f"{role}_points_sha256": sha256(origin),
        }


@dataclass(frozen=True)
class _NotingSource(PointSource):
    """Keeps where each photo's points came from. It decodes every photo, so that a damaged one is found early."""

    seen: dict[Path, Marks] = field(default_factory=dict)

    def marks(self, photo: Path, image: np.ndarray | None = None) -> Marks:
        self.seen[photo] = super().marks(photo, read_image(photo) if image is None else image)
        return self.seen[photo]


def as_paths(given: Paths) -> list[Path]:
    """One path or several, as a list."""
    return [Path(given)] if isinstance(given, str | Path) else list(map(Path, given))


def default_model(photos: Iterable[Path]) -> str:
    """The model for those of the `photos` that have no landmark file: one whose points match the others'."""
    for photo in photos:
        try:
            faces = read_beside(photo).faces
        except InputError:
            continue  # it is reported when the photo's turn comes
        if faces:
            return MODEL_FOR_SCHEME.get(faces[0].scheme.name, DEFAULT_MODEL)
    return DEFAULT_MODEL


def read_sitters(
    photos: Sequence[Path], source: PointSource | None, supervisor: Supervisor, scheme: Scheme | None = None
) -> dict[Path, Sitter]:
    """The photos that can be read and have a face, all with points of one scheme: `scheme`, if it is given."""
    points = _NotingSource(**vars(source or PointSource(model=default_model(photos))))
    sitters = {}
    for photo, face in points.chosen(list(dict.fromkeys(photos)), supervisor.run).items():
        marks, number = points.seen[photo], points.pick.get(photo.name, points.pick.get("", 1))
        with blame(photo):
            described = replace(face, scheme=scheme or face.scheme)
        sitters[photo] = Sitter(marks, described, number, None if marks.files else model_path(points.model))
    return sitters


def usable(photos: Sequence[Path], sitters: dict[Path, Sitter], given: object = None) -> list[Sitter]:
    """The sitters among `photos`, of which there must be one. `given` is the folder that they were found in."""
    found = [sitters[photo] for photo in photos if photo in sitters]
    if not found:
        raise InputError(f"{f'{given}: ' if given else ''}none of the photos gave a face")
    return found
