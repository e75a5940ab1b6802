"""Identifying an object from some of its named features."""

import math
import re
import unicodedata
from collections.abc import Hashable, Mapping, Sequence
from decimal import Decimal
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from facespace.errors import InputError, check_choice
from facespace.formats import saved
from facespace.identify import FEATURE_KIND
from facespace.identify.ranking import ranked

if TYPE_CHECKING:
    import pandas as pd

Features = Mapping[str, Any]  # a value, or {value: weight}
Index = dict[str, dict[str, tuple[np.ndarray, np.ndarray]]]  # feature -> value -> (rows, weights)


@lru_cache(4096, typed=True)
def _key(value: Hashable) -> str:
    """4, 4.0 and " 4" are one category, and so are "Blue" and "blue"."""
    text = " ".join(unicodedata.normalize("NFKC", str(value)).split()).casefold()
    if re.fullmatch(r"[-+]?\d{1,20}([.,]\d{0,20})?(e[-+]?\d{1,2})?", text):
        return f"{Decimal(text.replace(',', '.')).normalize():f}"
    return text.rstrip(".") or text


def _weighted(features: Features) -> dict[tuple[str, str], float]:
    found = {}
    for feature, values in features.items():
        for value, weight in values.items() if isinstance(values, Mapping) else [(values, 1.0)]:
            if not isinstance(weight, int | float | np.number) or not 0 <= weight < math.inf:
                raise InputError(f"the weight of {feature}={value} must be a number from 0 up, not {weight!r}")
            if not isinstance(value, Hashable):
                raise InputError(f"{feature} must be one value, or a dict of values and weights, not {value!r}")
            if value is not None and value == value:  # None and NaN mean unknown
                found[_key(feature), _key(value)] = float(weight)
    return found


class FeatureGallery:
    """Objects by name, each with features whose values are categories of weight 1, or `{value: weight}`."""

    def __init__(self, objects: Mapping[str, Features]) -> None:
        lists: dict[str, dict[str, list[tuple[int, float]]]] = {}
        for row, features in enumerate(objects.values()):
            for (feature, value), weight in _weighted(features).items():
                lists.setdefault(feature, {}).setdefault(value, []).append((row, weight))
        index = {
            feature: {value: (np.array(p)[:, 0].astype(np.intp), np.array(p)[:, 1]) for value, p in values.items()}
            for feature, values in lists.items()
        }
        self._set(list(objects), index)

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
    def from_table(cls, table: "pd.DataFrame", label: str | None = None) -> "FeatureGallery":
        """One object a row, named by the column `label`, `name`, or else the first. `eye weight` weighs `eye`."""
        from facespace.formats.numbers import is_missing, numbers_in
        from facespace.formats.tables import as_table, find_column

        table = as_table(table if table.index.dtype.kind in "iu" else table.reset_index())
        usual = next((name for name in table.columns if _key(name) in ("name", "person", "label")), table.columns[0])
        names = table[label := find_column(table.columns, label or usual)].astype("str")
        for fault, rows in (("has no name", names.isna() | (names == "")), ("repeats a name", names.duplicated())):
            if rows.any():
                raise InputError(f"row {rows.argmax() + 1} {fault} in column {label!r}; --label picks another column")
        columns = {_key(name): name for name in table.columns if name != label}
        weighing = {key[:-7]: name for key, name in columns.items() if key[-7:] in (" weight", "_weight")}
        weighing = {feature: name for feature, name in weighing.items() if feature in columns}
        numbers, index = numbers_in(table[list(weighing.values())]), {}
        for feature, name in columns.items():
            if name in weighing.values():
                continue
            weights = numbers.get(weighing[feature]) if feature in weighing else np.ones(len(table))
            if weights is None or (weights < 0).any():
                raise InputError(f"column {weighing[feature]!r} must hold weights from 0 up")
            codes, spellings = table[name].factorize()
            known = np.flatnonzero(~is_missing(spellings.to_series()) | (spellings.astype("str").str.lower() == "none"))
            keys = {code: _key(spellings[code]) for code in known.tolist()}
            groups = (
                table[name].groupby(np.array([keys.get(code) for code in range(len(spellings) + 1)])[codes]).indices
            )
            index[feature] = {key: (rows, np.nan_to_num(weights[rows], nan=1)) for key, rows in groups.items()}
        if not index:
            raise InputError("the table needs a column of names and at least one of features")
        return cls({})._set(names.tolist(), index)

    def match(self, query: Features, top: int | None = None) -> Sequence[tuple[str, float]]:
        """(name, score) best first: the shared weight over the larger of the two total weights. Zeros are left out."""
        for feature in query:
            check_choice("feature", _key(feature), self._index)
        wanted, shared = _weighted(query), np.zeros(len(self.names))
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
