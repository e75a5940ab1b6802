"""A table's rows as they will be shown: values, labels, colours, the legend and the notes."""

import colorsys
import math
from dataclasses import dataclass

import numpy as np
import pandas as pd

from facespace.chernoff.columns import Columns
from facespace.chernoff.legend import TOGETHER, LegendEntry, column_entries, component_entries
from facespace.chernoff.mappings import LIMIT, FaceMapping
from facespace.chernoff.sheet import Sheet
from facespace.chernoff.strokes import PALETTE
from facespace.errors import InputError

MAX_GROUPS = 60
MAX_LEGEND = 64  # columns in a picture's legend


@dataclass(frozen=True, eq=False)
class Drawing:
    """`values` are the table's numbers, and `inputs` what the mapping takes. `groups` index into `group_colours`."""

    columns: Columns
    mapping: FaceMapping
    values: np.ndarray
    inputs: np.ndarray
    labels: list[str]
    groups: np.ndarray
    group_colours: dict[str, str]
    title: str
    notes: list[str]

    @classmethod
    def of(
        cls,
        columns: Columns,
        mapping: FaceMapping,
        table: pd.DataFrame,
        values: np.ndarray,
        label: str | None,
        group: str | None,
        title: str,
    ) -> "Drawing":
        """Rows without a label column are titled by the table's index, or numbered from 1."""
        inputs, notes = columns.inputs(values, mapping.kind == "raw"), [*table.attrs.get("notes", []), *columns.notes]
        names = {name.casefold(): name for name in table.columns}
        label_cells, group_cells = (
            _text(table[names[c.casefold()]]) if c and c.casefold() in names else None for c in (label, group)
        )
        index = table.index + 1 if table.index.equals(pd.RangeIndex(len(table))) else table.index
        groups, kinds = pd.factorize(pd.Series(group_cells or [""] * len(table)).replace("", "(none)"), sort=True)
        if len(kinds) > MAX_GROUPS:
            raise InputError(f"column {group!r} has {len(kinds)} groups, over the limit of {MAX_GROUPS} colours")
        colours = dict(zip(kinds if group_cells else [""], _colours(len(kinds)), strict=True))
        if gaps := int(np.isnan(values).any(1).sum()):
            notes.append(f"Rows with missing values: {gaps}. They are marked, and drawn with the column's mean.")
        if mapping.kind in ("calibrated", "clipped") and (far := int((np.abs(inputs) > LIMIT).sum())):
            notes.append(f"Values beyond {LIMIT:g} standard deviations, drawn nearer than they are: {far}.")
        return cls(
            columns, mapping, values, inputs, label_cells or list(map(str, index)), groups, colours, title, notes
        )

    def points(self, rows: slice = slice(None)) -> np.ndarray:
        """The faces `(M, 194, 2)`."""
        return self.mapping.points(self.inputs[rows])

    def column_entries(self) -> list[LegendEntry]:
        """The legend of the table's columns."""
        return column_entries(self.columns, self.mapping, self.values)

    def component_entries(self) -> list[LegendEntry]:
        """The legend of the principal components, which only a wide table has."""
        return component_entries(self.columns, self.mapping, self.inputs)

    def sheet(
        self, across: int | None = None, legend: bool = True, notes: bool = True, rows: slice = slice(None)
    ) -> Sheet:
        """A page of `rows`."""
        if across is not None and across < 2 and legend:
            raise InputError(f"a sheet with a legend needs at least 2 faces across, not {across}")
        points, palette = self.points(rows), list(self.group_colours.values())
        across = across or max(2 * math.ceil(0.62 * math.sqrt(len(points))), 6 if legend or notes else 2)
        sheet = Sheet(across, self.mapping.style)
        sheet.add_lines([self.title] * bool(self.title))
        missing = np.isnan(self.values[rows]).sum(1).tolist()
        sheet.add_faces(points, self.labels[rows], [palette[group] for group in self.groups[rows]], missing)
        sheet.add_key({name: colour for name, colour in self.group_colours.items() if name})
        sheet.add_lines(self.notes * notes)
        if legend:
            self._add_legend(sheet)
        return sheet

    def _add_legend(self, sheet: Sheet) -> None:
        entries = self.column_entries()
        if self.columns.reduced:
            sheet.add_lines(["", "Each component: the feature that it moves, and the columns that weigh most in it."])
            sheet.add_legend(self.component_entries(), self.mapping.points)
            sheet.add_lines([TOGETHER])
        sheet.add_legend(entries[:MAX_LEGEND], self.mapping.points)
        if len(entries) > MAX_LEGEND:
            sheet.add_lines([f"These are the first {MAX_LEGEND} of {len(entries)} columns; the HTML gallery has all."])


def _text(cells: pd.Series) -> list[str]:
    return cells.astype(object).where(cells.notna(), "").map(str).tolist()


def _colours(count: int) -> list[str]:
    if count <= len(PALETTE):
        return list(PALETTE[:count])
    shades = (colorsys.hls_to_rgb(index / count, 0.32 + 0.16 * (index % 2), 0.7) for index in range(count))
    return [f"#{bytes(round(255 * level) for level in shade).hex()}" for shade in shades]
