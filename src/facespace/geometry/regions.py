"""A region is the tilted square around a face, `(x, y, side, angle)`: what a finder reports and a network is shown."""

import cmath
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from facespace.geometry.align import as_complex, from_complex, invert, move

# Such a box takes in the forehead, where a region starts at the brows. On WIDER's training faces, these two place a
# region within 1% of that of the 68 points, at the median.
BOX_SIDE, BOX_DROP = 0.9, 0.175
SAME_FACE = 0.4  # of the larger side: two faces' centres lie further apart


def region_of(points: np.ndarray, upright: np.ndarray | None = None) -> np.ndarray:
    """The tight square around `points`, tilted as they are against the centred shape `upright`, if one is given."""
    face = as_complex(points)
    angle = 0.0 if upright is None else cmath.phase(np.vdot(as_complex(upright), face))
    level = face * cmath.rect(1, -angle)
    left, right, top, bottom = level.real.min(), level.real.max(), level.imag.min(), level.imag.max()
    centre = complex(left + right, top + bottom) / 2 * cmath.rect(1, angle)
    return np.array([centre.real, centre.imag, max(right - left, bottom - top, 1.0), angle])


def region_of_box(x: Any, y: Any, width: Any, height: Any, angle: Any) -> np.ndarray:
    """The region `(4, ...)` of a face tilted by `angle`, in a box as WIDER FACE draws them, from its top left."""
    side = BOX_SIDE * np.sqrt(width * height)
    drop = BOX_DROP * side
    return np.array([x + width / 2 - drop * np.sin(angle), y + height / 2 + drop * np.cos(angle), side, angle])


def region_to_crop(region: np.ndarray, size: tuple[int, int], margin: float = 1.0) -> np.ndarray:
    """The transform that puts `margin` times the region upright across an image of `size` (width, height)."""
    x, y, side, angle = region.tolist()
    factor = cmath.rect(min(size) / (side * margin), -angle)
    return from_complex(factor, complex(size[0] - 1, size[1] - 1) / 2 - factor * complex(x, y))


def laid_in(region: np.ndarray, shape: np.ndarray) -> np.ndarray:
    """An upright `shape` `(N, 2)`, moved to fill `region`."""
    x, y, side, _ = region_of(shape)
    return move(invert(region_to_crop(region, (1, 1))), (shape - (x, y)) / side)


def centred_in(regions: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    """Those of the regions `(M, 4)` whose centres lie in a picture of `size`."""
    return regions[((regions[:, :2] >= 0) & (regions[:, :2] < size)).all(1)]


def is_among(region: np.ndarray, others: ArrayLike) -> bool:
    """Whether `region` shows the same face as one of the regions `others`."""
    if not np.size(others):  # as for each photo's first face, which is spared the arithmetic
        return False
    x, y, side, _ = np.reshape(others, (-1, 4)).T
    return bool((np.hypot(x - region[0], y - region[1]) < SAME_FACE * np.maximum(side, region[2])).any())


def distinct(regions: np.ndarray, size_ratio: float = np.inf) -> list[int]:
    """The indices of the regions `(M, 4)` that repeat no earlier one whose size is within `size_ratio` of theirs."""
    kept: list[int] = []
    for index, region in enumerate(regions):
        earlier = regions[kept]
        if not is_among(region, earlier[abs(np.log(earlier[:, 2] / region[2])) < np.log(size_ratio)]):
            kept.append(index)
    return kept
