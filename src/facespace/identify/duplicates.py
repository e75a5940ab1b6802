"""Finding one person who is enrolled under several names."""

from collections.abc import Iterator

import numpy as np

from facespace.identify.gradients import Window
from facespace.identify.patches import Patches
from facespace.identify.scoring import Scorer
from facespace.parallel import in_parallel

# On FEI and IMM, one photo of another person scores at most 0.80, and one of the same person 0.85 in the median.
LEAST, CERTAIN = 0.81, 0.97
LEAD = 0.13  # over a usual stranger, for sets such as drawn faces, in which everyone is alike and scores high
NEAREST = 3  # of other people's photos, with which each is compared in full
STRANGER_PAIRS = 16  # from which a stranger's usual score is measured
EVERY_NTH_PATCH, BLOCK = 4, 512  # for the search without shifts, which takes so many photos at a time


def identities(pictures: np.ndarray, patches: Patches, owners: np.ndarray) -> np.ndarray:
    """For each person, the lowest number among those who look like the same person."""
    found = np.arange(owners.max() + 1)
    if len(found) < 2:
        return found
    photos = Scorer(patches, np.arange(len(pictures)), Window(np.ones(pictures.shape[1:3], bool)))

    def compare(pair: tuple[int, np.ndarray]) -> np.ndarray:
        return photos.scores(photos.probe(pictures[pair[0]]), pair[1])

    random = np.random.default_rng(0)
    rows = np.unique(np.linspace(0, len(pictures) - 1, STRANGER_PAIRS).astype(int))
    usual = np.median([compare((row, random.choice(np.flatnonzero(owners != owners[row]), 1))) for row in rows])
    limit = np.clip(usual + LEAD, LEAST, CERTAIN)

    count, *_, dimensions = patches.codes.shape
    vectors = patches.codes.reshape(count, -1, dimensions)[:, ::EVERY_NTH_PATCH].reshape(count, -1).astype(np.float32)
    rows = np.arange(count)
    while len(rows) and found.any():
        pairs, grown = list(_nearest(vectors, found[owners], rows)), []
        for (row, others), scores in zip(pairs, in_parallel(compare, pairs), strict=True):
            alike = found[owners[[row, *others[scores >= limit]]]]
            if len(alike) > 1:
                found[np.isin(found, alike)] = alike.min()
                grown.append(row)
        # A group's own photos may have crowded out further ones, so one photo of each looks again.
        rows = np.array(list({found[owners[row]]: row for row in grown}.values()), int)
    return found


def _nearest(vectors: np.ndarray, people: np.ndarray, rows: np.ndarray) -> Iterator[tuple[int, np.ndarray]]:
    """Each of `rows`, with the other people's photos that are most like it when no patch shifts."""
    for start in range(0, len(rows), BLOCK):
        block = rows[start : start + BLOCK]
        for row, likeness in zip(block, vectors[block] @ vectors.T, strict=True):
            others = np.flatnonzero(people != people[row])
            count = min(NEAREST, len(others))
            yield row, np.sort(others[np.argpartition(-likeness[others], count - 1)[:count]])
