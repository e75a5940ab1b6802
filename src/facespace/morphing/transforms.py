"""Changing one face where it stands in its own photo."""

import cv2
import numpy as np

from facespace.formats.images import as_image
from facespace.geometry.align import align, as_points
from facespace.geometry.resample import size_of
from facespace.geometry.schemes import Scheme, scheme_for
from facespace.geometry.warp import Warp
from facespace.morphing.luminance import luminance
from facespace.morphing.masks import face_mask, lay_over, polygon_mask
from facespace.morphing.morph import Morph
from facespace.morphing.placing import Portrait, place


def reshape(image: np.ndarray, points: np.ndarray, shape: np.ndarray, smooth: bool = False) -> Portrait:
    """The face given another `shape`, such as the mean's, at its own place and size."""
    image, points = as_image(image), as_points(points)
    target = align(as_points(shape, points), points)
    return Portrait(Warp((points + target) / 2, size_of(image), smooth).apply(image, points, target), target)


def symmetrise(image: np.ndarray, points: np.ndarray, smooth: bool = False, scheme: Scheme | None = None) -> Portrait:
    """The face halfway to its mirror image."""
    image, points = as_image(image), as_points(points)
    mirrored = (scheme or scheme_for(len(points))).flip(points, image.shape[1])
    morph = Morph(image, points, image[:, ::-1], mirrored, smooth=smooth)
    return Portrait(morph.frame(0.5), morph.shape(0.5))


def add_change(image: np.ndarray, change: np.ndarray, points: np.ndarray) -> np.ndarray:
    """`image` plus the float32 `change`, which fades out at the edge of the face."""
    mask = face_mask(points, size_of(image), feather=0.07)
    return cv2.add(image, change * mask[..., None], dtype=cv2.CV_8U)


class Transform:
    """The difference between two averages, such as neutral and smiling, ready to add to any face."""

    def __init__(self, source: Portrait, target: Portrait, smooth: bool = False) -> None:
        as_points(target.points, source.points)
        self.source, self.target, self.smooth = source, target, smooth

    def apply(self, image: np.ndarray, points: np.ndarray, shape: float = 1.0, colour: float = 1.0) -> Portrait:
        """The face moved by `shape` and `colour` times the difference. With `shape=0` it keeps its own geometry."""
        image, points = as_image(image), as_points(points, self.source.points)
        size, start = size_of(image), align(self.source.points, points)
        moved = points + shape * (align(self.target.points, start) - start)
        warp = Warp((points + moved) / 2, size, self.smooth)
        result = warp.apply(image, points, moved)
        if colour:
            before, after = (
                warp.apply(*place(*mean, moved, size, "procrustes"), moved) for mean in (self.source, self.target)
            )
            result = add_change(result, cv2.addWeighted(after, colour, before, -colour, 0, dtype=cv2.CV_32F), moved)
            result = _fill_opened_mouth(result, after, points, moved, min(max(colour, 0), 1))
        return Portrait(result, moved)


def _fill_opened_mouth(
    face: np.ndarray, average: np.ndarray, before: np.ndarray, after: np.ndarray, amount: float
) -> np.ndarray:
    """Parted lips stretch the line between them; what they reveal comes from the average, in this face's light."""
    lips = scheme_for(len(after)).parts.get("inner_lips")
    if lips is None:
        return face
    was, now = (cv2.contourArea(points[lips].astype(np.float32)) for points in (before, after))
    if now <= was or not amount:
        return face
    skin = face_mask(after, size_of(face), grow=0.7)
    gain = luminance(face, skin)[0] / max(luminance(average, skin)[0], 1)
    mask = polygon_mask(after[lips], size_of(face), 0.1 * now**0.5) * np.float32(amount * (1 - was / now))
    return lay_over(cv2.convertScaleAbs(average, alpha=gain), face, mask)
