"""Triangulation, and a field that is affine on each triangle."""

from collections.abc import Callable

import numpy as np

from facespace.geometry.align import as_complex

Field = Callable[[int, int], np.ndarray]  # rows [top, bottom) of a float32 (H, W, 2) field


def triangulate(points: np.ndarray) -> np.ndarray:
    """Delaunay triangles `(T, 3)` that use every point: a tiny fixed nudge parts duplicate and collinear ones."""
    from scipy.spatial import Delaunay

    nudge = np.random.default_rng(0).uniform(-1, 1, points.shape) * 1e-5 * max(np.ptp(points, axis=0).max(), 1)
    return Delaunay(points - points.mean(0) + nudge).simplices


def edges_of(triangles: np.ndarray) -> np.ndarray:
    """Each side `(E, 2)` of the triangles, once."""
    return np.unique(np.sort(triangles[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2), axis=1), axis=0)


def mesh_field(points: np.ndarray, values: np.ndarray, edges: np.ndarray, size: tuple[int, int]) -> Field:
    """Interpolate `values` `(N, 2)`, given at `points`, over a canvas that the mesh covers.

    Along a row of pixels the field is linear between the places where edges cross the row. So it is built from those
    few crossings, with no search for each pixel's triangle, and has no seam or hole even where triangles fold.
    """
    width, height = size
    x, y, value = points[:, 0], points[:, 1], as_complex(values)
    a, b = np.where(y[edges[:, 0]] < y[edges[:, 1]], edges.T, edges.T[::-1])  # the upper and lower ends
    first, stop = np.ceil(y[[a, b]]).clip(0, height).astype(np.intp)
    counts = stop - first
    edge = np.arange(len(a)).repeat(counts)
    row = np.arange(len(edge)) + (stop - counts.cumsum())[edge]
    along = (row - y[a][edge]) / (y[b] - y[a])[edge]
    knot_x = x[a][edge] + along * (x[b] - x[a])[edge]
    order = np.argsort(row * (np.ptp(x) + 1) + knot_x)
    knot = (value[a][edge] + along * (value[b] - value[a])[edge])[order]
    knot_x, row = knot_x[order], row[order]

    column = np.ceil(knot_x).clip(0, width)
    lengths = np.diff(row * width + column).astype(np.intp)
    run = np.flatnonzero(lengths)
    lengths, start = lengths[run], column[run]
    slope = (knot[run + 1] - knot[run]) * (1 / (knot_x[run + 1] - knot_x[run]))
    offset = knot[run] + slope * (start - knot_x[run])
    slope[lengths == 1] = 0  # a sliver's slope is too steep for float32, and one pixel needs none
    offsets, slopes = (offset - slope * start).astype(np.complex64), slope.astype(np.complex64)
    first_run = np.searchsorted(row[run], np.arange(height + 1))
    columns = np.arange(width, dtype=np.float32).repeat(2)

    def rows(top: int, bottom: int) -> np.ndarray:
        runs = slice(first_run[top], first_run[bottom])
        field = slopes[runs].repeat(lengths[runs]).view(np.float32).reshape(-1, 2 * width)
        field *= columns
        field += offsets[runs].repeat(lengths[runs]).view(np.float32).reshape(field.shape)
        return field.reshape(-1, width, 2)

    return rows
