"""Shapes with their place, size and tilt taken out. Here a point is the complex number `x + iy`."""

import numpy as np
from numpy.typing import ArrayLike

from facespace.errors import InputError
from facespace.geometry.align import as_complex, mean_shape
from facespace.geometry.recognise import scheme_of
from facespace.geometry.schemes import Scheme

NO_SIZE = 1e-9


def as_shapes(points: ArrayLike, scheme: Scheme | None = None) -> tuple[np.ndarray, Scheme]:
    """Checked points `(M, N, 2)` of one face or several, and their scheme, which is recognised if none is given."""
    try:
        shapes = np.asarray(points, float)
    except (ValueError, TypeError):
        raise InputError("the faces must be arrays of points, all with the same number of points") from None
    shapes = shapes[None] if shapes.ndim == 2 else shapes
    if shapes.ndim != 3 or shapes.shape[2] != 2 or not shapes.size:
        raise InputError(f"the faces' points must have shape (M, N, 2), not {shapes.shape}")
    scheme = scheme or scheme_of(shapes)
    if shapes.shape[1] != scheme.count:
        raise InputError(f"the faces have {shapes.shape[1]} points, and {scheme.name} has {scheme.count}")
    if len(scheme.scored) < 3:
        raise InputError(f"a shape needs at least 3 points, not {len(scheme.scored)}")
    for cause, faulty in (
        ("has points that are unlabelled or not finite", ~np.isfinite(shapes).all((1, 2))),
        ("has all its points in one place", (shapes[:, scheme.scored] == shapes[:, scheme.scored[:1]]).all((1, 2))),
    ):
        if faulty.any():
            raise InputError(f"face {faulty.argmax() + 1} of {len(shapes)} {cause}")
    return shapes, scheme


def as_real(points: np.ndarray) -> np.ndarray:
    """Complex points as `(..., 2)`."""
    return np.stack([points.real, points.imag], -1)


def unit(shapes: np.ndarray, used: np.ndarray) -> np.ndarray:
    """Shapes `(..., N, 2)` as complex `(..., N)`, whose `used` points are centred, with squares that sum to 1."""
    points = as_complex(shapes)
    centred = points - points[..., used].mean(-1, keepdims=True)
    return centred / np.linalg.norm(centred[..., used], axis=-1, keepdims=True).clip(NO_SIZE)


def turned(units: np.ndarray, target: np.ndarray, used: np.ndarray) -> np.ndarray:
    """`unit` shapes, each turned to bring its `used` points nearest to the `target`'s."""
    overlap = (units[..., used].conj() * target[..., used]).sum(-1, keepdims=True)
    return units * np.exp(1j * np.angle(overlap))


def consensus(shapes: np.ndarray, used: np.ndarray) -> np.ndarray:
    """The `unit` Procrustes mean `(N,)` of shapes `(M, N, 2)`. Points that are not `used` go along with the rest."""
    units = unit(shapes, used)
    mean = np.zeros(shapes.shape[1], complex)
    mean[used] = as_complex(mean_shape(as_real(turned(units, units[0], used)[:, used])))
    mean = unit(as_real(turned(units, mean, used).mean(0)), used)
    return turned(mean, units.mean(0), used)


def levelled(points: np.ndarray, scheme: Scheme) -> np.ndarray:
    """Complex points `(..., N)`, turned so that the eyes are level if the scheme knows them."""
    if not scheme.has_eyes:
        return points
    left, right = (points[..., scheme.parts[eye]].mean(-1, keepdims=True) for eye in ("left_eye", "right_eye"))
    return points * np.exp(-1j * np.angle(right - left))
