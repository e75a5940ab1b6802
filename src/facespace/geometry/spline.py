"""A thin-plate spline field: smooth, where a mesh bends at its edges. Where it would fold, it yields to the mesh."""

from collections.abc import Sequence

import cv2
import numpy as np

from facespace.geometry.align import as_complex
from facespace.geometry.mesh import Field, mesh_field

NODES = 200  # along the canvas's longer side; the spline is evaluated at these and interpolated between them
STIFFNESS = 1e-6  # lets duplicate points disagree
MOST_STRETCH = 3.0  # a spline that enlarges an area more than this is close to folding there
HANDOVER = 5  # the nodes over which the spline gives way to the mesh
REACH = np.ones((HANDOVER + 2, HANDOVER + 2), np.uint8)  # so that a strained node's neighbours are all mesh
ROUNDS = 30  # each widens the handover where it folds; a few are usual
DIFFERENCE = np.array([[-1, 1]], np.float32)


def spline_field(
    points: np.ndarray, values: np.ndarray, edges: np.ndarray, size: tuple[int, int], uses: Sequence[float]
) -> Field:
    """Interpolate `values` `(N, 2)`, given at `points`, over a canvas.

    A warp will fetch each pixel from its own place plus a multiple of the field, and `uses` lists those multiples.
    """
    step = -(-max(size) // NODES)
    x, y = ((np.arange(-1, length // step + 2) + 0.5) * step - 0.5 for length in size)
    spline = _spline_at(x, y, points, values, max(size))
    field = _enlarged(spline, step)[step : step + size[1], step : step + size[0]]
    strained = (_least_area(spline / step, uses) < 1 / MOST_STRETCH)[1:, 1:]
    if strained.any():
        mesh = mesh_field(points, values, edges, size)
        field = _handed_over(field, mesh, strained, step, uses)
    return lambda top, bottom: field[top:bottom]


def _handed_over(smooth: np.ndarray, mesh: Field, strained: np.ndarray, step: int, uses: Sequence[float]) -> np.ndarray:
    """The `smooth` field, changed into the `mesh`'s around the `strained` nodes, which are `step` pixels apart."""
    field = smooth.copy()
    for _ in range(ROUNDS):
        near = cv2.blur(cv2.dilate(strained.astype(np.float32), REACH), (HANDOVER, HANDOVER))
        left, top, width, height = cv2.boundingRect(cv2.dilate((near > 1e-3).astype(np.uint8), None))
        box = np.s_[top * step : (top + height) * step, left * step : (left + width) * step]
        rows, columns = smooth[box].shape[:2]
        share = _enlarged(near[top : top + height, left : left + width], step)[:rows, :columns]
        to_mesh = mesh(top * step, top * step + rows)[:, box[1]] - smooth[box]
        field[box] = smooth[box] + cv2.merge([share, share]) * to_mesh
        y, x = np.nonzero((_least_area(field[box], uses) <= 0) & (share < 0.999))  # the handover itself may fold
        if not len(y):
            break
        strained[top + y // step, left + x // step] = True
    return field


def _enlarged(nodes: np.ndarray, step: int) -> np.ndarray:
    return cv2.resize(nodes, None, fx=step, fy=step, interpolation=cv2.INTER_LINEAR)


def _spline_at(x: np.ndarray, y: np.ndarray, points: np.ndarray, values: np.ndarray, unit: float) -> np.ndarray:
    """The spline through the points on the grid of `x` and `y`. Lengths are measured in `unit` pixels."""
    count, centres = len(points), as_complex(points) / unit
    system = np.zeros((count + 3, count + 3))
    system[:count] = _basis(centres, centres) + STIFFNESS * np.eye(count, count + 3)
    system[count:, :count] = system[:count, count:].T
    weights = np.linalg.solve(system, np.vstack([values, np.zeros((3, 2))]))
    return np.array([_basis((x + 1j * level) / unit, centres) @ weights for level in y], np.float32)


def _basis(at: np.ndarray, centres: np.ndarray) -> np.ndarray:
    squared = (at.real[:, None] - centres.real) ** 2 + (at.imag[:, None] - centres.imag) ** 2
    return np.column_stack([squared * np.log(squared + 1e-30), np.ones_like(at.real), at.real, at.imag])


def _least_area(field: np.ndarray, uses: Sequence[float]) -> np.ndarray:
    """The area `(H, W)` that each cell is fetched from, in cells, in the use where it is least. Negative is a fold."""
    across, down = (
        cv2.filter2D(field, -1, kernel, None, (0, 0), 0, cv2.BORDER_REPLICATE) for kernel in (DIFFERENCE, DIFFERENCE.T)
    )
    (x_across, y_across), (x_down, y_down) = cv2.split(across), cv2.split(down)
    trace, determinant = x_across + y_down, x_across * y_down - y_across * x_down
    return np.min([1 + use * trace + use**2 * determinant for use in uses], axis=0)
