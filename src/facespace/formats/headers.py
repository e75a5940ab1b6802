"""Which of a table's first rows is its header, judged by how the row differs from the columns below it."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from facespace.formats.identifiers import NAME_HEADINGS
from facespace.formats.numbers import is_missing, is_number

YEARS = (1800, 2100)
LONG_SERIES = 5  # so many evenly spaced numbers in a row are no coincidence


@dataclass(frozen=True, eq=False)
class Top:
    """The first filled rows: their `text` `(rows, columns)`, `lines` in the file, and `lengths` in cells."""

    text: np.ndarray
    lines: np.ndarray
    lengths: np.ndarray

    @cached_property
    def filled(self) -> np.ndarray:
        """Which cells are not empty."""
        return self.text != ""

    @cached_property
    def numbers(self) -> np.ndarray:
        """Which cells are numbers."""
        return is_number(pd.Series(self.text.ravel())).reshape(self.text.shape)

    @cached_property
    def words(self) -> np.ndarray:
        """Which cells are neither numbers nor missing."""
        return ~self.numbers & ~is_missing(pd.Series(self.text.ravel())).reshape(self.text.shape)

    @cached_property
    def titles(self) -> np.ndarray:
        """Which rows have only their first cell, in a table of several columns."""
        others = self.filled[:, 1:].any(1)
        return ~others & others.any() & ~self.numbers[:, 0]

    @cached_property
    def numeric(self) -> np.ndarray:
        """Which columns hold mostly numbers."""
        numbers, words = self.numbers[~self.titles].sum(0), self.words[~self.titles].sum(0)
        return (numbers > 0) & (numbers >= words - 2)  # a header and a row of units may outnumber a short column

    def find_header(self) -> tuple[int, bool, bool]:
        """The table's first row, whether that is a header, and whether the cells leave no doubt of it."""
        widths = self.filled.sum(1)
        usual_width = np.median(widths[~self.titles])
        if (row := self._named_row(widths >= usual_width)) is not None:
            return row, True, not self.numbers[row].any()
        has_numbers = self.numbers[:, self.numeric].sum(1) > 0
        row = int(np.argmax(~self.titles & (has_numbers | (widths > usual_width / 2))))
        telling = self.text[row, :1] if has_numbers[row] else self.text[row]  # further on, `person` may be a class
        if any(cell.casefold() in NAME_HEADINGS for cell in telling):
            return row, True, not has_numbers[row]
        return row, self._numbers_are_headings(row) if has_numbers[row] else not self._recurs(row), False

    def _named_row(self, full: np.ndarray) -> int | None:
        """The row above the data that has most words over columns of numbers, if any has one."""
        apart = np.array([cell.startswith("# ") for cell in self.text[:, 0]])
        gaps = np.diff(self.lines[:3]) > 1
        apart[0] |= gaps.tolist() == [True, False]
        words = self.words & self.numeric
        data = full & ~apart & ~words.any(1) & self.numbers.any(1)
        above = range(np.argmax(data) if data.any() else len(data))
        usual_length, used = np.median(self.lengths), self.filled[len(above) :].any(0)

        def merit(row: int) -> tuple[int, ...]:
            names = {cell for cell in self.text[row, words[row]] if not is_bracketed(cell)}
            return len(names), not apart[row], self.lengths[row] <= usual_length, (self.filled[row] & used)[1:].sum()

        wordy = words.sum(1) > self.numbers.sum(1)
        wordy[np.argmin(self.titles | apart)] = True  # lower down, a word among numbers is a slip
        possible = words.any(1) & wordy & ~self.titles
        return max((row for row in above if possible[row]), key=merit, default=None)

    def _numbers_are_headings(self, row: int) -> bool:
        """Whether a row's numbers name the columns, as years, doses or pandas' 0, 1, 2 do."""
        columns = self.numbers[row] & self.numeric
        block = self.text[row:, columns]
        values = pd.to_numeric(pd.Series(block.ravel()).str.replace(",", "."), errors="coerce").to_numpy(float)
        own, below = values[: columns.sum()], values[columns.sum() :]
        if len(set(own)) < len(own) or not len(below):
            return False
        first_column = self.text[row + 1 :, 0]
        counted = first_column.tolist() == [str(number) for number in range(len(first_column))]
        if not self.filled[row, 0] and (counted or self.words[row + 1 :, 0].all()):
            return True  # the empty corner above the rows' names
        are_years = (values >= YEARS[0]) & (values <= YEARS[1]) & (values % 1 == 0)
        steps = np.diff(own)
        if len(own) > 1 and are_years[: len(own)].all() and are_years[len(own) :].mean() < 0.5:
            return True
        is_series = len(own) > 1 and (steps == steps[0]).all() and (own % 1 == 0).all()
        above_fractions = (len(own) > 2 or own[0] == 0) and (below % 1 > 0).mean() > 0.5
        return bool(is_series and (len(own) >= LONG_SERIES or above_fractions))

    def _recurs(self, row: int) -> bool:
        """Whether one of a row's words comes again in its column, as a category does and a heading does not."""
        same = self.text[row + 1 :] == self.text[row]
        return bool((same[~same.all(1)] & self.words[row]).any())

    def is_units(self, row: int) -> bool:
        """Whether a row has no name and no numbers, but only such cells as `kg`, `(USD)` and `-`."""
        if row >= len(self.text) - 1:
            return False
        cells, words = self.text[row], self.words[row]
        bracketed = np.array([is_bracketed(cell) or cell.casefold() in ("unit", "units") for cell in cells])
        if self.numbers[row].any() or (words & ~bracketed & ~self.numeric).any():
            return False
        if any(re.match(r"[<>~\d]", cell) for cell in cells):  # a bound or a slip, not a unit
            return False
        return bool(words.any() or (self.numeric.any() and not self.filled[row, ~self.numeric].all()))


def is_bracketed(cell: str) -> bool:
    """Whether a cell is like `(kg)` or `[m/s]`."""
    return bool(re.fullmatch(r"\(.*\)|\[.*\]", cell))
