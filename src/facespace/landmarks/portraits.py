"""A photo's points: from the landmark file beside it, or else by detection."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol, TypeVar

import numpy as np

from facespace.errors import InputError, blame
from facespace.formats.beside import Marks, read_beside
from facespace.formats.face import Face
from facespace.formats.images import read_image
from facespace.formats.naming import matched
from facespace.geometry.recognise import scheme_of
from facespace.geometry.schemes import NAMES
from facespace.parallel import in_parallel

Item = TypeVar("Item")
Result = TypeVar("Result")


class Runner(Protocol):
    """How a recipe does one job for many photos. A command passes its own, which shows progress and skips bad ones."""

    def __call__(
        self, job: Callable[[Item], Result], items: Sequence[Item], what: str
    ) -> Iterable[tuple[Item, Result]]: ...


def run_all(job: Callable[[Item], Result], items: Sequence[Item], what: str) -> Iterable[tuple[Item, Result]]:
    """The plain `Runner`: (item, result) in order, on all cores. The first fault is raised."""
    return zip(items, in_parallel(job, items), strict=True)


@dataclass(frozen=True)
class PointSource:
    """`pick` maps a photo's file name, or `""` for every photo, to a face's number: 1 is the largest.

    `detect` ignores every landmark file, and `refresh` those that hold only an earlier detection.
    """

    detect: bool = False
    model: str | Path = "accurate"
    pick: Mapping[str, int] = field(default_factory=dict)
    threads: int | None = None
    tell: Callable[[str], None] = lambda message: None
    refresh: bool = False

    def marks(self, photo: Path, image: np.ndarray | None = None) -> Marks:
        """A photo's faces and where they come from. It is decoded only if it must be and `image` is not given."""
        beside = Marks(photo) if self.detect else read_beside(photo)
        for note in beside.notes:
            self.tell(note)
        if beside.files and not (self.refresh and beside.replaceable):
            return beside
        from facespace.landmarks.find import face_finder

        faces = face_finder(self.model, threads=self.threads).find(read_image(photo) if image is None else image)
        return Marks(photo, faces, "detected", notes=beside.notes)

    def faces(self, photo: Path, image: np.ndarray | None = None) -> list[Face]:
        """Every face of a photo."""
        return self.marks(photo, image).faces

    def face(self, photo: Path, image: np.ndarray | None = None, complete: bool = True) -> Face:
        """The chosen face. If it must be `complete`, one with unlabelled points is refused."""
        marks, number = self.marks(photo, image), self.pick.get(photo.name, self.pick.get("", 1))
        count = len(marks.faces)
        if count < number:
            cause = f"there is no face {number} among its {count}" if count else "no face found"
            where = f" in {marks.files[0].name}; --detect looks at the photo" if marks.files else ""
            raise InputError(f"{photo}: {cause}{where}")
        face = marks.faces[number - 1]
        if complete:
            with blame(photo):
                face.check_complete()
        if count > 1:
            x, y = np.nanmean(face.points, 0)
            self.tell(f"{photo}: using face {number} of {count}, at ({x:.0f}, {y:.0f}); --face picks another")
        return face

    def chosen(self, photos: Sequence[Path], run: Runner = run_all) -> dict[Path, Face]:
        """The chosen face of each photo that `run` gives one for. Their points correspond."""
        faces = dict(run(self.face, photos, "Reading faces"))
        if not faces:
            raise InputError("none of the photos gave a face")
        check_counts({photo: face.points for photo, face in faces.items()})
        return faces | _by_name({p: face for p, face in faces.items() if face.names and face.scheme.name not in NAMES})

    def points(self, photo: Path, image: np.ndarray | None = None) -> np.ndarray:
        """The chosen face's points `(N, 2)`, all of them labelled."""
        return self.face(photo, image).points

    def read(self, photo: Path) -> tuple[np.ndarray, np.ndarray]:
        """The decoded photo and its points."""
        image = read_image(photo)
        return image, self.points(photo, image)


def _by_name(faces: Mapping[Path, Face]) -> dict[Path, Face]:
    """Faces whose files name the same points, in one order."""
    if len({face.names for face in faces.values()}) < 2:
        return {}
    named = [dict(zip(face.names or (), face.points, strict=True)) for face in faces.values()]
    first, order = next(iter(faces)), tuple(named[0])
    ordered = dict(zip(faces, matched(named, order), strict=True))
    for photo, points in ordered.items():
        if np.isnan(points).any():
            raise InputError(
                f"{photo}: it has no point named {order[np.isnan(points[:, 0]).argmax()]!r}, as {first} has"
            )
    return {photo: Face(points, faces[photo].confidence, names=order) for photo, points in ordered.items()}


def check_counts(shapes: Mapping[Path, np.ndarray]) -> None:
    """Refuse photos whose points cannot correspond."""
    examples = {len(points): photo for photo, points in reversed(list(shapes.items()))}
    if len(examples) > 1:
        listed = ", ".join(f"{photo} has {count}" for count, photo in sorted(examples.items()))
        raise InputError(f"the faces have different numbers of points: {listed}; --detect gives all the same")
    schemes = {scheme_of(points).name: photo for photo, points in shapes.items()}
    known = [f"{photo} follows {name}" for name, photo in schemes.items() if name in NAMES]
    if len(known) > 1:
        raise InputError(f"the faces' points are in different orders: {', '.join(known)}; --detect gives all the same")
