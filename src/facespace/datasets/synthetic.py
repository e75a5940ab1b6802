"""Seeded stand-ins for the real data sets, written in the same layouts so that the same readers read them."""

import zlib
from collections.abc import Callable
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from facespace.datasets.fetch import RECORD
from facespace.datasets.readers import IMM_SIZE
from facespace.datasets.synthetic_photo import Person, paint
from facespace.datasets.synthetic_shape import Head
from facespace.formats.files import digest, files_in, staged, write_json
from facespace.formats.points import write_points
from facespace.geometry.align import from_complex, move
from facespace.parallel import in_parallel

Random = np.random.Generator


def photograph(
    random: Random,
    person: Person,
    head: Head,
    scheme: str,
    size: tuple[int, int],
    face: float,
    unsteady: float = 1.0,
    light: float = 0.0,
    backdrop: tuple[int, int, int] | None = None,
) -> tuple[np.ndarray, np.ndarray]:
    """An image and its points. The face is about `face` pixels wide; `unsteady` scales how much the camera varies."""
    zoom, tilt, x, y = unsteady * random.normal(0, (0.05, 0.05, 0.08, 0.05))
    centre = complex(size[0] / 2 + face * x, size[1] / 2 + face * (y - 0.15))
    view = from_complex(face * np.exp(complex(zoom, tilt)), centre)
    blobs = random.normal(0, 4 if backdrop else 30, (4, 4, 1)) + (backdrop or random.normal(160, 25, 3))
    background = cv2.resize(blobs.clip(0, 255).astype(np.uint8), size, interpolation=cv2.INTER_CUBIC)
    return paint(background, person, head, view, light + random.normal(0, 0.15)), move(view, head.points(scheme))


def _any_pose(random: Random, person: Person, spread: float = 1.0) -> Head:
    return Head(person.build, max(0, random.uniform(-0.5, 1)), *spread * random.normal(0, (0.17, 0.08)).clip(-0.4, 0.4))


def _save(path: Path, image: np.ndarray, grey: bool = False) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(image).convert("L" if grey else "RGB").save(path, quality=92)


def _imm(out: Path, number: int, person: Person, random: Random) -> None:
    poses = [Head(person.build, smile, turn) for smile, turn in ((0, 0), (1, 0), (0, -0.35), (0, 0.35), (0, 0))]
    for kind, head in enumerate([*poses, _any_pose(random, person)], 1):
        image, points = photograph(random, person, head, "imm58", IMM_SIZE, 190, 1, float(kind == 5), (70, 120, 110))
        _save(out / f"{number:02}-{kind}m.jpg", image)
        rows = "".join(f"0 0 {x:.6f} {y:.6f} 0 0 0\n" for x, y in (points + 0.5) / IMM_SIZE)
        (out / f"{number:02}-{kind}m.asf").write_text(f"58\n{rows}")


def _w300(out: Path, number: int, person: Person, random: Random) -> None:
    photo = out / "lfpw" / ("trainset" if number % 8 else "testset") / f"image_{number:04}.jpg"
    head, face = _any_pose(random, person), random.uniform(70, 105)
    image, points = photograph(random, person, head, "ibug68", (224, 224), face, 2, random.normal(0, 0.4))
    _save(photo, image)
    write_points(photo.with_suffix(".pts"), points)


def _fei(out: Path, number: int, person: Person, random: Random) -> None:
    for letter, smile in (("a", 0), ("b", random.uniform(0.7, 1))):
        head = Head(person.build, smile)
        image, points = photograph(random, person, head, "fei46", (250, 300), 175, 0.1, 0, (205, 205, 205))
        _save(out / f"{number}{letter}.jpg", image, grey=True)
        write_points(out / f"{number}{letter}.pts", points)


def _helen(out: Path, number: int, person: Person, random: Random) -> None:
    points = 400 * _any_pose(random, person, 0.7).points("helen194") + random.normal(500, 0.3, (194, 2))
    (out / f"{number}.txt").write_text(f"{number}_1\n" + "".join(f"{x:.2f} , {y:.2f}\n" for x, y in points))


def _celeba(out: Path, number: int, person: Person, random: Random) -> None:
    head = _any_pose(random, person, 0.4)
    _save(out / f"{number:06}.jpg", photograph(random, person, head, "ibug68", (178, 218), 95, 0.15)[0])


def _orl(out: Path, number: int, person: Person, random: Random) -> None:
    for shot in range(1, 11):
        head = _any_pose(random, person, 0.7)
        image = photograph(random, person, head, "ibug68", (92, 112), 70, 0.4, 0, (50, 50, 50))[0]
        _save(out / f"s{number}" / f"{shot}.pgm", image, grey=True)


_WRITERS: dict[str, Callable[[Path, int, Person, Random], None]] = {
    "imm": _imm,
    "w300": _w300,
    "fei": _fei,
    "helen": _helen,
    "celeba": _celeba,
    "orl": _orl,
}


def write_synthetic(name: str, people: int, out: Path) -> None:
    """Fill `out` with a stand-in for the set `name`. The books and YuNet have none, so their folders stay empty."""

    def write_person(number: int) -> None:
        random = np.random.default_rng([zlib.crc32(name.encode()), number])
        _WRITERS[name](draft, number, Person.random(random), random)

    with staged(out) as draft:
        draft.mkdir()
        if name == "names":
            names = (
                f"{a}{b}{c}" for c in ("na", "ra", "la") for a in ("mi", "ko", "sa", "lu") for b in ("ve", "", "ri")
            )
            (draft / "dist.female.first").write_text("\n".join(names))
        elif name in _WRITERS:
            list(in_parallel(write_person, range(1, people + 1)))
        record = {"variant": "synthetic", "credit": f"Synthetic stand-in for {name}, drawn by facespace."}
        write_json(draft / RECORD, record | {"digest": digest(files_in(draft))})
