"""Triangulation, and a field that is affine on each triangle."""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import cv2
import numpy as np

from facespace.geometry.align import as_complex

Field = Callable[[int, int], np.ndarray]  # rows [top, bottom) of a float32 (H, W, 2) field
NUDGE = 1e-5  # of the points' extent: far below a pixel, and far above rounding


class _Crossings(NamedTuple):
    """Where the mesh's edges cross rows of pixels, in reading order, and the field's complex value there."""

    row: np.ndarray
    x: np.ndarray
    value: np.ndarray


class _Runs(NamedTuple):
    """Stretches of pixels that tile the canvas in reading order. On each, the field is `offset + slope * column`."""

    row: np.ndarray
    length: np.ndarray
    offset: np.ndarray
    slope: np.ndarray


def parted(points: np.ndarray) -> np.ndarray:
    """The points after a tiny fixed nudge, which parts duplicate and collinear ones."""
    extent = max(np.ptp(points, axis=0).max(), 1)
    return points + np.random.default_rng(0).uniform(-1, 1, points.shape) * NUDGE * extent


def triangulate(points: np.ndarray) -> np.ndarray:
    """The Delaunay triangles `(T, 3)` of the `parted` points, so that every point is used."""
    from scipy.spatial import Delaunay

    return Delaunay(parted(points) - points.mean(0)).simplices


def edges_of(triangles: np.ndarray) -> np.ndarray:
    """Each side `(E, 2)` of the triangles, once."""
    return np.unique(np.sort(triangles[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2), axis=1), axis=0)


def heights(points: np.ndarray, triangles: np.ndarray) -> np.ndarray:
    """Each triangle's height `(T,)` over its longest side."""
    corners = as_complex(points)[triangles]
    sides = np.roll(corners, 1, 1) - corners
    return np.abs((sides[:, 0].conj() * sides[:, 1]).imag) / np.abs(sides).max(1)


def mesh_field(points: np.ndarray, values: np.ndarray, edges: np.ndarray, size: tuple[int, int]) -> Field:
    """Interpolate `values` `(N, 2)`, given at `points`, over a canvas that the mesh covers.

    Along a row of pixels the field is linear between the places where edges cross the row. So it is built from those
    few crossings, with no search for each pixel's triangle, and has no seam or hole even where triangles fold.
    """
    width, height = size
    runs = _runs_between(_crossings(points, as_complex(values), edges, height), width)
    first_run = np.searchsorted(runs.row, np.arange(height + 1))

    def rows(top: int, bottom: int) -> np.ndarray:
        these = slice(first_run[top], first_run[bottom])

        def for_each_pixel(of_runs: np.ndarray) -> np.ndarray:
            return of_runs[these].repeat(runs.length[these]).view(np.float32).reshape(-1, 2 * width)

        field = for_each_pixel(runs.offset)
        cv2.accumulateProduct(for_each_pixel(runs.slope), _columns(width, bottom - top), field)
        return field.reshape(-1, width, 2)

    return rows


@lru_cache(8)
def _columns(width: int, rows: int) -> np.ndarray:
    """Each pixel's column, once for x and once for y."""
    return np.tile(np.arange(width, dtype=np.float32).repeat(2), (rows, 1))


def _crossings(points: np.ndarray, values: np.ndarray, edges: np.ndarray, height: int) -> _Crossings:
    x, y = points.T
    upper, lower = np.where(y[edges[:, 0]] < y[edges[:, 1]], edges.T, edges.T[::-1])

    # An edge crosses the rows from `first` up to, but without, `stop`: two edges that meet on a row count once.
    first, stop = np.ceil(y[[upper, lower]]).clip(0, height).astype(np.intp)
    counts = stop - first
    listed_before = counts.cumsum() - counts
    row = np.arange(counts.sum()) + (first - listed_before).repeat(counts)

    along = (row - y[upper].repeat(counts)) / (y[lower] - y[upper]).repeat(counts)

    def at_crossings(at_points: np.ndarray) -> np.ndarray:
        start, change = at_points[upper], at_points[lower] - at_points[upper]
        return start.repeat(counts) + along * change.repeat(counts)

    crossing_x = at_crossings(x)
    reading_order = np.argsort(row * (np.ptp(x) + 1) + crossing_x)
    return _Crossings(row[reading_order], crossing_x[reading_order], at_crossings(values)[reading_order])


def _runs_between(crossings: _Crossings, width: int) -> _Runs:
    row, x, value = crossings

    # A run takes the pixels from one crossing to the next. Many have none: slivers, and what lies off the canvas.
    first_column = np.ceil(x).clip(0, width)
    lengths = np.diff(row * width + first_column).astype(np.intp)
    left = np.flatnonzero(lengths)
    right = left + 1
    length, start = lengths[left], first_column[left]

    slope = (value[right] - value[left]) * (1 / (x[right] - x[left]))
    at_start = value[left] + slope * (start - x[left])
    slope[length == 1] = 0  # a sliver's slope is too steep for float32, and one pixel needs none
    offset = at_start - slope * start
    return _Runs(row[left], length, offset.astype(np.complex64), slope.astype(np.complex64))
