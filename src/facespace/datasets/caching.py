"""Making a cache: cutting faces out of their photos, and storing them as `Cache` reads them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, groupby
from pathlib import Path
from typing import Any

import numpy as np

from facespace.datasets.dataset import Sample
from facespace.datasets.record import RECORD
from facespace.errors import InputError, blame
from facespace.formats.files import staged, write_json
from facespace.formats.images import read_image
from facespace.geometry.align import move
from facespace.geometry.regions import region_of
from facespace.geometry.resample import resize
from facespace.geometry.schemes import Scheme
from facespace.parallel import in_parallel

FACE, CONTEXT = 176, 1.9  # as for 300-W: the largest network's input, and room to shift, turn and shrink the face in it


@dataclass(frozen=True, eq=False)
class Entry:
    """An image with its labels, which have one shape throughout a cache. `unit` and `region` are as in `Sample`."""

    image: np.ndarray
    labels: np.ndarray
    split: str
    unit: float = 1.0
    region: np.ndarray | None = None


def cut_face(image: np.ndarray, points: np.ndarray, face: int, context: float) -> tuple[np.ndarray, np.ndarray, float]:
    """`context` face widths around the points, shrunk until the face is at most `face` pixels, and that factor."""
    window, matrix = _cut(image, _around(points), face, context)
    return window, move(matrix, points), matrix[0, 0]


def face_entry(sample: Sample, face: int, context: float) -> Entry:
    """Decode a sample and cut out its face."""
    return _entry(read_image(sample.photo), sample, face, context)


def face_entries(samples: list[Sample], face: int = FACE, context: float = CONTEXT) -> Iterator[Entry]:
    """Each sample's face, cut out. A photo is decoded once for the samples of it that follow each other."""

    def cut_out(faces: list[Sample]) -> list[Entry]:
        image = read_image(faces[0].photo)
        return [_entry(image, sample, face, context) for sample in faces]

    by_photo = (list(faces) for _, faces in groupby(samples, lambda sample: sample.photo))
    return chain.from_iterable(in_parallel(cut_out, by_photo))


def _entry(image: np.ndarray, sample: Sample, face: int, context: float) -> Entry:
    with blame(sample.photo):
        region = _around(sample.points) if sample.region is None else sample.region
        window, matrix = _cut(image, region, face, context)
    factor = matrix[0, 0]
    moved = None if sample.region is None else np.array([*move(matrix, region[:2]), factor * region[2], region[3]])
    return Entry(window, move(matrix, sample.points), sample.split, sample.unit / factor, moved)


def _around(points: np.ndarray) -> np.ndarray:
    """The region of the points that are labelled."""
    labelled = points[np.isfinite(points).all(1)]
    if not len(labelled):
        raise InputError("a face has no labelled point")
    return region_of(labelled)


def _cut(image: np.ndarray, region: np.ndarray, face: int, context: float) -> tuple[np.ndarray, np.ndarray]:
    """The window around a region, and the transform that its points undergo."""
    x, y, side, _ = region
    left, top = (max(0, int(centre - context * side / 2)) for centre in (x, y))
    right, bottom = (max(0, int(centre + context * side / 2) + 1) for centre in (x, y))
    window = image[top:bottom, left:right]
    if not window.size:
        raise InputError(f"the face at ({x:.0f}, {y:.0f}) lies outside the {image.shape[1]}x{image.shape[0]} picture")
    window, matrix = resize(window, 1 if side < 1.1 * face else face / side)  # a slight shrink would only blur
    return window, np.column_stack([matrix[:, :2], move(matrix, -np.array([left, top]))])


def write_cache(out: Path, entries: Iterable[Entry], scheme: Scheme, source: dict[str, Any]) -> None:
    """Store entries one at a time, with the record of the data that they came from."""
    with staged(out) as draft:
        draft.mkdir()
        rows = []
        with (draft / "pixels.bin").open("wb") as file:
            for entry in entries:
                file.write(entry.image.tobytes())
                region = np.full(4, np.nan) if entry.region is None else entry.region
                rows.append((entry.image.shape, entry.labels, entry.split, entry.unit, region))
        if not rows:
            raise InputError(f"{out}: there are no faces to store")
        shapes, labels, splits, units, regions = map(np.array, zip(*rows, strict=True))
        np.savez(draft / "index.npz", shapes=shapes, labels=labels, splits=splits, units=units, regions=regions)
        write_json(draft / "scheme.json", scheme.to_dict())
        write_json(draft / RECORD, source)
