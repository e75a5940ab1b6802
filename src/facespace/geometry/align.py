"""Similarity transforms between shapes. A transform is a `(2, 3)` matrix that acts on `(x, y)` columns."""

import numpy as np
from numpy.typing import ArrayLike

from facespace.errors import InputError


def as_points(points: ArrayLike, like: np.ndarray | None = None) -> np.ndarray:
    """Check that `points` is finite and `(N, 2)`, with as many points as `like`, and return it as floats."""
    array = np.asarray(points, float)
    if array.ndim != 2 or array.shape[1] != 2 or not len(array):
        raise InputError(f"points must have shape (N, 2), not {array.shape}")
    if not np.isfinite(array).all():
        raise InputError("points must be finite numbers")
    if like is not None and len(array) != len(like):
        raise InputError(f"the faces have different numbers of points: {len(like)} and {len(array)}")
    return array


def move(matrix: np.ndarray, points: np.ndarray) -> np.ndarray:
    """Apply a transform to points `(..., 2)`."""
    return points @ matrix[:, :2].T + matrix[:, 2]


def invert(matrix: np.ndarray) -> np.ndarray:
    """The transform that undoes `matrix`."""
    (a, b, x), (c, d, y) = matrix.tolist()
    return np.array([[d, -b, b * y - d * x], [-c, a, c * x - a * y]]) / (a * d - b * c)


def chain(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """The transform that applies `first`, then `second`."""
    return second @ np.vstack([first, (0, 0, 1)])


def scaling(x: float, y: float) -> np.ndarray:
    """What resizing an image by these factors does to its points: the image's corner stays, not pixel (0, 0)."""
    return np.array([[x, 0, (x - 1) / 2], [0, y, (y - 1) / 2]])


def as_complex(points: np.ndarray) -> np.ndarray:
    """Points `(..., 2)` as `x + iy`, where a rotation and scaling is one multiplication."""
    return np.ascontiguousarray(points, float).view(complex)[..., 0]


def from_complex(factor: complex, shift: complex) -> np.ndarray:
    """The matrix of `z -> factor * z + shift`."""
    return np.array([[factor.real, -factor.imag, shift.real], [factor.imag, factor.real, shift.imag]])


def similarity(source: np.ndarray, target: np.ndarray) -> np.ndarray:
    """The rotation, scaling and shift that bring `source` nearest to `target`, in least squares."""
    a, b = as_complex(source), as_complex(target)
    centred = a - a.mean()
    spread = np.vdot(centred, centred).real
    factor = np.vdot(centred, b - b.mean()) / spread if spread > 1e-12 else 0
    factor = factor if abs(factor) > 1e-12 else 1  # coincident points fix neither scale nor angle
    return from_complex(factor, b.mean() - factor * a.mean())


def align(source: np.ndarray, target: np.ndarray) -> np.ndarray:
    """`source`, moved onto `target` by a similarity."""
    return move(similarity(source, target), source)


def mean_shape(shapes: np.ndarray, weights: np.ndarray | None = None) -> np.ndarray:
    """The Procrustes mean of `(M, N, 2)` shapes, at their average place, size and angle."""
    points = as_complex(shapes)
    centred = points - points.mean(1, keepdims=True)
    sizes = np.linalg.norm(centred, axis=1)
    units = centred / np.maximum(sizes, 1e-12)[:, None]
    mean = np.average(units, 0, weights)
    for _ in range(3):
        mean = np.average(units * np.exp(1j * np.angle(units.conj() @ mean))[:, None], 0, weights)
    mean *= np.average(sizes, 0, weights) / max(float(np.linalg.norm(mean)), 1e-12)
    mean += np.average(points.mean(1), 0, weights)
    return np.column_stack([mean.real, mean.imag])


def bounds(points: np.ndarray) -> np.ndarray:
    """The box `(left, top, right, bottom)` around points `(N, 2)`."""
    return np.concatenate([points.min(0), points.max(0)])
