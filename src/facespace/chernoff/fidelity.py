"""Measuring how faithfully a mapping shows a table of independent normal columns."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
from scipy.spatial.distance import pdist
from scipy.stats import spearmanr

from facespace.chernoff.anatomy import is_malformed
from facespace.chernoff.directions import part_movement
from facespace.chernoff.faces import DECODER, ChernoffFaces
from facespace.chernoff.pictures import glances, pictures

BLUR = 0.02  # in picture widths
COMPARED = 500  # rows, whose 124,750 distances settle a correlation to about 0.01


def fairness(
    faces: ChernoffFaces, rows: np.ndarray, look: Callable[[np.ndarray], np.ndarray], compared: int = COMPARED
) -> tuple[float, float]:
    """The strongest column's effect over the weakest's, and the rank correlation of rows' and faces' distances.

    `look` describes each of some faces `(M, 194, 2)` by a vector. A column's effect is the distance between the
    vectors at -1 and +1 standard deviation.
    """
    high, low = (look(faces.points(rows.mean(0) + sign * np.diag(rows.std(0)))) for sign in (1, -1))
    effects, some = np.linalg.norm(high - low, axis=1), rows[:compared]
    return float(effects.max() / effects.min()), float(spearmanr(pdist(some), pdist(look(faces.points(some))))[0])


def fidelity(mapping: str, decoder: Path = DECODER, seed: int = 0, count: int = 4000) -> dict[str, float]:
    """`fairness` in the grey, blurred pictures and in the points, and how visible and well formed the faces are."""
    rows = np.random.default_rng(seed).normal(size=(count, 16))
    faces = ChernoffFaces.fit(rows, mapping, decoder=decoder)
    picture_ratio, picture_correlation = fairness(faces, rows, lambda points: glances(pictures(points), BLUR))
    ratio, correlation = fairness(faces, rows, lambda points: points.reshape(len(points), -1))
    middle = faces.points(rows.mean(0)[None])[0]
    moves = np.array([faces.points(rows.mean(0) + step * np.diag(rows.std(0))) - middle for step in (2, -2)])
    malformed = [is_malformed(part).mean() for part in np.array_split(faces.points(rows), 8)]
    return {
        "picture_rank_correlation": picture_correlation,
        "picture_strongest_over_weakest": picture_ratio,
        "rank_correlation": correlation,
        "strongest_over_weakest": ratio,
        "malformed_percent": 100 * np.mean(malformed),
        "least_part_movement_percent": 100 * part_movement(moves).mean(0).min() / np.ptp(middle[:, 0]),
    }
