"""Cutting a text file into cells: finding its separator, and refusing quotes that would swallow rows."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import groupby, islice

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import compute

from facespace.errors import InputError
from facespace.formats.layout import SAMPLE, Grid
from facespace.formats.numbers import is_number

SEPARATORS = {"tab": "\t", "semicolon": ";", "comma": ",", "bar": "|", "space": " "}
MAX_CELLS = 2**28


def cut(text: str, separator: str | None = None) -> Grid:
    """The cells of text whose lines end in `\\n`. `separator` is a character or its name; a space is any blanks."""
    lines = text.split("\n")
    if declared := re.fullmatch(r'"?sep=(.)"?', lines[0], re.IGNORECASE):  # Excel's way to name the separator
        separator, lines[0] = separator or declared[1], ""
    separator = _find_separator(lines[: 5 * SAMPLE]) if separator is None else _named(separator)
    if '"' in text or separator == " ":
        rows, starts, notes = _quoted_rows(lines, separator)
    else:  # each line is a row, and Arrow splits them several times sooner
        rows = compute.split_pattern(pa.array(lines, pa.large_string()), separator)
        starts, notes = np.arange(1, len(lines) + 1), []
    lengths = compute.list_value_length(rows).to_numpy().astype(int)
    return Grid(_padded(rows, lengths).set_axis(starts), pd.Series(lengths, starts), separator, notes)


def _quoted_rows(lines: Sequence[str], separator: str) -> tuple[pa.Array, np.ndarray, list[str]]:
    """Each row's cells, the line on which each starts, and a note if some take several lines."""
    rows, ends, reader = [], [0], _reader(lines, separator)
    try:
        for row in reader:
            rows.append(row)
            ends.append(reader.line_num)
    except csv.Error:  # the one that a lenient reader raises: a cell is over the module's size limit
        cause = f"an open quote, or a cell of over {csv.field_size_limit():,} characters"
        raise InputError(f"{_line(lines, ends[-1] + 1)} has {cause}") from None
    long_rows, notes = [(ends[row] + 1, ends[row + 1]) for row in np.flatnonzero(np.diff(ends) > 1)], []
    for first, last in long_rows:
        _check_quotes(lines, first, last, separator)
    if long_rows:
        first, last = long_rows[0]
        notes.append(f"Rows with a line break inside quotes: {len(long_rows):,}, the first on lines {first} to {last}.")
    return pa.array(rows, pa.large_list(pa.large_string())), np.add(ends[:-1], 1), notes


def _named(separator: str) -> str:
    character = (SEPARATORS | {"\\t": "\t"}).get(separator.lower(), separator)
    if len(character) != 1 or character in '"\r\n':
        raise InputError(f"the separator must be one character or one of {', '.join(SEPARATORS)}, not {separator!r}")
    return character


def _reader(lines: Sequence[str], separator: str, strict: bool = False) -> "csv.Reader":  # type: ignore[name-defined]
    ended: Iterator[str] = (f"{line}\n" for line in lines)
    if separator == " ":  # NumPy writes "# " before a header
        ended = (line.replace("\t", " ").strip().removeprefix("# ") + "\n" for line in lines)
    return csv.reader(ended, delimiter=separator, skipinitialspace=True, strict=strict)


def _line(lines: Sequence[str], number: int) -> str:
    return f"line {number} ({' '.join(lines[number - 1].split())[:40]!r})"


def _check_quotes(lines: Sequence[str], first: int, last: int, separator: str) -> None:
    """Refuse a row of several lines, unless its quotes are sound and its lines are not rows of their own."""
    own = lines[first - 1 : last]
    try:
        (row,) = _reader(own, separator, strict=True)
        swallows = separator != " " and all(line.count(separator) >= len(row) - 1 > 0 for line in own if line)
    except csv.Error:
        swallows = True
    if swallows:
        raise InputError(f"{_line(lines, first)} opens a quote that it does not close; close the quote or remove it")


