"""Faces decoded and cropped once, stored so that training reads them straight from a memory map."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from facespace.datasets.fetch import RECORD, provenance
from facespace.datasets.readers import Sample
from facespace.errors import InputError
from facespace.formats.files import staged, write_json
from facespace.formats.images import read_image
from facespace.geometry.align import mean_shape, move
from facespace.geometry.regions import region_of
from facespace.geometry.resample import resize
from facespace.geometry.schemes import Scheme


@dataclass(frozen=True, eq=False)
class Entry:
    """An image with its labels, which have one shape throughout a cache."""

    image: np.ndarray
    labels: np.ndarray
    split: str
    unit: float = 1.0


def unit_shape(shapes: np.ndarray) -> np.ndarray:
    """The mean of `shapes`, centred and one unit across."""
    mean = mean_shape(shapes)
    return (mean - mean.mean(0)) / region_of(mean)[2]


def cut_face(image: np.ndarray, points: np.ndarray, face: int, context: float) -> tuple[np.ndarray, np.ndarray, float]:
    """`context` face widths around the points, shrunk until the face is at most `face` pixels, and that factor."""
    x, y, side, _ = region_of(points)
    left, top = (max(0, int(centre - context * side / 2)) for centre in (x, y))
    window = image[top : int(y + context * side / 2) + 1, left : int(x + context * side / 2) + 1]
    window, matrix = resize(window, 1 if side < 1.1 * face else face / side)  # a slight shrink would only blur
    return window, move(matrix, points - (left, top)), matrix[0, 0]


def face_entry(sample: Sample, face: int, context: float) -> Entry:
    """Decode a sample and cut out its face."""
    image, points, factor = cut_face(read_image(sample.photo), sample.points, face, context)
    return Entry(image, points, sample.split, sample.unit / factor)


def photo_entry(sample: Sample, width: int) -> Entry:
    """Decode a sample and keep its whole photo, `width` pixels wide."""
    image = read_image(sample.photo)
    image, matrix = resize(image, width / image.shape[1])
    return Entry(image, move(matrix, sample.points), sample.split, sample.unit / matrix[0, 0])


def write_cache(out: Path, entries: Iterable[Entry], scheme: Scheme, source: dict[str, Any]) -> None:
    """Store entries one at a time, with the record of the data that they came from."""
    with staged(out) as draft:
        draft.mkdir()
        rows = []
        with (draft / "pixels.bin").open("wb") as file:
            for entry in entries:
                file.write(entry.image.tobytes())
                rows.append((entry.image.shape, entry.labels, entry.split, entry.unit))
        shapes, labels, splits, units = map(np.array, zip(*rows, strict=True))
        np.savez(draft / "index.npz", shapes=shapes, labels=labels, splits=splits, units=units)
        write_json(draft / "scheme.json", scheme.to_dict())
        write_json(draft / RECORD, source)


class Cache:
    """A stored set: `labels`, `splits` and `units` have one row an entry."""

    def __init__(self, folder: str | Path) -> None:
        self.folder = Path(folder)
        if not (self.folder / "index.npz").exists():
            raise InputError(f"{folder}: the data is not prepared; run `dvc repro` in the workspace first")
        with np.load(self.folder / "index.npz") as index:
            self._shapes, self.labels, self.splits, self.units = (
                index[name] for name in ("shapes", "labels", "splits", "units")
            )
        self._starts = np.concatenate([[0], self._shapes.prod(1).cumsum()])
        self.scheme = Scheme.from_dict(json.loads((self.folder / "scheme.json").read_text("utf-8")))
        self.source = provenance(self.folder)

    def __reduce__(self) -> tuple[type, tuple[Path]]:
        return Cache, (self.folder,)  # a worker process maps the pixels again instead of receiving a copy

    @cached_property
    def _pixels(self) -> np.ndarray:
        return np.asarray(np.memmap(self.folder / "pixels.bin", np.uint8, "r"))

    @cached_property
    def upright(self) -> np.ndarray:
        """The training faces' `unit_shape`."""
        return unit_shape(self.labels[self.rows("train")])

    def rows(self, split: str) -> np.ndarray:
        """The indices of a split's entries."""
        return np.flatnonzero(self.splits == split)

    def image(self, row: int) -> np.ndarray:
        """An entry's image, read-only."""
        return self._pixels[self._starts[row] : self._starts[row + 1]].reshape(self._shapes[row])
