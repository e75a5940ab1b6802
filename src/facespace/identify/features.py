"""Identifying an object from some of its named features."""

import math
from collections.abc import Hashable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from facespace.errors import InputError, check_choice
from facespace.formats import saved
from facespace.identify import FEATURE_KIND
from facespace.identify.categories import Index, key_of, known_key
from facespace.identify.ranking import ranked

if TYPE_CHECKING:
    import pandas as pd

Features = Mapping[str, Any]  # a value, or {value: weight}


def _weighted(features: Features) -> Iterator[tuple[str, Hashable, float]]:
    """(feature, value, weight) for each value that is known."""
    for feature, values in features.items():
        for value, weight in values.items() if isinstance(values, Mapping) else [(values, 1.0)]:
            if not isinstance(weight, int | float | np.number) or not 0 <= weight < math.inf:
                raise InputError(f"the weight of {feature}={value} must be a number from 0 up, not {weight!r}")
            if not isinstance(value, Hashable):
                raise InputError(f"{feature} must be one value, or a dict of values and weights, not {value!r}")
            if value is not None and value == value:  # None and NaN mean unknown
                yield key_of(feature), value, float(weight)


class FeatureGallery:
    """Objects by name, each with features whose values are categories of weight 1, or `{value: weight}`."""

    def __init__(self, objects: Mapping[str, Features]) -> None:
        lists: dict[str, dict[str, list[tuple[int, float]]]] = {}
        for row, features in enumerate(objects.values()):
            own = {(feature, key_of(value)): weight for feature, value, weight in _weighted(features)}
            for (feature, value), weight in own.items():
                lists.setdefault(feature, {}).setdefault(value, []).append((row, weight))
        index = {
            feature: {value: (np.array(p)[:, 0].astype(np.intp), np.array(p)[:, 1]) for value, p in values.items()}
            for feature, values in lists.items()
        }
        self._set(list(objects), index)
        self.notes: list[str] = []

    def _set(self, names: list[str], index: Index) -> "FeatureGallery":
        self.names, self._index, self._totals = names, index, np.zeros(len(names))
        for values in index.values():
            for rows, weights in values.values():
                self._totals[rows] += weights
        return self

    @property
    def features(self) -> list[str]:
        """The features that the gallery knows."""
        return list(self._index)

    @classmethod
    def from_table(
        cls, table: "pd.DataFrame", label: str | None = None, *, keep: Sequence[str] = (), decimal: str | None = None
    ) -> "FeatureGallery":
        """One object a row, named by the column `label`, `name`, or else the first. `eye weight` weighs `eye`.

        Index and ID columns are left out, but for those in `keep`. The gallery's `notes` say what was not used.
        """
        from facespace.identify.tabular import index_table

        names, index, notes = index_table(table, label, keep, decimal)
        gallery = cls({})._set(names, index)
        gallery.notes = notes
        return gallery

    def _wanted(self, query: Features) -> dict[tuple[str, str], float]:
        for feature in query:
            check_choice("feature", key_of(feature), self._index)
        return {(name, known_key(value, self._index[name])): weight for name, value, weight in _weighted(query)}

    def unheld(self, query: Features) -> list[tuple[str, str]]:
        """The (feature, value) pairs of a query that no object has."""
        return [(feature, value) for feature, value in self._wanted(query) if value not in self._index[feature]]

    def match(self, query: Features, top: int | None = None) -> Sequence[tuple[str, float]]:
        """(name, score) best first: the shared weight over the larger of the two total weights. Zeros are left out."""
        wanted, shared = self._wanted(query), np.zeros(len(self.names))
        for (feature, value), weight in wanted.items():
            if value in self._index[feature]:
                rows, weights = self._index[feature][value]
                np.add.at(shared, rows, np.minimum(weights, weight))
        shared /= np.maximum(self._totals, sum(wanted.values()) or 1)
        return ranked(self.names, shared.round(12, shared), top)  # rounding makes equal sums tie

    def to_arrays(self) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
        """A header and arrays, for saving."""
        entries = [entry for values in self._index.values() for entry in values.values()] or [(np.empty(0, int),) * 2]
        counts = {name: {v: len(rows) for v, (rows, _) in values.items()} for name, values in self._index.items()}
        rows, weights = map(np.concatenate, zip(*entries, strict=True))
        return {"names": self.names, "counts": counts}, {"rows": rows.astype(np.int32), "weights": weights}

    @classmethod
    def from_arrays(cls, header: dict[str, Any], arrays: dict[str, np.ndarray]) -> "FeatureGallery":
        """Undo `to_arrays`."""
        index: Index = {feature: {} for feature in header["counts"]}
        end = 0
        for feature, counts in header["counts"].items():
            for value, count in counts.items():
                span = slice(end, end := end + count)
                index[feature][value] = arrays["rows"][span].astype(np.intp), arrays["weights"][span]
        return cls({})._set(header["names"], index)

    def save(self, path: str | Path) -> None:
        """Write an `.npz`."""
        header, arrays = self.to_arrays()
        saved.save(path, FEATURE_KIND, header, **arrays)

    @classmethod
    def load(cls, path: str | Path) -> "FeatureGallery":
        """Read what `save` wrote."""
        return cls.from_arrays(*saved.load(path, FEATURE_KIND))
