"""A thin-plate spline field: smooth everywhere, where a mesh bends at its edges."""

import cv2
import numpy as np

from facespace.geometry.align import as_complex
from facespace.geometry.mesh import Field

NODES = 200  # along the canvas's longer side; the spline is evaluated at these and interpolated between them
STIFFNESS = 1e-6  # lets duplicate points disagree


def _basis(at: np.ndarray, centres: np.ndarray) -> np.ndarray:
    squared = (at.real[:, None] - centres.real) ** 2 + (at.imag[:, None] - centres.imag) ** 2
    return np.column_stack([squared * np.log(squared + 1e-30), np.ones_like(at.real), at.real, at.imag])


def spline_field(points: np.ndarray, values: np.ndarray, size: tuple[int, int]) -> Field:
    """Interpolate `values` `(N, 2)`, given at `points`, over a canvas."""
    count, longer = len(points), max(size)
    centres = as_complex(points) / longer
    system = np.zeros((count + 3, count + 3))
    system[:count] = _basis(centres, centres) + STIFFNESS * np.eye(count, count + 3)
    system[count:, :count] = system[:count, count:].T
    weights = np.linalg.solve(system, np.vstack([values, np.zeros((3, 2))]))
    step = -(-longer // NODES)
    x, y = ((np.arange(-1, length // step + 2) + 0.5) * step - 0.5 for length in size)
    coarse = np.array([_basis((x + 1j * level) / longer, centres) @ weights for level in y], np.float32)
    field = cv2.resize(coarse, None, fx=step, fy=step, interpolation=cv2.INTER_LINEAR)[step:, step:]
    return lambda top, bottom: field[top:bottom, : size[0]]
