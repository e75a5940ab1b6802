"""Keeping a face a face: lids and lips that do not cross, and features inside the jaw."""

from typing import NamedTuple

import numpy as np


class Stop(NamedTuple):
    """Points that must stay `gap` above others. The upper ones give way by `share`, the lower ones by the rest."""

    upper: list[int]
    lower: list[int]
    gap: float
    share: float


def _both(first: int, second: int, steps: range) -> list[int]:
    return [start + step for start in (first, second) for step in steps]


_INNER_TOP, _INNER_BOTTOM = list(range(86, 100)), list(range(113, 99, -1))
LIDS = Stop(_both(114, 134, range(1, 10)), _both(114, 134, range(19, 10, -1)), 0.008, 0.5)
LIPS = [
    Stop(_INNER_TOP, _INNER_BOTTOM, 0.002, 0.5),
    Stop(list(range(58, 72)), _INNER_TOP, 0.002, 1.0),
    Stop(_INNER_BOTTOM, list(range(85, 71, -1)), 0.002, 0.0),
]
_BROW_BOTTOM = _both(154, 174, range(19, 10, -1))
BROWS = [Stop(_BROW_BOTTOM, LIDS.upper, 0.012, 1.0), Stop(_both(154, 174, range(1, 10)), _BROW_BOTTOM, 0.008, 1.0)]
NOSE = Stop(list(range(45, 54)), [62, 62, 63, 64, 64, 65, 66, 67, 67], 0.012, 1.0)
STOPS = [LIDS, *LIPS, *BROWS, NOSE]


def uncrossed(points: np.ndarray) -> np.ndarray:
    """Faces `(M, 194, 2)` in which lids, lips and brows close instead of passing through each other."""
    points = points.copy()
    y = points[..., 1]
    for upper, lower, gap, share in STOPS:
        short = (gap - (y[:, lower] - y[:, upper])).clip(0)
        y[:, upper] -= share * short
        y[:, lower] += (1 - share) * short
    return points


def is_malformed(points: np.ndarray) -> np.ndarray:
    """Which faces have crossed lids or lips, or a point of the nose, mouth or eyes outside the jaw."""
    beside_corners = [(stop.upper[2:-2], stop.lower[2:-2]) for stop in LIPS[1:]]  # at a corner, a lip has no up or down
    crossed = [(points[:, a, 1] > points[:, b, 1]).any(1) for a, b in (LIDS[:2], LIPS[0][:2], *beside_corners)]
    jaw, inner = points[:, :41], points[:, 41:154]
    # The jaw is an open curve: its two ends go on straight up. A point is inside if a ray downward meets it once.
    (x0, y0), (x1, y1) = (ends.transpose(2, 0, 1)[..., None] for ends in (jaw[:, :-1], jaw[:, 1:]))
    x, y = inner.transpose(2, 0, 1)[:, :, None]
    spans = (x0 <= x) != (x1 <= x)
    meets = spans & (y0 + (x - x0) * (y1 - y0) / np.where(spans, x1 - x0, 1) > y)
    return np.any(crossed, 0) | (meets.sum(1) % 2 == 0).any(1)
