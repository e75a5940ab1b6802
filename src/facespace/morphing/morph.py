"""The morph between two faces."""

import cv2
import numpy as np

from facespace.formats.images import as_image
from facespace.geometry.align import as_points
from facespace.geometry.resample import size_of
from facespace.geometry.schemes import Scheme
from facespace.geometry.warp import padded
from facespace.morphing import mouths
from facespace.morphing.masks import face_mask, lay_over
from facespace.morphing.passage import Passage, check_amounts
from facespace.morphing.placing import Portrait, place

SEAM, WITHIN_SEAM = 0.09, 0.88  # `face_only`: the join's softness and the size of what it encloses, in face widths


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
        self._passage = Passage(points_a, points_b, size, smooth, scheme)
        self.warp, self.scheme = self._passage.warp, self._passage.scheme
        self._padded = padded(image_a), padded(image_b)
        self._gapes = [mouths.gape(points, self.scheme) for points in self.points]

    def shape(self, amount: float) -> np.ndarray:
        """The points `(N, 2)` of `frame(amount)`."""
        return self._passage.points(amount)

    def frame(self, shape: float, colour: float | None = None) -> np.ndarray:
        """The face with 0 for the first photo and 1 for the second; beyond them is caricature.

        Unless it is given, `colour` follows `shape` from 0 to 1 and stops there.
        """
        return self.portrait(shape, colour).image

    def portrait(self, shape: float, colour: float | None = None) -> Portrait:
        """The `frame` with its points."""
        colour = min(max(shape, 0), 1) if colour is None else colour
        check_amounts(shape, colour)
        mesh = self._passage.mesh(shape)
        points = self._passage.points(shape, mesh)
        mixed = self._mixed(mesh, shape, colour)
        self._show_mouth(mixed, mesh, points, shape, colour)
        return Portrait(self._in_first_head(mixed, mesh, points) if self.face_only else mixed, points)

    def _warped(self, side: int, mesh: np.ndarray) -> np.ndarray:
        return self.warp.apply(self._padded[side], self._passage.ends[side], mesh)

    def _mixed(self, mesh: np.ndarray, shape: float, colour: float) -> np.ndarray:
        if colour in (0, 1):
            return self._warped(int(colour), mesh)
        if 0 <= shape <= 1:
            (a, b), (start, stop) = self._padded, self._passage.ends
            return self.warp.blend(a, start, b, stop, shape, colour)
        return cv2.addWeighted(self._warped(0, mesh), 1 - colour, self._warped(1, mesh), colour, 0)

    def _show_mouth(self, mixed: np.ndarray, mesh: np.ndarray, points: np.ndarray, shape: float, colour: float) -> None:
        """Closed lips stretched over teeth make them pink. Give the wider mouth the share that only it shows."""
        wider = int(self._gapes[1] > self._gapes[0])
        share = mouths.revealed(self._gapes[1 - wider], float(np.interp(shape, (0, 1), self._gapes)))
        has = colour if wider else 1 - colour
        if share and has < 1 and (opening := mouths.opening(points, self.scheme, self.warp.size)):
            opening.fill(
                mixed, self.warp.patch(self._padded[wider], self._passage.ends[wider], mesh, opening.box), share
            )

    def _in_first_head(self, mixed: np.ndarray, mesh: np.ndarray, points: np.ndarray) -> np.ndarray:
        host = self._warped(0, mesh)
        mask = face_mask(points, self.warp.size, feather=SEAM, grow=WITHIN_SEAM, scheme=self.scheme)
        rim = ((mask > 0.1) & (mask < 0.9)).astype(np.uint8)  # the two skins must meet in one tone
        tone = np.subtract(cv2.mean(host, rim), cv2.mean(mixed, rim))
        return lay_over(cv2.add(mixed, tuple(tone)), host, mask)
