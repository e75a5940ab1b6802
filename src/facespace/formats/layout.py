"""From a grid of cells to a table. Every row that is not taken as data, but for a plain header, gets a note."""

import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from facespace.errors import InputError
from facespace.formats.headers import Top
from facespace.formats.numbers import is_number, numbers_in

SAMPLE = 200  # rows from which the separator and the header are judged
MOST_NOTES = 10  # rows passed over that are quoted one by one
SUMMARY = re.compile(r"((grand |sub-?)?totals?|sum|averages?|avg|mean|median|overall)[.:]?", re.IGNORECASE)
STATISTIC = re.compile(r"(min(imum)?|max(imum)?|count|n|sd|se|std|st(andar)?d?\.? ?dev(iation)?)[.:]?", re.IGNORECASE)
PERHAPS_TOTAL = re.compile(r"|all|totals?\b.*|.* total", re.IGNORECASE)
FOOTNOTE = re.compile(r"((data )?sources?|notes?) ?:|[*#] |```", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Grid:
    """A file's `cells`, with "" for empty, and how many each row had of its own. Both are indexed by line, from 1."""

    cells: pd.DataFrame
    lengths: pd.Series
    separator: str | None
    notes: list[str]


def distinct(names: Iterable[str]) -> list[str]:
    """Column names without blanks or repeats."""
    seen: Counter[str] = Counter()
    result = []
    for index, name in enumerate(names, 1):
        name = stem = " ".join(name.split()) or f"column {index}"
        while seen[name]:
            seen[stem] += 1
            name = f"{stem} ({seen[stem]})"
        seen[name] += 1
        result.append(name)
    return result


def tabulate(grid: Grid, header: int | None = None) -> pd.DataFrame:
    """The data under its column names. `header` is the header's line, False for none, or None to find it."""
    filled = (grid.cells != "").to_numpy(bool)
    if not filled.any():
        raise InputError("the table has no rows")
    margin = int(filled.any(0).argmax())
    cells = grid.cells.iloc[filled.any(1), margin:]
    lengths = grid.lengths[cells.index] - margin
    first = _position(cells.index, header) if header is not None and header is not False else 0
    sample = cells.iloc[first : first + SAMPLE]
    top = Top(
        sample.astype("str").to_numpy(object, na_value=""), sample.index.to_numpy(), lengths[sample.index].to_numpy()
    )
    start, has_header, notes = _start(top, header)

    passed = dict.fromkeys(cells.index[: first + start], "a line above the table")
    body = cells.iloc[first + start + has_header :]
    names = top.text[start].tolist() if has_header else [""] * cells.shape[1]
    if has_header:
        passed |= dict.fromkeys(_repeats(body, cells.iloc[first + start]), "a repeat of the header")
        if top.is_units(start + 1):
            passed[body.index[0]] = "a row of units"
    passed |= _summaries(body.drop(index=list(passed), errors="ignore"), lengths, grid.separator)
    body = body.drop(index=list(passed), errors="ignore")
    if body.empty:
        raise InputError("the table has no rows")

    used = (body != "").to_numpy(bool).any(0)
    width = int(top.lengths[start]) if has_header else int(lengths[body.index].mode().max())
    if has_header and _has_row_names(body, width):
        names, width = ["", *names[:-1]], width + 1
        notes.append("The header is one cell short, so the first column is taken as row names, as R writes them.")
    width_in_use = max(column for column, name in enumerate(names) if name or used[column]) + 1
    notes += _check_lengths(body, lengths[body.index], min(width, width_in_use), grid.separator)
    kept = used | np.array([bool(name) for name in names])
    table = body.iloc[:, kept].set_axis(distinct(np.array(names, object)[kept]), axis=1).reset_index(drop=True)
    table.attrs = {"notes": [*grid.notes, *notes, *_passed_over(cells, passed)], "separator": grid.separator}
    return table


def _position(lines: pd.Index, header: int) -> int:
    if header < 1:
        raise InputError(f"the header's line counts from 1, and is False for none; it cannot be {header}")
    if int(header) not in lines:
        raise InputError(f"line {header} cannot be the header: no row starts there")
    return int(lines.get_loc(int(header)))


def _start(top: Top, header: int | None) -> tuple[int, bool, list[str]]:
    """The table's first row in `top`, whether it is the header, and a note if that was a guess."""
    if header is not None:
        return (0, True, []) if header else (int(top.titles.argmin()), False, [])
    start, has_header, sure = top.find_header()
    line, text = top.lines[start], _joined(top.text[start])
    if not has_header:
        return start, False, [f"Found no header, so line {line} is data: {text!r}. If not, give --header {line}."]
    return start, True, [] if sure else [f"Took line {line} as the header: {text!r}. If not, give --header none."]


def _repeats(body: pd.DataFrame, header: pd.Series) -> pd.Index:
    alike = body[body.iloc[:, 0] == header.iloc[0]]
    if alike.empty or is_number(header[header != ""]).all():  # data may well equal a header of numbers
        return alike.index[:0]
    return alike.index[(alike == header).all(axis=1)]


def _summaries(body: pd.DataFrame, lengths: pd.Series, separator: str | None) -> dict[int, str]:
    """A table's totals, and the footnotes that end it, by line."""
    found: dict[int, str] = {}
    pending: dict[int, str] = {}  # Max is a statistic below a total, and elsewhere a person
    for row in range(len(body) - 1, 0, -1):
        line, cells = body.index[row], [str(cell) for cell in body.iloc[row]]
        numeric = is_number(pd.Series(cells))
        label = next((cell for cell, number in zip(cells, numeric, strict=True) if cell and not number), "")
        alone = len(cells) > 1 and not any(cells[1:]) and not numeric[0]
        set_apart = lengths[line] == 1 < lengths.median() or line - body.index[row - 1] > 1
        if FOOTNOTE.match(cells[0]) or (alone and (set_apart or ":" in label or label.count(" ") > 2)):
            found[line] = "a line below the table"
        elif SUMMARY.fullmatch(label) and _holds_names(body.iloc[: row + 1, cells.index(label)], cells.index(label)):
            found |= pending | {line: "a summary row"}
        elif STATISTIC.fullmatch(label):
            pending[line] = "a summary row"
        elif PERHAPS_TOTAL.fullmatch(cells[0]) and _adds_up(body.iloc[: row + 1], separator):
            found |= pending | {line: "a summary row"}
        else:
            break
    data = body.drop(index=list(found))
    if len(data) and SUMMARY.fullmatch(str(data.iloc[0, 0])) and _adds_up(data[::-1], separator):
        found[data.index[0]] = "a summary row"
    subtotals = body.iloc[:, 0].astype("str").str.fullmatch("sub-?total:?", case=False).to_numpy(bool)
    return dict.fromkeys(body.index[subtotals], "a summary row") | found


def _holds_names(cells: pd.Series, place: int) -> bool:
    """Whether a column's last cell names its row. In Good, Average, Poor, Average it is a category."""
    return cells.is_unique if place else not (cells.iloc[:-1] == cells.iloc[-1]).any()


def _adds_up(rows: pd.DataFrame, separator: str | None) -> bool:
    """Whether each number in the last row is the sum of those above it."""
    rows.attrs["separator"] = separator
    with suppress(InputError):  # whoever needs that column reports it
        columns = [values for values in numbers_in(rows).values() if np.isfinite(values[-1])]
        return len(rows) > 2 and bool(columns) and all(np.isclose(np.nansum(v[:-1]), v[-1], 1e-3) for v in columns)
    return False


def _has_row_names(body: pd.DataFrame, width: int) -> bool:
    """Whether the rows have one cell more than a header of this `width`, and start with distinct names."""
    if body.shape[1] <= width or not body.iloc[:, 0].is_unique:
        return False
    filled = (body.iloc[:, width:] != "").to_numpy(bool)
    return bool(filled[:, 0].mean() > 0.5 and not filled[:, 1:].any())


def _check_lengths(body: pd.DataFrame, lengths: pd.Series, width: int, separator: str | None) -> list[str]:
    """Refuse rows whose cells may stand in the wrong columns, and note those that only end early."""
    wrong = (body.iloc[:, width:] != "").to_numpy(bool).any(1)
    short = (lengths < width).to_numpy()
    if separator == " ":  # blanks cannot show which cell is empty
        wrong = wrong | short
    if wrong.any():
        line = body.index[wrong.argmax()]
        where = f"line {line} has {lengths[line]} cells where the table has {width}: {_joined(body.loc[line])!r}"
        raise InputError(f"{where}; correct it, or say how the table is laid out (--separator, --header)")
    if short.any():
        return [
            f"Rows that end early, read with empty cells: {short.sum():,}, the first on line {lengths.index[short][0]}."
        ]
    return []


def _passed_over(cells: pd.DataFrame, passed: dict[int, str]) -> list[str]:
    lines = sorted(passed)
    notes = [f"Passed over {passed[line]}: {_joined(cells.loc[line])!r}." for line in lines[:MOST_NOTES]]
    if rest := lines[MOST_NOTES:]:
        notes.append(f"Passed over {len(rest):,} more such lines, from line {rest[0]} to line {rest[-1]}.")
    return notes


def _joined(row: Iterable[Any]) -> str:
    return " ".join(str(cell) for cell in row if cell != "")[:80]
