"""Moving an image by a transform without aliasing."""

import math

import cv2
import numpy as np

from facespace.geometry.align import chain, invert, scaling

GREY = (128, 128, 128)


def size_of(image: np.ndarray) -> tuple[int, int]:
    """`(width, height)`."""
    return image.shape[1], image.shape[0]


def corners(size: tuple[int, int]) -> np.ndarray:
    """The outer corners `(4, 2)` of an image, clockwise from the top left."""
    return np.array([(0, 0), (size[0], 0), size, (0, size[1])]) - 0.5


def resize(image: np.ndarray, factor: float) -> tuple[np.ndarray, np.ndarray]:
    """The image scaled by about `factor`, and the transform that its points undergo."""
    width, height = size_of(image)
    size = max(1, round(width * factor)), max(1, round(height * factor))
    matrix = scaling(size[0] / width, size[1] / height)
    if size == (width, height):
        return image, matrix
    return cv2.resize(image, size, interpolation=cv2.INTER_AREA if factor < 1 else cv2.INTER_CUBIC), matrix


def resample(
    image: np.ndarray,
    matrix: np.ndarray,
    size: tuple[int, int],
    fill: tuple[int, int, int] | None = None,
    smooth_below: float = 0.8,
) -> np.ndarray:
    """The image moved by `matrix` onto a canvas of `size`; beyond its edge is `fill`, or else the edge repeated.

    When the transform scales by less than `smooth_below`, the part in view is first shrunk by area averaging.
    """
    scale = math.sqrt(abs(matrix[0, 0] * matrix[1, 1] - matrix[0, 1] * matrix[1, 0]))
    (a, b, x), (c, d, y) = invert(matrix).tolist()
    left, right = _reach(x, a, b, size, image.shape[1])
    top, bottom = _reach(y, c, d, size, image.shape[0])
    image = image[top:bottom, left:right]
    matrix = np.array([[u, v, w + u * left + v * top] for u, v, w in matrix.tolist()])
    if scale < smooth_below:
        image, shrink = resize(image, scale)
        matrix = chain(invert(shrink), matrix)
    image = np.ascontiguousarray(image)  # a fresh frame comes into the cache faster by rows than in a warp's order
    border = cv2.BORDER_REPLICATE if fill is None else cv2.BORDER_CONSTANT
    return cv2.warpAffine(image, matrix, size, flags=cv2.INTER_LINEAR, borderMode=border, borderValue=fill or 0)


def _reach(start: float, across: float, down: float, size: tuple[int, int], length: int) -> tuple[int, int]:
    """The pixels, along one axis of an image, that a canvas of `size` draws on, with two of its own to spare."""
    middle = start + (across * (size[0] - 1) + down * (size[1] - 1)) / 2
    half = (abs(across) * size[0] + abs(down) * size[1]) / 2 + 2 * max(math.hypot(across, down), 1)
    return min(max(int(middle - half), 0), length - 1), max(int(middle + half), 1) + 1


def network_input(image: np.ndarray, matrix: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    """What a network is shown, in training and in use: grey beyond the edge, smoothed only when shrunk a lot."""
    return resample(image, matrix, size, GREY, smooth_below=0.45)
