"""Augmentation with albumentations. All geometry is one transform, so that an image is resampled once."""

import math
from random import Random
from typing import Any

import albumentations as A
import cv2
import numpy as np
from albumentations.augmentations.dropout.transforms import BaseDropout

from facespace.errors import InputError
from facespace.geometry.align import chain, move
from facespace.geometry.resample import network_input
from facespace.geometry.schemes import Scheme
from facespace.training.building import chosen, make

WIDE_FACTOR = 2.5  # how much worse a finder's region frames a face than the network's own first pass does


class Reframe(A.BasicTransform):
    """Crop by the sample's `view` matrix, with a random rotation, scale, shift, squeeze and flip.

    The stock transforms lose or multiply points at the border, and their flip does not swap left and right.
    Each amount is the limit of a uniform draw; a share `wide` of the samples gets `WIDE_FACTOR` times as much.
    """

    def __init__(
        self,
        size: tuple[int, int],
        scheme: Scheme,
        rotate: float = 0,
        scale: float = 0,
        shift: float = 0,
        squeeze: float = 0,
        wide: float = 0,
        flip: bool = False,
    ) -> None:
        super().__init__(p=1)
        self.size, self.scheme, self.wide, self.flip = size, scheme, wide, flip and scheme.mirror is not None
        self.limits = np.array([math.radians(rotate), scale, shift, shift, squeeze, squeeze])

    @property
    def targets(self) -> dict[str, Any]:
        moved = {"points": self.apply_to_points, "shape": self.apply_to_points, "eyes": self.apply_to_eyes}  # type: ignore[dict-item]
        return moved | {"image": self.apply, "view": lambda view, **_: view}

    @property
    def targets_as_params(self) -> list[str]:
        return ["view"]

    def get_params_dependent_on_data(self, params: dict[str, Any], data: dict[str, Any]) -> dict[str, Any]:
        random = self.random_generator
        limits = self.limits * (WIDE_FACTOR if random.random() < self.wide else 1)
        angle, scale, x, y, squeeze, shear = random.uniform(-limits, limits)
        turn = np.array([[math.cos(angle), -math.sin(angle)], [math.sin(angle), math.cos(angle)]])
        linear = math.exp(scale) * turn @ [[1 + squeeze, shear], [shear, 1 - squeeze]]
        centre = (np.array(self.size) - 1) / 2
        jitter = np.column_stack([linear, centre - linear @ centre + np.multiply((x, y), self.size)])
        return {"matrix": chain(data["view"], jitter), "flipped": self.flip and random.random() < 0.5}

    def apply(self, image: np.ndarray, matrix: np.ndarray, flipped: bool, **_: Any) -> np.ndarray:
        crop = network_input(image, matrix, self.size)
        return cv2.flip(crop, 1) if flipped else crop

    def apply_to_points(self, points: np.ndarray, matrix: np.ndarray, flipped: bool, **_: Any) -> np.ndarray:
        moved = move(matrix, points)
        return self.scheme.flip(moved, self.size[0]) if flipped else moved

    def apply_to_eyes(self, eyes: np.ndarray, matrix: np.ndarray, flipped: bool, **_: Any) -> np.ndarray:
        moved = move(matrix, eyes)
        return moved[::-1] * (-1, 1) + (self.size[0] - 1, 0) if flipped else moved


