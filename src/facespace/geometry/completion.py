"""Estimating where a face's unlabelled points lie, from its labelled ones."""

import numpy as np

from facespace.geometry.align import invert, move, similarity

RIDGE = 1e-4  # a variance in face widths squared: labellers place a point to about 1% of the face


def completed(faces: np.ndarray, examples: np.ndarray, upright: np.ndarray) -> np.ndarray:
    """`faces` `(M, N, 2)` with each NaN point filled in, by a regression on the whole shapes `examples`.

    `upright` is their mean, one unit across, which stands in where there are no examples.
    """
    filled = faces.copy()
    patterns, pattern_of = np.unique(np.isfinite(faces[..., 0]), axis=0, return_inverse=True)
    for number, known in enumerate(patterns):
        if known.all():
            continue
        mean, weights = _regression(examples if len(examples) else upright[None], upright, known)
        for row in np.flatnonzero(pattern_of == number):
            to_upright = similarity(faces[row, known], upright[known])
            deviation = move(to_upright, faces[row, known]) - mean[known]
            estimate = mean[~known] + (deviation.ravel() @ weights).reshape(-1, 2)
            filled[row, ~known] = move(invert(to_upright), estimate)
    return filled


def _regression(examples: np.ndarray, upright: np.ndarray, known: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The mean of the examples, aligned by their `known` points, and weights from those points to the others."""
    aligned = np.array([move(similarity(shape[known], upright[known]), shape) for shape in examples])
    mean = aligned.mean(0)
    given, wanted = ((aligned - mean)[:, part].reshape(len(aligned), -1) for part in (known, ~known))
    gram = given.T @ given + RIDGE * len(aligned) * np.eye(given.shape[1])
    return mean, np.linalg.solve(gram, given.T @ wanted)
