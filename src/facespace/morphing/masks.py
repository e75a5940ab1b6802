"""Masks around a face, as float32 `(H, W)` from 0 outside to 1 inside."""

import cv2
import numpy as np

from facespace.errors import check_choice
from facespace.formats.images import to_uint8
from facespace.geometry.align import as_points, move, scaling
from facespace.geometry.resample import size_of
from facespace.geometry.schemes import Scheme
from facespace.morphing.outline import inset, outline_of, oval_within, width_of

MASKS = ("oval", "outline")
FEATHER = 0.006  # of the face's width: too little to change a measurement
SUPERSAMPLING = 4  # of an edge that is too sharp to hide the pixels' steps
FAR_WEIGHT = 1e-4  # where no skin is near, the whole face's mean colour takes over
MARGIN = 0.025  # of the face's width: about how far detected points stray past the jaw


def face_mask(
    points: np.ndarray,
    size: tuple[int, int],
    kind: str = "outline",
    feather: float = FEATHER,
    grow: float = 1.0,
    scheme: Scheme | None = None,
) -> np.ndarray:
    """A smooth `outline` just inside the hairline and the jaw, or the largest `oval` within that.

    `feather` is the soft edge's width and `grow` enlarges the mask, both relative to the face.
    """
    check_choice("mask", kind, MASKS)
    curve = skin_outline(as_points(points), scheme)
    if kind == "oval":
        curve = oval_within([curve]).curve()
    centre = curve.mean(0)
    return polygon_mask(centre + grow * (curve - centre), size, feather * width_of(curve))


def skin_outline(points: np.ndarray, scheme: Scheme | None = None) -> np.ndarray:
    """The face's outline, drawn in far enough that no background lies within it."""
    outline = outline_of(points, scheme)
    return inset(outline, MARGIN * width_of(outline))


def skin_continued(image: np.ndarray, points: np.ndarray, scheme: Scheme) -> np.ndarray:
    """The image with the colour of the nearest skin in place of all that lies outside the face, from the eyes down."""
    outline = skin_outline(points, scheme)
    skin = polygon_mask(outline, size_of(image), FEATHER * width_of(outline))
    weighted = np.dstack([image * skin[..., None], skin])
    near = cv2.GaussianBlur(weighted, (0, 0), MARGIN * width_of(outline))
    near += FAR_WEIGHT * np.append(cv2.mean(image, (skin > 0.5).view(np.uint8))[:3], 1).astype(np.float32)
    skin[: max(round(scheme.eyes(points)[:, 1].max()), 0)] = 1
    return lay_over(image, to_uint8(near[..., :3] / near[..., 3:]), skin)


def polygon_mask(corners: np.ndarray, size: tuple[int, int], feather: float) -> np.ndarray:
    """The inside of a polygon, with an edge that is soft over about `feather` pixels each way."""
    mask = np.zeros(size[::-1], np.uint8)
    left, top = np.floor(corners.min(0)).clip(0, size).astype(int)
    right, bottom = (np.ceil(corners.max(0)) + 1).clip(0, size).astype(int)
    box = mask[top:bottom, left:right]
    if box.size:
        box[:] = _coverage(corners - (left, top), size_of(box), SUPERSAMPLING if feather < SUPERSAMPLING else 1)
    if radius := min(round(feather), (min(size) - 1) // 2):
        mask = cv2.blur(cv2.blur(mask, (radius | 1,) * 2), (radius | 1,) * 2)
    return mask / np.float32(255)


def _coverage(corners: np.ndarray, size: tuple[int, int], factor: int) -> np.ndarray:
    """How much of each pixel a polygon covers, from 0 to 255, drawn `factor` times as large and then shrunk."""
    large = np.zeros((size[1] * factor, size[0] * factor), np.uint8)
    sixteenths = np.rint(16 * move(scaling(factor, factor), corners)).astype(np.int32)
    cv2.fillPoly(large, [sixteenths], 255, shift=4)
    return cv2.resize(large, size, interpolation=cv2.INTER_AREA)


def lay_over(front: np.ndarray, back: np.ndarray | tuple[float, ...], mask: np.ndarray) -> np.ndarray:
    """`front` where the mask is 1, and the image or colour `back` where it is 0."""
    behind = back if isinstance(back, np.ndarray) else cv2.add(np.zeros_like(front), (*back, 0))
    return to_uint8(cv2.blendLinear(front, behind, mask, 1 - mask))
