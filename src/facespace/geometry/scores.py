"""How far predicted points lie from the true ones. Shapes are `(M, N, 2)`."""

import numpy as np

from facespace.geometry.schemes import Scheme

FAILURE_NME = 8.0


def face_scale(truth: np.ndarray, scheme: Scheme) -> np.ndarray:
    """The length that normalises an error: between the scheme's two points, or else the side of the points' box."""
    if scheme.normalise is None:
        return np.maximum(np.ptp(truth, axis=-2).max(-1), 1.0)
    a, b = scheme.normalise
    return np.maximum(np.linalg.norm(truth[..., a, :] - truth[..., b, :], axis=-1), 1e-6)


def nme(predicted: np.ndarray, truth: np.ndarray, scale: np.ndarray) -> np.ndarray:
    """Each face's mean point error, as a percentage of its `scale`."""
    return 100 * np.linalg.norm(predicted - truth, axis=-1).mean(-1) / scale


def summarise(
    predicted: np.ndarray, truth: np.ndarray, scale: np.ndarray, unit: np.ndarray | float = 1.0
) -> dict[str, float]:
    """Mean errors over faces. `unit` is the original pixels in one of these pixels, for each face."""
    errors = nme(predicted, truth, scale)
    offsets = (predicted - truth) * np.reshape(unit, (-1, 1, 1))
    return {
        "pixels": float(np.linalg.norm(offsets, axis=-1).mean()),
        "mae_pixels": float(np.abs(offsets).mean()),
        "nme": float(errors.mean()),
        "failure_percent": float(100 * (errors > FAILURE_NME).mean()),
    }
