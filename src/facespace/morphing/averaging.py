"""The average of any number of faces, in memory that does not grow with them."""

from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise
from typing import Any

import cv2
import numpy as np

from facespace.errors import InputError
from facespace.formats.images import Photo, image_size, loaded, to_uint8
from facespace.geometry.align import as_points, move
from facespace.geometry.schemes import Scheme
from facespace.geometry.warp import Warp
from facespace.morphing.placing import Portrait, Size, common_canvas, place, placement
from facespace.parallel import in_parallel

TEXTURE_SCALES = (0.8, 1.6, 3.2)  # the blurs, in pixels, that part the bands of fine detail


def average(
    images: Sequence[Photo] | np.ndarray,
    points: Sequence[np.ndarray] | np.ndarray,
    weights: Sequence[float] | None = None,
    *,
    size: Size | None = None,
    align: str = "procrustes",
    smooth: bool = False,
    texture: bool = False,
    scheme: Scheme | None = None,
    watch: Callable[[Iterable[Any]], Iterable[Any]] = iter,
) -> Portrait:
    """Warp each face to the mean shape and average them. `images` may be paths, which are read a few at a time.

    `texture` gives the result's fine detail the strength that it has in a single face. `watch` may be a progress bar.
    """
    if not len(images) or len(images) != len(points):
        raise InputError(f"an average needs points for each of its images, not {len(points)} for {len(images)}")
    shares = np.ones(len(images)) if weights is None else np.asarray(weights, float)
    if shares.shape != (len(images),) or not (np.isfinite(shares).all() and shares.min() >= 0 < shares.sum()):
        raise InputError(f"give one weight for each of the {len(images)} faces, none negative and not all zero")
    shares = shares / shares.sum()
    shapes, sizes = np.array([as_points(shape, points[0]) for shape in points]), list(map(image_size, images))
    mean, size = common_canvas(shapes, sizes, size, shares)
    if align != "procrustes":
        placed = [move(placement(s, own, mean, size, align, scheme), s) for s, own in zip(shapes, sizes, strict=True)]
        mean = np.average(placed, 0, shares)
    warp = Warp(mean, size, smooth)

    def warped(index: int) -> tuple[np.ndarray, list[np.ndarray]]:
        image = warp.apply(*place(loaded(images[index]), shapes[index], mean, size, align, scheme), mean)
        return image, [np.abs(band) for band in _bands(image)] if texture else []

    total, strengths = np.zeros((size[1], size[0], 3)), np.zeros((len(TEXTURE_SCALES) * texture, size[1], size[0]))
    for share, (image, bands) in zip(shares.tolist(), watch(in_parallel(warped, range(len(images)))), strict=True):
        cv2.scaleAdd(image.astype(float), share, total, total)
        for strength, band in zip(strengths, bands, strict=True):
            strength += share * band
    for band, strength, scale in zip(_bands(total) if texture else [], strengths, TEXTURE_SCALES, strict=False):
        wanted, left = (cv2.GaussianBlur(np.float32(level), (0, 0), 3 * scale) for level in (strength, np.abs(band)))
        total += (band * (np.minimum((wanted + 0.05) / (left + 0.05), 8) - 1))[..., None]
    return Portrait(to_uint8(total), mean)


def _bands(image: np.ndarray) -> list[np.ndarray]:
    grey = cv2.cvtColor(image.astype(np.float32), cv2.COLOR_RGB2GRAY)
    levels = [grey, *(cv2.GaussianBlur(grey, (0, 0), scale) for scale in TEXTURE_SCALES)]
    return [sharp - soft for sharp, soft in pairwise(levels)]
