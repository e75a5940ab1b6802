"""A photo's points: from the landmark file beside it, or else by detection."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from facespace.errors import InputError
from facespace.formats.images import image_size, read_image
from facespace.formats.points import Face, read_faces, sidecar


@dataclass(frozen=True)
class PointSource:
    """`pick` maps a photo's file name, or `""` for every photo, to a face's number: 1 is the largest."""

    detect: bool = False
    model: str | Path = "accurate"
    pick: Mapping[str, int] = field(default_factory=dict)
    threads: int | None = None
    tell: Callable[[str], None] = lambda message: None

    def faces(self, photo: Path, image: np.ndarray | None = None) -> list[Face]:
        """Every face of a photo, which is decoded only if it must be and `image` is not given."""
        if not self.detect and (beside := sidecar(photo)):
            return read_faces(beside, image_size(photo if image is None else image))
        from facespace.landmarks.find import face_finder

        return face_finder(self.model, threads=self.threads).find(read_image(photo) if image is None else image)

    def points(self, photo: Path, image: np.ndarray | None = None) -> np.ndarray:
        """The chosen face's points `(N, 2)`."""
        faces, number = self.faces(photo, image), self.pick.get(photo.name, self.pick.get("", 1))
        if len(faces) < number:
            cause = f"there is no face {number} among its {len(faces)}" if faces else "no face found"
            raise InputError(f"{photo}: {cause}")
        if len(faces) > 1:
            x, y = faces[number - 1].points.mean(0)
            self.tell(f"{photo}: using face {number} of {len(faces)}, at ({x:.0f}, {y:.0f}); --face picks another")
        return faces[number - 1].points

    def read(self, photo: Path) -> tuple[np.ndarray, np.ndarray]:
        """The decoded photo and its points."""
        image = read_image(photo)
        return image, self.points(photo, image)


def check_counts(shapes: Mapping[Path, np.ndarray]) -> None:
    """Refuse photos whose points cannot correspond."""
    examples = {len(points): photo for photo, points in reversed(list(shapes.items()))}
    if len(examples) > 1:
        listed = ", ".join(f"{photo} has {count}" for count, photo in sorted(examples.items()))
        raise InputError(f"the faces have different numbers of points: {listed}; --detect gives all the same")
