"""From a table's columns to at most 16 standardised values a row."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from facespace.errors import InputError
from facespace.formats.numbers import numbers_in
from facespace.formats.tables import find_column
from facespace.geometry.pca import PCA


@dataclass(frozen=True, eq=False)
class Columns:
    """The `names` that are drawn, with their means and standard deviations, and the `mix` that gives each value.

    Without a reduction the mix is diagonal and holds the weights; with one, its rows are principal components.
    """

    names: list[str]
    centre: np.ndarray
    scale: np.ndarray
    extent: np.ndarray  # the lowest and the highest values
    mix: np.ndarray
    notes: list[str]

    @classmethod
    def fit(
        cls, table: pd.DataFrame, skip: Sequence[str], weights: Mapping[str, float], limit: int, decimal: str | None
    ) -> "Columns":
        """Choose the columns outside `skip`, noting each that is left out and why."""
        rest = table.drop(columns=list(skip))
        numbers, left_out = numbers_in(rest, decimal), dict[str, list[str]]()
        weight = dict.fromkeys(rest.columns, 1.0) | {find_column(numbers, name): w for name, w in weights.items()}
        if not all(0 <= value <= 10 for value in weight.values()):
            raise InputError(f"weights must be from 0 to 10, not {dict(weights)}")
        for name in rest.columns:
            known = numbers[name][np.isfinite(numbers[name])] if name in numbers else None
            faults = {"text": known is None, "of weight 0": not weight[name]}
            if known is not None:
                faults |= {"empty": not len(known), "constant": len(known) > 0 and not np.ptp(known)}
                faults |= {"a row counter": _is_counter(name, numbers[name])}
            if fault := next((fault for fault, found in faults.items() if found), None):
                left_out.setdefault(fault, []).append(name)
                numbers.pop(name, None)
        notes = [f"Left out, as {fault}: {', '.join(names)}." for fault, names in left_out.items()]
        if not numbers:
            raise InputError(" ".join(["no column holds numbers that vary.", *notes]))
        values = np.column_stack(list(numbers.values()))
        centre, scale, mix = np.nanmean(values, 0), np.nanstd(values, 0), np.diag([weight[name] for name in numbers])
        if len(numbers) > limit:
            pca = PCA.fit(np.nan_to_num((values - centre) / scale) @ mix, limit)
            # One factor for all keeps the rows' distances; the first component may be half as strong again as a column.
            mix = pca.components @ mix / max(pca.variances.mean() ** 0.5, pca.variances[0] ** 0.5 / 1.5)
            kept = f"{len(mix)} principal components, which keep {pca.variances.sum() / pca.total:.1%} of the variance"
            notes.append(f"{len(numbers)} columns are reduced to {kept}.")
        return cls(list(numbers), centre, scale, np.array([np.nanmin(values, 0), np.nanmax(values, 0)]), mix, notes)

    @property
    def reduced(self) -> bool:
        """Whether the values are principal components."""
        return len(self.mix) < len(self.names)

    @property
    def drawn(self) -> list[str]:
        """The name of each value."""
        return [f"PC{number + 1}" for number in range(len(self.mix))] if self.reduced else self.names

    def read(self, table: pd.DataFrame, decimal: str | None) -> np.ndarray:
        """These columns of a table as floats `(rows, names)`, with NaN for missing."""
        known = {name.casefold() for name in table.columns}
        if absent := [name for name in self.names if name.casefold() not in known]:
            raise InputError(f"the table lacks columns that the mapping was fitted on: {', '.join(absent)}")
        names = [find_column(table.columns, name) for name in self.names]
        numbers = numbers_in(table[names], decimal)
        if texts := [name for name in names if name not in numbers]:
            raise InputError(f"these columns must hold numbers: {', '.join(texts)}")
        return np.column_stack([numbers[name] for name in names])

    def standardise(self, values: np.ndarray) -> np.ndarray:
        """What `read` gave, as `(rows, drawn)`. A missing value counts as its column's mean."""
        return np.nan_to_num((values - self.centre) / self.scale) @ self.mix.T


def _is_counter(name: str, values: np.ndarray) -> bool:
    """A first column that pandas or R wrote, or an `id`, which numbers the rows."""
    named = name.casefold() in ("column 1", "unnamed: 0", "id", "index")
    return named and len(values) > 3 and values[0] in (0, 1) and bool((np.diff(values) == 1).all())
