"""Scores as a ranked list."""

from collections.abc import Sequence
from typing import Any

import numpy as np

EAGER = 10_000  # up to this many results are a plain list


def ranked(names: Sequence[str], scores: np.ndarray, top: int | None = None) -> Sequence[tuple[str, float]]:
    """(name, score) for the scores above zero, best first and ties in their own order."""
    ranking = Ranking(names, scores)
    return ranking[:top] if top is not None or len(ranking) <= EAGER else ranking


class Ranking(Sequence[tuple[str, float]]):
    """Reads like a list, but sorts only as far as it is read: a million tuples take far longer than their query."""

    def __init__(self, names: Sequence[str], scores: np.ndarray) -> None:
        self._names, self._scores, self._length = names, scores, int(np.count_nonzero(scores > 0))
        self._order = np.empty(0, np.intp)

    def __len__(self) -> int:
        return self._length

    def __getitem__(self, index: Any) -> Any:
        places = range(self._length)[index]
        if isinstance(places, int):
            return self[places : places + 1][0]
        if places and (needed := max(places[0], places[-1]) + 1) > len(self._order):
            needed = min(max(4 * needed, 100), self._length)
            # Any sample's n-th best is a floor for the n-th best of all, and a sample is quick to sort.
            sample = self._scores[:: max(1, len(self._scores) // (200 * needed))]
            rows = np.flatnonzero(self._scores >= np.sort(sample)[-needed])
            self._order = rows[np.argsort(-self._scores[rows], kind="stable")]
        return [(self._names[row], float(self._scores[row])) for row in self._order[list(places)].tolist()]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and len(self) == len(other) and self[:] == list(other)

    def __repr__(self) -> str:
        return f"{str(self[:5])[:-1]}, ... {len(self) - 5:,} more]"