class Occlude(A.ImageOnlyTransform):
    """Cover part of the picture as hands, hair, glasses and the photo's edge do, with a flat colour or a texture."""

    def __init__(self, p: float) -> None:
        super().__init__(p=p)

    def apply(self, img: np.ndarray, **_: Any) -> np.ndarray:
        random, (height, width) = self.random_generator, img.shape[:2]
        mask, kind = np.zeros((height, width), np.uint8), random.random()
        cover = np.full_like(img, random.integers(0, 256, 3))
        if kind < 0.15:  # the photo ends
            cover[:] = 128
            np.rot90(mask, random.integers(4))[: int(random.uniform(0.1, 0.35) * min(height, width))] = 1
        else:
            axes = (random.uniform(0.06, 0.28, 2) * min(height, width)).astype(int)
            centre = (random.uniform(0.15, 0.85, 2) * (width, height)).astype(int)
            cv2.ellipse(mask, centre.tolist(), axes.tolist(), random.uniform(0, 180), 0, 360, 1, -1)
            if kind > 0.4:
                top, left = random.integers(0, (height * 3 // 4, width * 3 // 4))
                cover = cv2.resize(img[top : top + height // 4, left : left + width // 4], (width, height))
        return cv2.copyTo(cover, mask, img.copy())


class Glasses(A.ImageOnlyTransform):
    """Lenses of any shape and tint, from clear to opaque, near the eyes of a scheme that says where those are."""

    def __init__(self, scheme: Scheme, p: float) -> None:
        super().__init__(p=p if scheme.has_eyes else 0)
        self.scheme = scheme

    @property
    def targets_as_params(self) -> list[str]:
        return ["shape"]

    def get_params_dependent_on_data(self, params: dict[str, Any], data: dict[str, Any]) -> dict[str, Any]:
        return {"eyes": self.scheme.eyes(data["shape"])}

    def apply(self, img: np.ndarray, eyes: np.ndarray, **_: Any) -> np.ndarray:
        random, worn, across = self.random_generator, img.copy(), eyes[1] - eyes[0]
        apart, tilt = np.hypot(*across), math.degrees(math.atan2(across[1], across[0]))
        axes = (apart * random.uniform((0.32, 0.2), (0.5, 0.45))).astype(int).tolist()
        tint = (random.uniform(0, 70) * random.uniform(0.5, 1.5, 3)).tolist()
        centres = (eyes + apart * (random.normal((0, 0.05), 0.06) + random.normal(0, 0.02, (2, 2)))).astype(int)
        for centre in centres.tolist():
            cv2.ellipse(worn, centre, axes, tilt, 0, 360, tint, -1, cv2.LINE_AA)
        opacity = min(1, random.uniform(0.5, 1.4))
        return cv2.addWeighted(worn, opacity, img, 1 - opacity, 0)


class Light(A.ImageOnlyTransform):
    """Colour jitter as one lookup table and one matrix: exposure, gamma, contrast, white balance and saturation."""

    def __init__(self, strength: float) -> None:
        super().__init__(p=0.85 if strength else 0)
        self.strength = strength

    def apply(self, img: np.ndarray, **_: Any) -> np.ndarray:
        gain, gamma, lift, saturation, *balance = self.strength * self.random_generator.uniform(-1, 1, 7)
        levels = np.linspace(0, 1, 256)[:, None] ** math.exp(1.3 * gamma)
        levels = levels * np.exp(gain - 0.2 * self.strength + 0.3 * np.array(balance)) * (1 - 0.3 * lift) + 0.15 * lift
        keep = 0 if self.random_generator.random() < 0.12 else 1 + saturation
        mix = keep * np.eye(3) + (1 - keep) * np.array([0.299, 0.587, 0.114])
        return cv2.LUT(cv2.transform(img, mix), (255 * levels.clip(0, 1)).astype(np.uint8)[:, None])


def appearance(colour: float = 0, blur: float = 0, occlude: float = 0, sigma: float = 2) -> list[A.BasicTransform]:
    """The transforms that leave points where they are.

    `blur` and `occlude` are shares of the samples, and `sigma` is the widest blur, in pixels.
    """
    linear = {"downscale": cv2.INTER_AREA, "upscale": cv2.INTER_LINEAR}
    return [
        Occlude(p=occlude),
        Light(colour),
        A.GaussianBlur(sigma_limit=(0.5, sigma), p=blur / 2),
        A.Downscale(scale_range=(0.2, 0.6), interpolation_pair=linear, p=blur / 2),
    ]


def augmentations(augment: dict[str, Any], size: tuple[int, int], scheme: Scheme) -> A.Compose:
    """`geometry`, then `glasses`, then every other entry of `augment` in its order."""
    entries = chosen(augment)
    geometry = entries.pop("geometry", None)
    first = make("augment.geometry", geometry, size=size, scheme=scheme) if geometry else Reframe(size, scheme)
    if not isinstance(first, Reframe):
        raise InputError("augment.geometry must be a `Reframe` or a subclass, which cuts the crop and moves its points")
    glasses = Glasses(scheme, p=entries.pop("glasses", 0))
    return A.Compose([first, glasses, *picture_transforms(entries)])


def picture_transforms(entries: dict[str, Any]) -> list[A.BasicTransform]:
    """The transforms that the entries of `augment` make, one or a list each. None may move what the picture shows."""
    transforms = []
    for name, spec in entries.items():
        made = make(f"augment.{name}", spec)
        for transform in made if isinstance(made, list) else [made]:
            if not _keeps_places(transform):
                advice = "it would leave the points behind; use augment.geometry, or an ImageOnlyTransform"
                raise InputError(f"augment.{name}: {type(transform).__name__} may move the picture, and {advice}")
            transforms.append(transform)
    return transforms


def _keeps_places(transform: Any) -> bool:
    if isinstance(transform, A.BaseCompose):
        return all(map(_keeps_places, transform.transforms))
    return isinstance(transform, A.ImageOnlyTransform | BaseDropout)


def drawing_from(random: np.random.Generator, transforms: A.Compose) -> A.Compose:
    """Make `transforms` share one stream. `set_random_seed` gives each the same stream, so they would fire together."""
    transforms.set_random_state(random, Random(int(random.integers(2**31))))
    return transforms
