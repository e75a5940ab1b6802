"""Masks around a face, as float32 `(H, W)` from 0 outside to 1 inside."""

import cv2
import numpy as np

from facespace.errors import check_choice
from facespace.formats.images import to_uint8
from facespace.geometry.align import as_points
from facespace.geometry.regions import region_of

MASKS = ("oval", "outline")


def face_mask(
    points: np.ndarray, size: tuple[int, int], kind: str = "outline", feather: float = 0.01, grow: float = 1.0
) -> np.ndarray:
    """An `oval` from the forehead to the chin, or the points' `outline` with the forehead added.

    `feather` is the soft edge's width and `grow` enlarges the mask, both relative to the face.
    """
    check_choice("mask", kind, MASKS)
    points = as_points(points)
    (left, top), (right, bottom), side = points.min(0), points.max(0), region_of(points)[2]
    turn = np.linspace(0, 2 * np.pi, 90)
    top -= max(0, 1.25 * (right - left) - (bottom - top))  # most schemes stop at the brows
    centre = np.array([left + right, top + bottom]) / 2
    outline = centre + np.column_stack([(right - left) * np.cos(turn), (bottom - top) * np.sin(turn)]) / 2
    if kind == "outline":
        outline = np.vstack([points, outline[outline[:, 1] < points[:, 1].min()]])
    hull = cv2.convexHull((centre + grow * (outline - centre)).astype(np.float32))
    return polygon_mask(hull[:, 0], size, feather * side)


def polygon_mask(corners: np.ndarray, size: tuple[int, int], feather: float) -> np.ndarray:
    """The inside of a polygon, with an edge that is soft over about `feather` pixels each way."""
    mask = np.zeros(size[::-1], np.uint8)
    cv2.fillPoly(mask, [np.rint(16 * corners).astype(np.int32)], 255, cv2.LINE_AA, 4)
    if radius := min(round(feather), (min(size) - 1) // 2):
        mask = cv2.blur(cv2.blur(mask, (radius | 1,) * 2), (radius | 1,) * 2)
    return mask / np.float32(255)


def lay_over(front: np.ndarray, back: np.ndarray | float, mask: np.ndarray) -> np.ndarray:
    """`front` where the mask is 1, and the image or grey level `back` where it is 0."""
    behind = back if isinstance(back, np.ndarray) else np.full_like(front, back)
    return to_uint8(cv2.blendLinear(front, behind, mask, 1 - mask))
