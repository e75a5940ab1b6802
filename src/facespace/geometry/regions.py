"""A region is the tilted square around a face, `(x, y, side, angle)`: what a finder reports and a network is shown."""

import cmath

import numpy as np

from facespace.geometry.align import as_complex, from_complex


def region_of(points: np.ndarray, upright: np.ndarray | None = None) -> np.ndarray:
    """The tight square around `points`, tilted as they are against the centred shape `upright`, if one is given."""
    face = as_complex(points)
    angle = 0.0 if upright is None else cmath.phase(np.vdot(as_complex(upright), face))
    level = face * cmath.rect(1, -angle)
    left, right, top, bottom = level.real.min(), level.real.max(), level.imag.min(), level.imag.max()
    centre = complex(left + right, top + bottom) / 2 * cmath.rect(1, angle)
    return np.array([centre.real, centre.imag, max(right - left, bottom - top, 1.0), angle])


def region_to_crop(region: np.ndarray, size: tuple[int, int], margin: float = 1.0) -> np.ndarray:
    """The transform that puts `margin` times the region upright across an image of `size` (width, height)."""
    x, y, side, angle = region.tolist()
    factor = cmath.rect(min(size) / (side * margin), -angle)
    return from_complex(factor, complex(size[0] - 1, size[1] - 1) / 2 - factor * complex(x, y))


def distinct(regions: np.ndarray) -> list[int]:
    """The indices of the regions `(M, 4)` that do not show the same face as an earlier one."""
    kept: list[int] = []
    for index, (x, y, side, _) in enumerate(regions):
        others = regions[kept]
        near = np.hypot(others[:, 0] - x, others[:, 1] - y) < 0.4 * np.maximum(others[:, 2], side)
        if not near.any():
            kept.append(index)
    return kept
