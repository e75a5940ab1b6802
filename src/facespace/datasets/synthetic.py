"""Seeded stand-ins for the real data sets. Each set writes its own, in its real layout, so that its reader reads it."""

import zlib
from collections.abc import Callable
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from facespace.datasets.synthetic_photo import Person, paint
from facespace.datasets.synthetic_shape import Head
from facespace.geometry.align import from_complex, move
from facespace.parallel import in_parallel

Random = np.random.Generator


def photograph(
    random: Random,
    person: Person,
    head: Head,
    scheme: str | Callable[[Head], np.ndarray],
    size: tuple[int, int],
    face: float,
    unsteady: float = 1.0,
    light: float = 0.0,
    backdrop: tuple[int, int, int] | None = None,
) -> tuple[np.ndarray, np.ndarray]:
    """An image and its points, which a scheme's name or a function places on the head.

    The face is about `face` pixels wide, and `unsteady` scales how much the camera varies.
    """
    zoom, tilt, x, y = unsteady * random.normal(0, (0.05, 0.05, 0.08, 0.05))
    centre = complex(size[0] / 2 + face * x, size[1] / 2 + face * (y - 0.15))
    view = from_complex(face * np.exp(complex(zoom, tilt)), centre)
    blobs = random.normal(0, 4 if backdrop else 30, (4, 4, 1)) + (backdrop or random.normal(160, 25, 3))
    background = cv2.resize(blobs.clip(0, 255).astype(np.uint8), size, interpolation=cv2.INTER_CUBIC)
    points = head.points(scheme) if isinstance(scheme, str) else scheme(head)
    return paint(background, person, head, view, light + random.normal(0, 0.15)), move(view, points)


def any_pose(random: Random, person: Person, spread: float = 1.0) -> Head:
    """The person with some smile, turn and nod; `spread` scales the last two."""
    return Head(person.build, max(0, random.uniform(-0.5, 1)), *spread * random.normal(0, (0.17, 0.08)).clip(-0.4, 0.4))


def save(path: Path, image: np.ndarray, grey: bool = False) -> None:
    """Write a photo, and make its folder."""
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(image).convert("L" if grey else "RGB").save(path, quality=92)


def each_person(name: str, write: Callable[[Path, int, Person, Random], None]) -> Callable[[Path, int], None]:
    """A stand-in that calls `write(folder, number, person, random)` for people 1, 2 and so on, seeded by `name`."""

    def stand_in(folder: Path, people: int) -> None:
        def write_person(number: int) -> None:
            random = np.random.default_rng([zlib.crc32(name.encode()), number])
            write(folder, number, Person.random(random), random)

        list(in_parallel(write_person, range(1, people + 1)))

    return stand_in
