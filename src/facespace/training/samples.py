"""What a network is fed. A sample depends only on the seed, its row and its draw, never on a worker or a rank."""

from collections.abc import Sequence
from typing import Any

import albumentations as A
import numpy as np

from facespace.errors import InputError, check_choice
from facespace.geometry.align import scaling
from facespace.geometry.regions import region_of, region_to_crop
from facespace.geometry.resample import size_of
from facespace.geometry.schemes import Scheme
from facespace.geometry.scores import face_scale, steady_scale
from facespace.training.augment import Reframe, augmentations, drawing_from
from facespace.training.sets import EYES, Sets

Item = dict[str, Any]
Key = tuple[int, int | None]  # a row, and the number of its augmented draw or None for the plain one
WRONG_WAY_UP = np.radians(80)  # less the widest jitter of 33 degrees, it stays clear of the tilts that are learnt


class Samples:
    """The splits of a training's sets, as it sees them."""

    test_name = "test"  # what the test scores' names start with

    def __init__(self, sets: Sets, seed: int, repeats: int = 1) -> None:
        self.sets, self.seed, self.repeats = sets, seed, repeats
        self.points = sets.scheme.count

    def epoch(self, number: int) -> list[Key]:
        """An epoch's samples, shuffled and all drawn anew.

        It holds each training entry `repeats` times, each morph once, and each mixed set's share.
        """
        draws = range(number * self.repeats, (number + 1) * self.repeats)
        keys: list[Key] = [(row, draw) for draw in draws for row in self.sets.rows("train").tolist()]
        keys += [(row, number) for row in self.sets.rows("morph").tolist()]
        total = len(keys) / (1 - sum(other.share for other in self.sets.mixed.values()))
        for name, other in self.sets.mixed.items():
            keys += self._in_turn(self.sets.rows(f"train_{name}"), max(1, round(other.share * total)), number)
        return [keys[index] for index in np.random.default_rng([self.seed, number]).permutation(len(keys))]

    def _in_turn(self, rows: np.ndarray, count: int, epoch: int) -> list[Key]:
        """The next `count` of `rows`, going round and round them in one shuffled order."""
        order = np.random.default_rng(self.seed).permutation(rows).tolist()
        places = range(epoch * count, (epoch + 1) * count)
        return [(order[place % len(order)], place // len(order)) for place in places]

    def drawn(self, count: int) -> list[Item]:
        """`count` augmented training samples, the same ones each time."""
        rows = np.random.default_rng(0).choice(self.sets.rows("train"), count)
        return [self[row, draw] for draw, row in enumerate(rows)]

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
        return self.item(row, None if draw is None else np.random.default_rng([self.seed, draw, row])) | {"row": row}


class Crops(Samples):
    """Images with their points. `framing` is the `whole` picture, the points' `box`, or that box turned `upright`.

    An item holds the `image` `(H, W, 3)`, its `points` `(N, 2)` with NaN for the unlabelled ones, the `normals` of
    their lines, the `scale` that normalises a score, the `steady_scale` that normalises a loss, and `is_face`. That is
    0 for the shares of the samples that show `background` or a face `overturned`, so a network learns to doubt those.
    """

    test_name = "test_crop"  # one pass over a crop from the true points, unlike a score from the photo

    def __init__(
        self,
        sets: Sets,
        seed: int,
        augment: dict[str, Any],
        size: Sequence[int],
        framing: str,
        margin: float = 1.0,
        only: Sequence[int] | None = None,
        background: float = 0.0,
        overturned: float = 0.0,
        repeats: int = 1,
    ) -> None:
        super().__init__(sets, seed, repeats)
        check_choice("framing", framing, ["whole", "box", "upright"])
        if framing == "whole" and (margin != 1 or background or overturned):
            raise InputError("samples.margin, background and overturned have no effect when samples.framing is `whole`")
        if framing == "upright" and only:
            raise InputError("samples.only needs samples.framing `whole` or `box`: a few points cannot frame a face")
        self.scheme, self.size = sets.scheme, (size[0], size[1])
        self.framing, self.margin, self.background, self.overturned = framing, margin, background, overturned
        self.only = list(only or range(self.scheme.count))
        self.points = len(self.only)
        self.scored = np.isin(self.only, self.scheme.scored)
        self.plain = A.Compose([Reframe(self.size, self.scheme)])
        self.augmented = augmentations(augment, self.size, self.scheme)
        self.eye_weights = self._eye_weights()

    def _eye_weights(self) -> np.ndarray:
        """`(2, N)`: what makes the eyes' centres of the network's points; zero if it does not place the eyes."""
        members = np.array([np.isin(self.only, self.scheme.parts.get(eye, [])) for eye in EYES], np.float32)
        return members / members.sum(1, keepdims=True).clip(1)

    def region(self, row: int) -> np.ndarray:
        """The region around an entry's points. Those that lie on no feature do not widen it."""
        kept = self.scheme.scored
        return region_of(self.sets.shapes[row, kept], self.sets.upright[kept] if self.framing == "upright" else None)

    def item(self, row: int, random: np.random.Generator | None) -> Item:
        image, is_face = self.sets.image(row), True
        if self.framing == "whole":
            view = scaling(*np.divide(self.size, size_of(image)))
        else:
            region = self.region(row)
            if random is not None and random.random() < self.background:
                region, is_face = _beside(region, random), False
            elif random is not None and self.overturned and random.random() < self.overturned:
                region, is_face = region + (0, 0, 0, random.uniform(WRONG_WAY_UP, 2 * np.pi - WRONG_WAY_UP)), False
            view = region_to_crop(region, self.size, self.margin)
        transforms = self.plain if random is None else drawing_from(random, self.augmented)
        labels = {"points": self.sets.labels[row], "shape": self.sets.shapes[row], "eyes": self.sets.eye_centres(row)}
        result = transforms(image=image, view=view, **labels)
        return {
            "image": result["image"],
            "points": result["points"][self.only].astype(np.float32),
            "eyes": result["eyes"].astype(np.float32),
            "eye_weights": self.eye_weights,
            "normals": self.scheme.normals(result["shape"])[self.only].astype(np.float32),
            "scale": np.float32(face_scale(result["shape"], self.scheme)),
            "steady_scale": np.float32(steady_scale(result["shape"], self.scheme, self.sets.upright)),
            "unit": np.float32(self.sets.units[row] / np.hypot(*view[0, :2])),
            "is_face": np.float32(is_face),
        }

    def header(self) -> dict[str, Any]:
        scheme = self.scheme
        if self.only != list(range(scheme.count)):
            scheme = Scheme.from_dict({"name": f"{self.points} points", "points": self.points})
        view = {"size": self.size, "framing": self.framing, "margin": self.margin, "only": self.only}
        return view | {
            "kind": "landmarks",
            "scheme": scheme.to_dict(),
            "upright": self.sets.upright[self.only].tolist(),
        }


def _beside(region: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """A small region away from the middle of the face: hair, an ear, a collar or background."""
    x, y, side, _ = region
    direction, distance = random.uniform(0, 2 * np.pi), side * random.uniform(0.45, 0.85)
    centre = x + distance * np.cos(direction), y + distance * np.sin(direction)
    return np.array([*centre, side * random.uniform(0.2, 0.55), random.uniform(-np.pi, np.pi)])
