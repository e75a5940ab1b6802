"""From the cosines of patches to each person's score."""

import numpy as np

from facespace.errors import InputError
from facespace.identify.gradients import Window
from facespace.identify.patches import Comparison, Patches

# Chosen on FEI and IMM.
SHARPNESS = 6.0  # a few patches that match very well count for more than many that match a little
ROUGH_ERROR = 9.0  # the winner's rough score may trail by so many spreads, over the root of the patches' number
LEAST_SPREAD = 0.025  # of people's rough scores, which a small gallery understates
FINALIST_PATCHES = 4000  # patches of finalists that are compared in full: 14 people's for a whole face


def soft_maximum(cosines: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """One score for each column of `(patches, N)`, where `shares` weigh the patches."""
    return np.log(shares @ np.exp(SHARPNESS * cosines) / shares.sum()).astype(float) / SHARPNESS


class Scorer:
    """Scores people on the pixels of one `window`. `owners` gives each picture's person, numbered from 0."""

    def __init__(self, patches: Patches, owners: np.ndarray, window: Window) -> None:
        if not window.shown.any() or not len((comparison := Comparison(patches, window)).shares):
            raise InputError("too little of the face is visible")
        self.window, self._comparison = window, comparison
        self._by_person = np.argsort(owners, kind="stable")
        self._counts = np.bincount(owners)

    def probe(self, picture: np.ndarray) -> np.ndarray:
        """An aligned picture, ready for `scores` and `best`."""
        return self._comparison.probe(self.window.cells(picture))

    def scores(self, probe: np.ndarray, people: np.ndarray | None = None) -> np.ndarray:
        """The similarity, up to 1, of everyone, or of `people` in rising order."""
        chosen = np.zeros(len(self._counts), bool)
        chosen[slice(None) if people is None else people] = True
        pictures = self._by_person[np.repeat(chosen, self._counts)]
        cosines = self._comparison.cosines(probe, pictures)
        return soft_maximum(_per_person(cosines, self._counts[chosen]), self._comparison.shares).clip(max=1)

    def finalists(self, probe: np.ndarray, among: np.ndarray | None = None) -> np.ndarray:
        """The few people, in rising order, who may have the best score; only those where `among` is true."""
        shares = self._comparison.rough_shares
        cosines = self._comparison.rough_cosines(probe)[:, self._by_person]
        rough = soft_maximum(_per_person(cosines, self._counts), shares)
        margin = ROUGH_ERROR * max(rough.std(), LEAST_SPREAD) / np.sqrt(len(shares))
        if among is not None:
            rough[~among] = -np.inf
        leaders = np.argsort(-rough, kind="stable")[: max(2, FINALIST_PATCHES // len(self._comparison.shares))]
        return np.sort(leaders[rough[leaders] >= rough.max() - margin])

    def best(self, probe: np.ndarray, among: np.ndarray | None = None) -> tuple[int, float]:
        """The best of the `finalists` and their score, far sooner than from everyone's `scores`."""
        people = self.finalists(probe, among)
        scores = self.scores(probe, people)
        return int(people[scores.argmax()]), float(scores.max())


def _per_person(cosines: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """Each patch may come from another of a person's photos. These are in runs, of `counts` columns."""
    if len(counts) == cosines.shape[1]:
        return cosines
    return np.maximum.reduceat(cosines, np.cumsum(counts) - counts, 1)
