"""How far predicted points lie from the true ones. Shapes are `(..., N, 2)`, and an unlabelled point is NaN."""

import numpy as np

from facespace.geometry.schemes import Scheme

FAILURE_NME = 8.0  # the limit of `failure_percent`
PAPER_LIMIT = 10.0  # the limit of FR@10 and AUC@10, which papers on 300-W and WFLW report
EYES_PER_SIDE = 0.6  # on 300-W, the mean distance between the outer eye corners over the side of the points' box
LEAST_OF_FRONTAL = 0.85  # low enough to leave all but well turned heads as they are


def labelled(truth: np.ndarray) -> np.ndarray:
    """Which points `(..., N)` have a label."""
    return np.isfinite(truth).all(-1)


def scored(truth: np.ndarray, scheme: Scheme) -> np.ndarray:
    """`truth`, with the points that the scheme leaves `unscored` made unlabelled."""
    kept = np.array(truth, float)
    kept[..., scheme.unscored, :] = np.nan
    return kept


def face_scale(truth: np.ndarray, scheme: Scheme, typical: np.ndarray | None = None) -> np.ndarray:
    """The length that normalises an error: between the scheme's two points, or else the side of the points' box.

    Where one of the two is unlabelled, it is their distance in the `typical` shape `(N, 2)`, scaled to spread as the
    labelled points do. Without that shape it is a share of the box, which suits labels that span the face.
    """
    if scheme.normalise is None:
        return _box_side(truth)
    a, b = scheme.normalise
    scale = np.linalg.norm(truth[..., a, :] - truth[..., b, :], axis=-1)
    if np.isnan(scale).any():
        guess = EYES_PER_SIDE * _box_side(truth)
        if typical is not None:
            both = labelled(truth) & labelled(typical)
            with np.errstate(invalid="ignore", divide="ignore"):  # a single point has no spread
                fitted = np.linalg.norm(typical[a] - typical[b]) * _spread(truth, both) / _spread(typical, both)
            guess = np.where(np.isfinite(fitted), fitted, guess)
        scale = np.where(np.isnan(scale), guess, scale)
    return np.maximum(scale, 1e-6)


def steady_scale(points: np.ndarray, scheme: Scheme, typical: np.ndarray) -> float:
    """`face_scale` of a whole shape `(N, 2)`, kept from shrinking to nothing as a head turns to profile.

    Scores do not use it. It weighs a face in a loss, and turns an error into a confidence.
    """
    both = labelled(points) & labelled(typical)
    frontal = face_scale(typical, scheme) * _spread(points, both) / max(_spread(typical, both), 1e-9)
    return float(np.fmax(face_scale(points, scheme), LEAST_OF_FRONTAL * frontal))


def _box_side(points: np.ndarray) -> np.ndarray:
    extent = np.fmax.reduce(points, -2) - np.fmin.reduce(points, -2)  # fmax and fmin pass over NaN
    return np.fmax(extent.max(-1), 1.0)


def _spread(points: np.ndarray, used: np.ndarray) -> np.ndarray:
    """The RMS distance of the `used` points from their centre."""
    variances = [_mean(points[..., axis] ** 2, used) - _mean(points[..., axis], used) ** 2 for axis in (0, 1)]
    return np.sqrt(np.sum(variances, 0))


def _mean(values: np.ndarray, used: np.ndarray) -> np.ndarray:
    """The mean of the `used` values along the last axis, and NaN where there are none."""
    count = used.sum(-1)
    return np.where(used, values, 0).sum(-1) / np.where(count, count, np.nan)


def mean_distance(predicted: np.ndarray, truth: np.ndarray) -> np.ndarray:
    """Each face's mean distance from a labelled point to its prediction. A missed face, all NaN, gives NaN."""
    return _mean(np.linalg.norm(predicted - truth, axis=-1), labelled(truth))


def nme(predicted: np.ndarray, truth: np.ndarray, scale: np.ndarray | float) -> np.ndarray:
    """Each face's `mean_distance`, as a percentage of its `scale`."""
    return 100 * mean_distance(predicted, truth) / scale


def failed(errors: np.ndarray, limit: float = PAPER_LIMIT) -> np.ndarray:
    """Which faces have an NME over `limit`, or were missed (NaN)."""
    return ~(errors <= limit)


def area_shares(errors: np.ndarray, limit: float = PAPER_LIMIT) -> np.ndarray:
    """Each face's part, from 0 to 1, in the area under the cumulative error curve up to `limit`.

    Their mean is the exact area, as a share of the greatest possible one. A missed face (NaN) has none.
    """
    return np.where(failed(errors, limit), 0, 1 - errors / limit)


def summarise(
    predicted: np.ndarray, truth: np.ndarray, scale: np.ndarray, unit: np.ndarray | float = 1.0
) -> dict[str, float]:
    """Mean errors over the faces `(M, N, 2)` that were found, and the share that failed or were missed.

    `unit` is the original pixels in one of these pixels, for each face. A face without any label is left out.
    """
    errors, has_labels = nme(predicted, truth, scale), labelled(truth).any(-1)
    found = np.isfinite(errors)
    coordinate_errors = _mean(np.abs(predicted - truth).mean(-1), labelled(truth))
    return {
        "pixels": float(_mean(unit * mean_distance(predicted, truth), found)),
        "mae_pixels": float(_mean(unit * coordinate_errors, found)),
        "nme": float(_mean(errors, found)),
        "failure_percent": float(100 * _mean(failed(errors, FAILURE_NME), np.asarray(has_labels))),
    }