def _padded(rows: pa.Array, lengths: np.ndarray) -> pd.DataFrame:
    """Rows of any lengths as columns of stripped text, with "" past a row's end."""
    if len(rows) * lengths.max() > MAX_CELLS:
        raise InputError(f"the table is over the limit of {MAX_CELLS:,} cells")
    cells = pa.concat_arrays([compute.utf8_trim_whitespace(rows.flatten()), pa.array([""], pa.large_string())])
    firsts, blank = np.cumsum(lengths) - lengths, len(cells) - 1
    columns = (cells.take(np.where(column < lengths, firsts + column, blank)) for column in range(lengths.max()))
    return pd.DataFrame({number: pd.array(column, "str") for number, column in enumerate(columns)}, range(len(rows)))


@dataclass(frozen=True)
class _Trial:
    """What one separator makes of the first lines. The last three fields describe the median line."""

    separator: str
    widths: list[int]
    numbers: float
    words: float
    digits: float  # characters in the cells that are numbers

    @classmethod
    def of(cls, lines: Sequence[str], separator: str) -> "_Trial":
        rows: list[list[str]] = []
        with suppress(csv.Error):  # a cell too long for this separator; the rows above it still count
            rows.extend(islice((row for row in _reader(lines, separator) if "".join(row).strip()), SAMPLE))
        if not any(len(row) > 1 for row in rows):
            return cls(separator, [1] * len(rows), 0, 0, 0)
        cells = pd.Series([row[:SAMPLE] for row in rows]).explode().astype("str").str.strip()
        numeric = is_number(cells)
        kinds = pd.DataFrame(
            {"numbers": numeric, "words": ~numeric & (cells != ""), "digits": numeric * cells.str.len()}
        )
        return cls(separator, [len(row) for row in rows], *kinds.groupby(level=0).sum().median())

    @property
    def alike(self) -> int:
        """How many lines have the most usual number of cells, from two up."""
        return max(Counter(width for width in self.widths if width > 1).values(), default=0)

    @property
    def exact(self) -> bool:
        """Whether all lines have equally many cells, from two up."""
        return 0 < self.alike == len(self.widths)

    @property
    def merit(self) -> tuple[float, ...]:
        """An exact cut beats any other. Short of that, cuts that lay numbers bare and that reach the header win."""
        runs = [len(list(run)) for is_cut, run in groupby(self.widths, lambda width: width > 1) if is_cut]
        return self.exact, self.numbers > 0, max(runs), self.alike, self.separator == "\t", self.digits


def _find_separator(lines: Sequence[str]) -> str:
    """The separator that cuts the first lines best, or a tab where they are a single column."""
    *marked, spaces = (_Trial.of(lines, separator) for separator in SEPARATORS.values())
    usable = [trial for trial in marked if sum(width > 1 for width in trial.widths) >= len(trial.widths) / 3 > 0]
    filled = pd.Series([line for line in lines if line.strip()], dtype="str")
    if len(filled) > 1 and not re.search(r"[\s,]", filled[0].strip()) and is_number(filled[1:]).all():
        return "\t"  # one heading above numbers such as 1,5 or 1 200
    if not usable:
        return " " if spaces.exact or (spaces.numbers and spaces.alike >= len(spaces.widths) / 2) else "\t"
    best, *others = sorted(usable, key=lambda trial: trial.merit, reverse=True)
    if spaces.alike > best.alike and spaces.numbers and not best.numbers:
        return " "  # the other mark stands in some of the cells
    if spaces.alike >= best.alike and spaces.words < best.words and spaces.words <= spaces.numbers:
        return " "  # the other mark is a decimal comma, or one of the blanks
    if others and others[0].merit == best.merit:
        both = f"{best.separator!r} or by {others[0].separator!r}"
        raise InputError(f"the cells may be separated by {both}; say which (--separator)")
    return best.separator
