"""From 194 points to the smooth curves of a line drawing.

With points as `x + iy`, every curve is a fixed linear mix of them, so one matrix draws any number of faces, in Python
and in the gallery's script alike.
"""

from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from facespace.geometry.align import as_complex

INK = "#262b36"
PALETTE = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9", "#8c6d31", "#7b61c9", "#9a9a00", "#777777")
PLAIN = "#8a94a6"
VIEW = (-0.72, -0.94, 1.44, 1.66)  # left, top, width and height of a face's cell, in face widths
SKIN = 0.16  # the skin's share of a face's colour
BROWS_FROM_EARS = -0.02 - 0.275j  # on the resting face, from between the jaw's ends to between the brows' outer ends


class Style(NamedTuple):
    """The brows' and lips' shares of a face's colour, and the share of the brows' movement that the crown follows."""

    brows: float
    lips: float
    crown: float


# Dark brows that carry the whole crown outweigh every other part. Of the values tried, these kept both the pictures'
# and the points' distances closest to the rows', as `fidelity` measures them.
STYLE = Style(brows=0.5, lips=0.5, crown=0.7)


@dataclass(frozen=True)
class Stroke:
    """A span of the drawing's vertices. `fill` is a share of the face's colour on white, `ink`, or None for a line."""

    start: int
    stop: int
    fill: float | str | None
    outlined: bool


def _rounded(corners: np.ndarray, times: int, closed: bool = True) -> np.ndarray:
    """Chaikin's corner cutting, on rows."""
    for _ in range(times):
        a, b = (corners, np.roll(corners, -1, 0)) if closed else (corners[:-1], corners[1:])
        cut = np.stack([0.75 * a + 0.25 * b, 0.25 * a + 0.75 * b], 1).reshape(-1, corners.shape[1])
        corners = cut if closed else np.vstack([corners[:1], cut, corners[-1:]])
    return corners


def _crown(point: np.ndarray, one: np.ndarray, follows: float) -> list[np.ndarray]:
    """Corners over the top of the head, placed by eye. Helen has no forehead, so the brows' outer ends carry them."""
    brows, ears = (point[164] + point[184]) / 2, (point[0] + point[40]) / 2
    lag = (1 - follows) * (ears + BROWS_FROM_EARS * one - brows)
    right, left = point[164] + lag, point[184] + lag
    return [
        0.5 * (point[40] + right) + (0.08 - 0.08j) * one,
        0.3 * point[40] + 0.7 * right + (0.08 - 0.32j) * one,
        0.75 * right + 0.25 * left - 0.45j * one,
        0.25 * right + 0.75 * left - 0.45j * one,
        0.3 * point[0] + 0.7 * left + (-0.08 - 0.32j) * one,
        0.5 * (point[0] + left) - (0.08 + 0.08j) * one,
    ]


@cache
def pen(style: Style = STYLE) -> tuple[np.ndarray, list[Stroke]]:
    """The matrix `(vertices, 195)` that acts on the points followed by a 1, and the strokes in painting order."""
    unit = np.eye(195, dtype=complex)
    point, one = unit[:194], unit[194]
    curves: list[tuple[np.ndarray, float | str | None, bool]] = [
        (_rounded(np.vstack([point[0:41:4], *_crown(point, one, style.crown)]), 2), SKIN, True),
        (_rounded(point[41:58:2], 2, closed=False), None, True),
        (_rounded(point[[58, 58, 60, 62, 64, 65, 67, 69, 71, 71, 74, 76, 78, 79, 81, 83]], 1), style.lips, True),
        (_rounded(point[[86, 86, 89, 92, 93, 96, 99, 99, 103, 106, 107, 110]], 1), 0.0, True),
    ]
    circle = np.exp(2j * np.pi * np.arange(12) / 12)[:, None]
    for eye, brow in ((114, 154), (134, 174)):
        upper, lower = point[eye + 5], point[eye + 15]
        curves += [
            (_rounded(point[eye + np.array([0, 0, 2, 4, 6, 8, 10, 10, 12, 14, 16, 18])], 1), 0.0, True),
            ((upper + lower) / 2 + circle * (0.3 * (lower - upper) + 0.006j * one), "ink", False),
            (_rounded(point[brow : brow + 20 : 2], 1), style.brows, True),
        ]
    ends = np.cumsum([0, *(len(rows) for rows, _, _ in curves)]).tolist()
    strokes = [Stroke(ends[i], ends[i + 1], fill, outlined) for i, (_, fill, outlined) in enumerate(curves)]
    return np.vstack([rows for rows, _, _ in curves]), strokes


def vertices(points: np.ndarray, style: Style = STYLE) -> np.ndarray:
    """The drawings' vertices `(M, V, 2)` for faces `(M, 194, 2)`."""
    mixed = np.column_stack([as_complex(points), np.ones(len(points))]) @ pen(style)[0].T
    return np.stack([mixed.real, mixed.imag], -1)


@cache
def rgb(colour: str, fill: float | str = 1.0) -> tuple[int, ...]:
    """The levels of a stroke's fill on a face of `colour` (`#rrggbb`)."""
    if isinstance(fill, str):
        return rgb(INK)
    return tuple(round(255 + fill * (level - 255)) for level in bytes.fromhex(colour[1:]))
