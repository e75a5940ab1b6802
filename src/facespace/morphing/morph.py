"""The morph between two faces."""

import math

import cv2
import numpy as np

from facespace.errors import InputError
from facespace.formats.images import as_image
from facespace.geometry.align import as_points
from facespace.geometry.resample import size_of
from facespace.geometry.schemes import Scheme
from facespace.geometry.warp import Warp, padded
from facespace.morphing.masks import face_mask, lay_over
from facespace.morphing.placing import place


class Morph:
    """Faces between and beyond two photos, on the first one's canvas. `images` and `points` are the aligned inputs.

    `align` is `procrustes`, `eyes` or `none`. `smooth` warps by a spline in place of triangles. `face_only` keeps
    the first photo's hair and background.
    """

    def __init__(
        self,
        image_a: np.ndarray,
        points_a: np.ndarray,
        image_b: np.ndarray,
        points_b: np.ndarray,
        *,
        align: str = "procrustes",
        smooth: bool = False,
        face_only: bool = False,
        scheme: Scheme | None = None,
    ) -> None:
        image_a, points_a = as_image(image_a), as_points(points_a)
        size = size_of(image_a)
        image_b, points_b = place(as_image(image_b), as_points(points_b, points_a), points_a, size, align, scheme)
        self.images, self.points, self.face_only = (image_a, image_b), (points_a, points_b), face_only
        self.warp = Warp((points_a + points_b) / 2, size, smooth)
        self._padded = padded(image_a), padded(image_b)

    def shape(self, amount: float) -> np.ndarray:
        """The points `(N, 2)` of `frame(amount)`."""
        return self.points[0] + amount * (self.points[1] - self.points[0])

    def frame(self, shape: float, colour: float | None = None) -> np.ndarray:
        """The face with 0 for the first photo and 1 for the second; beyond them is caricature.

        Unless it is given, `colour` follows `shape` from 0 to 1 and stops there.
        """
        colour = min(max(shape, 0), 1) if colour is None else colour
        if not math.isfinite(shape + colour):
            raise InputError(f"shape and colour must be finite, not {shape} and {colour}")
        (a, b), (points_a, points_b) = self._padded, self.points
        mixed = self.warp.blend(a, points_a, b, points_b, shape, colour)
        if not self.face_only:
            return mixed
        points = self.shape(shape)
        host = self.warp.apply(a, points_a, points)
        mask = face_mask(points, self.warp.size, feather=0.09, grow=0.88)
        rim = ((mask > 0.1) & (mask < 0.9)).astype(np.uint8)  # the two skins must meet in one tone
        return lay_over(cv2.add(mixed, tuple(np.subtract(cv2.mean(host, rim), cv2.mean(mixed, rim)))), host, mask)
