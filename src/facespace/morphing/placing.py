"""Bringing faces of different sizes and framing onto one canvas."""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from facespace.errors import check_choice
from facespace.formats.images import check_size
from facespace.geometry.align import from_complex, mean_shape, move, similarity
from facespace.geometry.recognise import scheme_of
from facespace.geometry.regions import region_of, region_to_crop
from facespace.geometry.resample import corners, resample, resize, size_of
from facespace.geometry.schemes import Scheme
from facespace.morphing.masks import lay_over, polygon_mask

ALIGNMENTS = ("procrustes", "eyes", "none")
HEAD_ROOM = (4, 5)  # the width and height, in distances between the eyes, that hold a head with its hair and chin
EYE_LEVEL = 0.48  # of the canvas's height, from the top
Size = tuple[int, int]


class Portrait(NamedTuple):
    """An image and the points `(N, 2)` of its face."""

    image: np.ndarray
    points: np.ndarray


def fitting(size: Size, canvas: Size) -> np.ndarray:
    """The transform that scales a picture to fill `canvas`, centred, keeping its proportions."""
    factor = max(canvas[0] / size[0], canvas[1] / size[1])
    return from_complex(
        factor, complex(canvas[0] - 1, canvas[1] - 1) / 2 - factor * complex(size[0] - 1, size[1] - 1) / 2
    )


def placement(
    points: np.ndarray, own: Size, onto: np.ndarray, size: Size, align: str, scheme: Scheme | None = None
) -> np.ndarray:
    """The transform from a photo of size `own` to a canvas that brings its face to `onto`, as `align` says."""
    check_choice("alignment", align, ALIGNMENTS)
    if align == "eyes":
        scheme = scheme or scheme_of(points)
        return similarity(scheme.eyes(points), scheme.eyes(onto))
    return similarity(points, onto) if align == "procrustes" else fitting(own, size)


def place(
    image: np.ndarray, points: np.ndarray, onto: np.ndarray, size: Size, align: str, scheme: Scheme | None = None
) -> Portrait:
    """The image and its points after their `placement`."""
    return moved(image, points, placement(points, size_of(image), onto, size, align, scheme), size)


def moved(image: np.ndarray, points: np.ndarray, matrix: np.ndarray, size: Size) -> Portrait:
    """The image and its points after the transform `matrix`, on a canvas of `size`."""
    check_size(size)
    if size_of(image) == size and np.abs(matrix - np.eye(2, 3)).max() < 1e-9:
        return Portrait(image, points)
    photo_edge = move(matrix, corners(size_of(image)))
    return Portrait(_soften_beyond(resample(image, matrix, size), photo_edge), move(matrix, points))


def _soften_beyond(image: np.ndarray, outline: np.ndarray) -> np.ndarray:
    """Past a photo's `outline` its edge is repeated, in streaks; where that shows much, it is blurred."""
    size = size_of(image)
    covered, _ = cv2.intersectConvexConvex(outline.astype(np.float32), corners(size).astype(np.float32))
    if covered > 0.95 * size[0] * size[1]:
        return image
    small = cv2.GaussianBlur(resize(image, 64 / max(size))[0], (0, 0), 2)
    inside = (2 * polygon_mask(outline, size, 0.02 * max(size))).clip(0, 1)
    return lay_over(image, cv2.resize(small, size), inside)


def standard_eyes(size: Size) -> np.ndarray:
    """Level places `(2, 2)` for the eyes that leave room for the whole head, and depend on the canvas alone."""
    distance = min(size[0] / HEAD_ROOM[0], size[1] / HEAD_ROOM[1])
    middle, level = (size[0] - 1) / 2, EYE_LEVEL * size[1]
    return np.array([(middle - distance / 2, level), (middle + distance / 2, level)])


def framed(shape: np.ndarray, size: Size, margin: float = 1.75) -> np.ndarray:
    """`shape` placed on a canvas with room for the hair; `margin` is the canvas's shorter side in face widths."""
    region = region_of(shape)
    region[1] -= 0.2 * (margin - 1) * region[2]
    return move(region_to_crop(region, size, margin), shape)


def common_canvas(
    shapes: np.ndarray, sizes: Sequence[Size], size: Size | None, weights: np.ndarray | None = None
) -> tuple[np.ndarray, Size]:
    """The mean shape on a canvas. Photos of one size keep their framing; others get a portrait's."""
    check_size(size or sizes[0])
    mean = mean_shape(shapes, weights)
    if len(set(sizes)) == 1:
        return move(fitting(sizes[0], size or sizes[0]), mean), size or sizes[0]
    width = round(min(1.75 * float(np.median(np.ptp(shapes, axis=1).max(1))), 1500))
    size = size or (width, round(1.25 * width))
    return framed(mean, size), size
