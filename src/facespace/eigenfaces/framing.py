"""How a photo becomes one of the equally sized pictures that a model is fitted on."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import cv2
import numpy as np

from facespace.errors import InputError, check_choice
from facespace.formats.images import as_image, check_size
from facespace.geometry.align import as_points, invert, mean_shape, move, similarity
from facespace.geometry.recognise import scheme_of
from facespace.geometry.resample import resample, size_of
from facespace.geometry.warp import Warp
from facespace.morphing.placing import Size, fitting, framed

MODES = ("landmarks", "warp", "none")


@dataclass(frozen=True, eq=False)
class Framing:
    """`landmarks` turns and scales a face onto `shape`, `warp` also gives it that shape, and `none` only resizes."""

    mode: str
    size: Size
    grey: bool
    shape: np.ndarray | None = None

    def __post_init__(self) -> None:
        check_choice("alignment", self.mode, MODES)
        check_size(self.size)

    @classmethod
    def around(cls, shapes: np.ndarray, mode: str, size: Size, grey: bool, margin: float = 1.35) -> "Framing":
        """A framing on the mean of `shapes`, made symmetric where it can be, so that mirror images line up."""
        mean, scheme = mean_shape(shapes), scheme_of(shapes)
        if scheme.mirror is not None:
            mean = (mean + scheme.flip(mean, 1)) / 2
        return cls(mode, size, grey, framed(mean, size, margin))

    @cached_property
    def _warp(self) -> Warp:
        return Warp(np.asarray(self.shape), self.size)

    def _checked(self, points: np.ndarray | None) -> np.ndarray:
        if points is None:
            raise InputError("this model aligns faces, so it needs the face's points")
        return as_points(points, self.shape)

    def view(self, own: Size, points: np.ndarray | None) -> np.ndarray:
        """The transform from a photo of size `own` to the frame."""
        return fitting(own, self.size) if self.shape is None else similarity(self._checked(points), self.shape)

    def apply(self, image: np.ndarray, points: np.ndarray | None = None) -> np.ndarray:
        """The photo's picture, `(H, W)` if grey and else `(H, W, 3)`."""
        image = as_image(image)
        view = self.view(size_of(image), points)
        picture = resample(image, view, self.size)
        if self.mode == "warp":
            picture = self._warp.apply(picture, move(view, self._checked(points)), self._warp.reference)
        return cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY) if self.grey else picture

    def undo(self, picture: np.ndarray, own: Size, points: np.ndarray | None) -> np.ndarray:
        """A float32 picture, or a change to one, put back where the face is in a photo of size `own`, as RGB."""
        view = self.view(own, points)
        if self.mode == "warp":
            picture = self._warp.apply(picture, self._warp.reference, move(view, self._checked(points)))
        picture = resample(picture, invert(view), own, fill=(0, 0, 0))
        return np.dstack([picture] * 3) if self.grey else picture

    def to_dict(self) -> dict[str, Any]:
        """As JSON values."""
        shape = None if self.shape is None else self.shape.tolist()
        return {"mode": self.mode, "size": self.size, "grey": self.grey, "shape": shape}

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> "Framing":
        """Undo `to_dict`."""
        shape = None if stored["shape"] is None else np.array(stored["shape"])
        return cls(stored["mode"], (stored["size"][0], stored["size"][1]), stored["grey"], shape)
