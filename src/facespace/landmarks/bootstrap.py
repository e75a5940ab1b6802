"""Whether one model is really better than another: their difference on the same faces, with its uncertainty."""

import numpy as np

from facespace.geometry.scores import area_shares, failed

RESAMPLES = 10_000
LEVEL = 0.95
BLOCK = 1_000_000  # photos drawn at a time, which bounds the memory


def paired_difference(differences: np.ndarray, photos: np.ndarray, seed: int = 0) -> dict[str, float]:
    """The mean of the faces' finite `differences`, and its percentile bootstrap interval from `low` to `high`.

    Whole photos are resampled, as faces that share one of the `photos` err together. One photo gives no interval.
    """
    known = np.isfinite(differences)
    if not known.any():
        return {"faces": 0}
    result = {"faces": int(known.sum()), "difference": float(differences[known].mean())}
    photo = np.unique(photos[known], return_inverse=True)[1]
    sums, counts = np.bincount(photo, differences[known]), np.bincount(photo)
    if len(sums) == 1:
        return result
    random, means = np.random.default_rng(seed), []
    for block in np.array_split(np.arange(RESAMPLES), 1 + RESAMPLES * len(sums) // BLOCK):
        drawn = random.integers(len(sums), size=(len(block), len(sums)))
        means.append(sums[drawn].sum(1) / counts[drawn].sum(1))
    low, high = np.quantile(np.concatenate(means), [(1 - LEVEL) / 2, (1 + LEVEL) / 2])
    return result | {"low": float(low), "high": float(high)}


def compare(
    errors: np.ndarray, reference: np.ndarray, photos: np.ndarray, seed: int = 0
) -> dict[str, dict[str, float]]:
    """A model's scores minus those of a `reference`, from each face's NME, which is NaN if it was missed.

    NME is compared on the faces that both found. The other two count a missed face as a failure.
    """
    differences = {
        "nme": errors - reference,
        "fr10_percent": 100 * (failed(errors).astype(float) - failed(reference)),
        "auc10": area_shares(errors) - area_shares(reference),
    }
    return {measure: paired_difference(values, photos, seed) for measure, values in differences.items()}
