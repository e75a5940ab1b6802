"""Reading a cache: faces decoded and cropped once, which training takes straight from a memory map."""

import json
from functools import cached_property
from pathlib import Path

import numpy as np

from facespace.datasets.record import provenance, require
from facespace.errors import InputError
from facespace.geometry.align import mean_shape, move, similarity
from facespace.geometry.schemes import Scheme

ROUNDS = 8  # of aligning shapes with gaps to their mean: enough to settle when 40% of the points are missing


def unit_shape(shapes: np.ndarray) -> np.ndarray:
    """The mean `(N, 2)` of `shapes`, centred and one unit across. A point that is NaN in every shape stays NaN."""
    shapes = shapes[np.isfinite(shapes).all(2).sum(1) >= 2]  # fewer points fix no size or angle
    seen = np.isfinite(shapes).all(2).any(0)
    unit = np.full(shapes.shape[1:], np.nan)
    if seen.any():
        mean = mean_shape(_completed(shapes[:, seen]))
        unit[seen] = (mean - mean.mean(0)) / np.ptp(mean, axis=0).max()
    return unit


def _completed(shapes: np.ndarray) -> np.ndarray:
    """`shapes`, with each unlabelled point where the mean shape, laid on the labelled ones, has it."""
    known = np.isfinite(shapes).all(2)
    if known.all():
        return shapes
    faces = list(zip(shapes, known, strict=True))
    mean = np.nanmean(shapes - np.nanmean(shapes, 1, keepdims=True), 0)
    for _ in range(ROUNDS):
        mean = np.nanmean([move(similarity(shape[has], mean[has]), shape) for shape, has in faces], 0)
    guesses = [move(similarity(mean[has], shape[has]), mean) for shape, has in faces]
    return np.where(known[..., None], shapes, guesses)


class Cache:
    """A stored set. `labels`, `splits`, `units` and `regions` have one row an entry.

    An unlabelled point is NaN. A region is `(x, y, side, angle)`, or NaN where the set gives none beside its points.
    """

    def __init__(self, folder: str | Path) -> None:
        self.folder = Path(folder)
        require(self.folder)
        if not (self.folder / "index.npz").exists():
            raise InputError(f"{folder}: the data is not prepared; run `dvc repro` in the workspace first")
        with np.load(self.folder / "index.npz") as index:
            self._shapes, self.labels, self.splits, self.units = (
                index[name] for name in ("shapes", "labels", "splits", "units")
            )
            self.regions = index.get("regions", np.full((len(self.units), 4), np.nan))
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
        """The `unit_shape` of the training faces, or of all faces in a set that is only for testing."""
        rows = self.rows("train")
        return unit_shape(self.labels[rows] if len(rows) else self.labels)

    def rows(self, split: str) -> np.ndarray:
        """The indices of a split's entries."""
        return np.flatnonzero(self.splits == split)

    def image(self, row: int) -> np.ndarray:
        """An entry's image, read-only."""
        return self._pixels[self._starts[row] : self._starts[row + 1]].reshape(self._shapes[row])
