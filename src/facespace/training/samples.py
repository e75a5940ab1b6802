"""What a network is fed. A sample depends only on the seed, its row and its draw, never on a worker or a rank."""

from collections.abc import Sequence
from typing import Any

import albumentations as A
import numpy as np

from facespace.datasets.cache import Cache
from facespace.errors import check_choice
from facespace.geometry.align import scaling
from facespace.geometry.regions import region_of, region_to_crop
from facespace.geometry.resample import size_of
from facespace.geometry.schemes import scheme_for
from facespace.geometry.scores import face_scale
from facespace.training.augment import Glasses, Reframe, appearance, drawing_from

Item = dict[str, Any]
Key = tuple[int, int | None]  # a row, and the number of its augmented draw or None for the plain one


class Samples:
    """The splits of a cache, as a training sees them."""

    def __init__(self, cache: Cache, seed: int, augment: Any = None, repeats: int = 1) -> None:
        self.cache, self.seed, self.points, self.repeats = cache, seed, cache.scheme.count, repeats

    def epoch(self, number: int) -> list[Key]:
        """An epoch's samples, shuffled: each training entry `repeats` times and each morph once, all drawn anew."""
        draws, rows = range(number * self.repeats, (number + 1) * self.repeats), self.cache.rows("train").tolist()
        keys: list[Key] = [(row, draw) for draw in draws for row in rows]
        keys += [(row, number) for row in self.cache.rows("morph").tolist()]
        return [keys[index] for index in np.random.default_rng([self.seed, number]).permutation(len(keys))]

    def item(self, row: int, random: np.random.Generator | None) -> Item:
        """A network's inputs and targets for one entry, augmented when a generator is given."""
        raise NotImplementedError

    def header(self) -> dict[str, Any]:
        """What an exported model must know about its input."""
        raise NotImplementedError

    def marks(self, item: Item) -> np.ndarray:
        """The points `(N, 2)` that show an item's labels in a figure."""
        return item["points"][: self.points * int(item["is_face"])]

    def __getitem__(self, key: Key) -> Item:
        row, draw = key
        return self.item(row, None if draw is None else np.random.default_rng([self.seed, draw, row]))


class Crops(Samples):
    """Images with their points. `framing` is the `whole` picture, the points' `box`, or that box turned `upright`."""

    def __init__(
        self,
        cache: Cache,
        seed: int,
        augment: dict[str, Any],
        size: Sequence[int],
        framing: str,
        margin: float = 1.0,
        only: Sequence[int] | None = None,
        background: float = 0.0,
        repeats: int = 1,
    ) -> None:
        super().__init__(cache, seed, repeats=repeats)
        check_choice("framing", framing, ["whole", "box", "upright"])
        self.size, self.framing, self.margin, self.background = (size[0], size[1]), framing, margin, background
        self.only = list(only or range(cache.scheme.count))
        self.points = len(self.only)
        self.plain = A.Compose([Reframe(self.size, cache.scheme)])
        reframe = Reframe(self.size, cache.scheme, **augment["geometry"])
        glasses = Glasses(cache.scheme, p=augment.get("glasses", 0))
        self.augmented = A.Compose([reframe, glasses, *appearance(**augment["appearance"])])

    def item(self, row: int, random: np.random.Generator | None) -> Item:
        image, points, is_face = self.cache.image(row), self.cache.labels[row], True
        if self.framing == "whole":
            view = scaling(*np.divide(self.size, size_of(image)))
        else:
            region = region_of(points, self.cache.upright if self.framing == "upright" else None)
            if random is not None and random.random() < self.background:
                region, is_face = _beside(region, random), False
            view = region_to_crop(region, self.size, self.margin)
        transforms = self.plain if random is None else drawing_from(random, self.augmented)
        result = transforms(image=image, points=points, view=view)
        return {
            "image": result["image"],
            "points": result["points"][self.only].astype(np.float32),
            "normals": self.cache.scheme.normals(result["points"])[self.only].astype(np.float32),
            "scale": np.float32(face_scale(result["points"], self.cache.scheme)),
            "unit": np.float32(self.cache.units[row] / np.hypot(*view[0, :2])),
            "is_face": np.float32(is_face),
        }

    def header(self) -> dict[str, Any]:
        scheme = self.cache.scheme if self.points == self.cache.scheme.count else scheme_for(self.points)
        view = {"size": self.size, "framing": self.framing, "margin": self.margin, "only": self.only}
        return view | {"kind": "landmarks", "scheme": scheme.to_dict(), "upright": self.cache.upright.tolist()}


def _beside(region: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """A small region away from the middle of the face: hair, an ear, a collar or background."""
    x, y, side, _ = region
    direction, distance = random.uniform(0, 2 * np.pi), side * random.uniform(0.45, 0.85)
    centre = x + distance * np.cos(direction), y + distance * np.sin(direction)
    return np.array([*centre, side * random.uniform(0.2, 0.55), random.uniform(-np.pi, np.pi)])
