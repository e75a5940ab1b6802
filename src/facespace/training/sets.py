"""The data of one training: a main set, and others mixed in through their corresponding points."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from facespace.datasets.cache import Cache
from facespace.datasets.record import is_missing
from facespace.errors import InputError
from facespace.geometry.completion import completed
from facespace.geometry.correspondence import HUB, convert
from facespace.geometry.regions import laid_in
from facespace.training.building import chosen, make
from facespace.workspace.checks import check_keys

EYES = ("left_eye", "right_eye")
LEAST_POINTS = 2  # fewer do not say how large a face is, or which way up


@dataclass(frozen=True)
class Mixed:
    """A further set, and the share of each epoch's samples that come from it."""

    cache: Cache
    share: float


class Sets:
    """Reads like one `Cache` in the main set's scheme. The split `val` of a mixed set `wider` is called `val_wider`."""

    def __init__(self, main: Cache, mixed: dict[str, Mixed] | None = None, left_out: tuple[str, ...] = ()) -> None:
        self.main, self.mixed, self.left_out = main, mixed or {}, left_out
        self.scheme = main.scheme
        self.caches = [main, *(other.cache for other in self.mixed.values())]
        self._starts = np.cumsum([0, *(len(cache.splits) for cache in self.caches)])
        converted = [self._converted(name, other.cache) for name, other in self.mixed.items()]
        renamed = [np.char.add(other.cache.splits, f"_{name}") for name, other in self.mixed.items()]
        self.labels = np.concatenate([main.labels, *converted])
        self.splits = np.concatenate([main.splits, *renamed])
        self.units = np.concatenate([cache.units for cache in self.caches])
        self._usable = np.isfinite(self.labels).sum((1, 2)) >= 2 * LEAST_POINTS  # a region has as many numbers

    def _converted(self, name: str, other: Cache) -> np.ndarray:
        labels = convert(other.labels, other.scheme, self.scheme)
        if np.isfinite(labels[..., 0]).any(0).sum() < LEAST_POINTS:
            schemes = f"{other.scheme.name} and {self.scheme.name}"
            raise InputError(f"mix.{name}: {schemes} have no points in common; pair them under `same` in a scheme file")
        return labels

    @property
    def upright(self) -> np.ndarray:
        """The main set's mean shape, centred and one unit across."""
        return self.main.upright

    @cached_property
    def shapes(self) -> np.ndarray:
        """Estimates of each face's whole shape. They frame a crop and scale its errors, and are never trained on."""
        training, shapes = self.labels[self.rows("train")], self.labels.copy()
        whole = training[np.isfinite(training).all((1, 2))]
        shapes[self._usable] = completed(self.labels[self._usable], whole, self.upright)
        if self.scheme.name == HUB:  # a set's own regions, such as WIDER's, are those that the 68 points would span
            regions = np.concatenate([cache.regions for cache in self.caches])
            for row in np.flatnonzero(np.isfinite(regions[:, 0])):  # they place a profile better than five points do
                shapes[row] = laid_in(regions[row], self.upright)
        return shapes

    def rows(self, split: str) -> np.ndarray:
        """The indices of a split's entries that have enough labels to use."""
        return np.flatnonzero((self.splits == split) & self._usable)

    def _entry(self, row: int) -> tuple[Cache, int]:
        number = int(np.searchsorted(self._starts, row, "right")) - 1
        return self.caches[number], row - self._starts[number]

    def image(self, row: int) -> np.ndarray:
        """An entry's image, read-only."""
        cache, row = self._entry(row)
        return cache.image(row)

    def eye_centres(self, row: int) -> np.ndarray:
        """`(2, 2)`: the eyes' centres of a set that labels only those, such as WIDER; for any other, NaN."""
        cache, row = self._entry(row)
        only_centres = cache is not self.main and all(len(cache.scheme.parts.get(eye, ())) == 1 for eye in EYES)
        return cache.scheme.eyes(cache.labels[row]) if only_centres else np.full((2, 2), np.nan)

    def record(self) -> dict[str, Any]:
        """The main set's record, with the variant of each set that was mixed in or left out."""
        variants = {name: other.cache.source["variant"] for name, other in self.mixed.items()}
        variants |= dict.fromkeys(self.left_out, "left out")
        notes = " ".join(cache.source["note"] for cache in self.caches if cache.source.get("note"))
        return self.main.source | {key: value for key, value in (("mixed", variants), ("note", notes)) if value}


def open_sets(config: dict[str, Any]) -> Sets:
    """The sets that a training's `dataset` and `mix` name."""
    mixed, left_out = {}, []
    for name, entry in chosen(config["mix"]).items():
        where, spec = f"mix.{name}", dict(entry) if isinstance(entry, dict) else {}
        share, optional = spec.pop("share", None), spec.pop("optional", False)
        if not isinstance(share, int | float) or not 0 <= share < 1:
            raise InputError(f"{where}.share must give its share of the samples, from 0 to under 1; it is {share}")
        if share == 0:
            continue
        folder = _folder(where, spec)
        if optional and is_missing(folder):
            left_out.append(name)
        else:
            mixed[name] = Mixed(Cache(folder), share)
    if sum(other.share for other in mixed.values()) >= 1:
        raise InputError("the shares under `mix` add up to 1 or more, which leaves nothing for `dataset`")
    sets = Sets(Cache(_folder("dataset", config["dataset"])), mixed, tuple(left_out))
    for split in ("train", "val", *(f"train_{name}" for name in mixed)):
        if not len(sets.rows(split)):
            raise InputError(f"the data has no faces in its split `{split}`; a test set cannot be trained on")
    return sets


def _folder(where: str, spec: dict[str, Any]) -> Path:
    """A stage's `cache`, or the one that a `_target_` makes."""
    if "_target_" in spec:
        return Path(make(where, spec))
    check_keys(where, spec, ["cache"], required=True)
    return Path(spec["cache"])
