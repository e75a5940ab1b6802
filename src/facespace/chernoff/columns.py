"""From a table's columns to at most 16 standardised values a row."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from facespace.chernoff.scales import Scales
from facespace.errors import InputError
from facespace.formats.identifiers import identifiers, left_out_notes
from facespace.formats.numbers import numbers_in
from facespace.formats.tables import find_column
from facespace.geometry.pca import PCA

STRONGEST_COMPONENT = 1.5  # times as strong as a column; a stronger one would often run into the limit of 3


@dataclass(frozen=True, eq=False)
class Columns:
    """The `names` that are drawn, with their `scales`, and the `mix` that gives each value.

    Without a reduction the mix is diagonal and holds the weights; with one, its rows are principal components.
    """

    names: list[str]
    scales: Scales
    mix: np.ndarray
    notes: list[str]

    @classmethod
    def fit(
        cls, table: pd.DataFrame, skip: Sequence[str], weights: Mapping[str, float], limit: int, decimal: str | None
    ) -> "Columns":
        """Choose the columns outside `skip`, noting each that is left out and why."""
        numbers, weight, notes = _chosen(table, skip, weights, decimal)
        values = np.column_stack(list(numbers.values()))
        scales, mix = Scales.fit(values), np.diag([weight[name] for name in numbers])
        notes += scales.notes(list(numbers))
        if len(numbers) > limit:
            pca = PCA.fit(scales.scores(values) * mix.diagonal(), limit)
            spread = max(pca.variances.mean() ** 0.5, pca.variances[0] ** 0.5 / STRONGEST_COMPONENT)
            mix = pca.components * mix.diagonal() / spread  # one factor for all keeps the rows' distances
            kept = f"{len(mix)} principal components, which keep {pca.variances.sum() / pca.total:.1%} of the variance"
            notes.append(f"{len(numbers)} columns are reduced to {kept}.")
        return cls(list(numbers), scales, mix, notes)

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

    def amounts(self, values: np.ndarray, raw: bool) -> np.ndarray:
        """What `read` gave, standardised unless it is wanted `raw`. A missing value counts as its column's middle."""
        if raw and not self.reduced:
            return np.where(np.isnan(values), self.scales.values(np.zeros(len(self.names))), values)
        return self.scales.scores(values)

    def inputs(self, values: np.ndarray, raw: bool) -> np.ndarray:
        """What a mapping takes, `(rows, drawn)`."""
        return self.amounts(values, raw) @ self.mix.T


def _chosen(
    table: pd.DataFrame, skip: Sequence[str], weights: Mapping[str, float], decimal: str | None
) -> tuple[dict[str, np.ndarray], dict[str, float], list[str]]:
    """The columns to draw, each one's weight, and notes on the rest. An index or ID is drawn only if given a weight."""
    names = [name for name in table.columns if name not in skip]
    asked = {find_column(names, name): weight for name, weight in weights.items()}
    if not all(0 <= weight <= 10 for weight in asked.values()):
        raise InputError(f"weights must be from 0 to 10, not {dict(weights)}")
    reasons = {name: kind for name, kind in identifiers(table).items() if name in names and name not in asked}
    reasons |= {name: "of weight 0" for name, weight in asked.items() if not weight}
    wanted = [name for name in names if name not in reasons]
    numbers = numbers_in(table[wanted], decimal)
    for name in wanted:
        if name not in numbers:
            if name in asked:
                raise InputError(f"column {name!r} is text, so it cannot have a weight")
            reasons[name] = "text"
        elif np.isnan(numbers[name]).all():
            reasons[name] = "empty"
        elif np.nanmin(numbers[name]) == np.nanmax(numbers[name]):
            reasons[name] = "constant"
    drawn = {name: numbers[name] for name in wanted if name not in reasons}
    notes = left_out_notes(reasons)
    if not drawn:
        raise InputError(" ".join(["no column holds numbers that vary.", *table.attrs.get("notes", []), *notes]))
    return drawn, {name: asked.get(name, 1.0) for name in drawn}, notes
