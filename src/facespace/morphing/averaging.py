"""The average of any number of faces, in memory that does not grow with them."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import cv2
import numpy as np

from facespace.errors import InputError
from facespace.formats.images import Photo, image_size, loaded, to_uint8
from facespace.geometry.align import as_points, move
from facespace.geometry.recognise import scheme_of
from facespace.geometry.schemes import Scheme
from facespace.geometry.warp import Warp
from facespace.morphing import mouths
from facespace.morphing.finishing import Finish
from facespace.morphing.placing import Portrait, Size, common_canvas, place, placement
from facespace.morphing.texture import texture_of, with_texture
from facespace.parallel import in_parallel


def average(
    images: Sequence[Photo] | np.ndarray,
    points: Sequence[np.ndarray] | np.ndarray,
    weights: Sequence[float] | None = None,
    *,
    size: Size | None = None,
    align: str = "procrustes",
    smooth: bool = False,
    texture: bool = False,
    eyes: Sequence[float] | str | None = None,
    scheme: Scheme | None = None,
    watch: Callable[[Iterable[Any]], Iterable[Any]] = iter,
) -> Portrait:
    """Warp each face to the mean shape and average them. `images` may be paths, which are read a few at a time.

    `texture` gives the result's fine detail the strength that it has in a single face. `eyes` fixes their places, as in
    a `Finish`. `watch` may be a progress bar.
    """
    if not len(images) or len(images) != len(points):
        raise InputError(f"an average needs points for each of its images, not {len(points)} for {len(images)}")
    shares = _shares(weights, len(images))
    shapes, sizes = np.array([as_points(shape, points[0]) for shape in points]), list(map(image_size, images))
    scheme = scheme or scheme_of(shapes)
    mean, size = common_canvas(shapes, sizes, size, shares)
    if align != "procrustes":
        placed = [move(placement(s, own, mean, size, align, scheme), s) for s, own in zip(shapes, sizes, strict=True)]
        mean = np.average(placed, 0, shares)
    if eyes is not None:
        mean = move(Finish(size, eyes).placement(mean, size, scheme), mean)
    warp = Warp(mean, size, smooth)

    def warped(index: int) -> tuple[np.ndarray, np.ndarray | None]:
        image = warp.apply(*place(loaded(images[index]), shapes[index], mean, size, align, scheme), mean)
        return image, texture_of(image) if texture else None

    gapes = np.array([mouths.gape(shape, scheme) for shape in shapes])
    opening = mouths.opening(mean, scheme, size) if shares @ gapes else None
    total, inside, textures = np.zeros((size[1], size[0], 3)), 0.0, 0.0
    faces = watch(in_parallel(warped, range(len(images))))
    for share, gape, (image, own_texture) in zip(shares.tolist(), gapes, faces, strict=True):
        cv2.scaleAdd(image.astype(float), share, total, total)
        if opening:  # each mouth counts as far as it is open
            inside += image[opening.box] * (share * gape / (shares @ gapes))
        if texture:
            textures += share * own_texture
    result = to_uint8(with_texture(total, np.asarray(textures)) if texture else total)
    if opening:
        opening.fill(result, to_uint8(np.asarray(inside)), mouths.openness(mouths.gape(mean, scheme)))
    return Portrait(result, mean)


def _shares(weights: Sequence[float] | None, count: int) -> np.ndarray:
    shares = np.ones(count) if weights is None else np.asarray(weights, float)
    if shares.shape != (count,) or not (np.isfinite(shares).all() and shares.min() >= 0 < shares.sum()):
        raise InputError(f"give one weight for each of the {count} faces, none negative and not all zero")
    return shares / shares.sum()
