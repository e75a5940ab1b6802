"""Measuring how faithfully a mapping shows a table of independent normal columns."""

from pathlib import Path

import numpy as np
from scipy.spatial.distance import pdist
from scipy.stats import spearmanr

from facespace.chernoff.anatomy import is_malformed
from facespace.chernoff.directions import part_movement
from facespace.chernoff.faces import DECODER, ChernoffFaces


def fidelity(mapping: str, decoder: Path = DECODER, seed: int = 0, count: int = 4000) -> dict[str, float]:
    """A column's effect is how far the points move when it alone goes 2 standard deviations up or down."""
    rows = np.random.default_rng(seed).normal(size=(count, 16))
    faces = ChernoffFaces.fit(rows, mapping, decoder=decoder)
    points, middle = faces.points(rows), faces.points(rows.mean(0)[None])[0]
    moves = np.array([faces.points(rows.mean(0) + step * np.diag(rows.std(0))) - middle for step in (2, -2)])
    effects = np.linalg.norm(moves, axis=(2, 3)).mean(0)
    least = min(np.mean([part_movement(up), part_movement(down)]) for up, down in zip(*moves, strict=True))
    return {
        "rank_correlation": spearmanr(pdist(rows[:500]), pdist(points[:500].reshape(500, -1))).statistic,
        "strongest_over_weakest": effects.max() / effects.min(),
        "malformed_percent": 100 * np.mean([is_malformed(part).mean() for part in np.array_split(points, 8)]),
        "least_part_movement_percent": 100 * least / np.ptp(middle[:, 0]),
    }
