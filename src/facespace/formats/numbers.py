"""The numbers in a table's cells, however they are spelt. What could mean two things is an error."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from facespace.errors import InputError, check_choice

MISSING = {"", "na", "n/a", "n.a.", "nan", "null", "none", "nil", "-", "--", "\u2013", "\u2014", "?", ".", "<na>"}
MISSING |= {"#n/a", "#na", "#div/0!", "#value!", "#num!", "#ref!", "missing", "\\n"}
YES_NO = dict.fromkeys(("yes", "y", "true", "t"), 1.0) | dict.fromkeys(("no", "n", "false", "f"), 0.0)
MARKS = ".,"
MOST_STRAYS = 0.25  # a column with a larger share of words is text; with a smaller one, it has slips to correct


def _pattern(decimal: str) -> str:
    point, group = (r"\.", ",") if decimal == "." else (",", r"\.")
    whole = rf"(?:[0-9]+|[1-9][0-9]{{0,2}}(?:{group}[0-9]{{2,3}})*{group}[0-9]{{3}})"
    return rf"[-+]?(?:{whole}(?:{point}[0-9]*)?|{point}[0-9]+)(?:e[-+]?[0-9]+)?"


def is_missing(cells: pd.Series) -> np.ndarray:
    """Which cells are empty or say so."""
    return (cells.isna() | cells.astype("str").str.strip().str.lower().isin(MISSING)).to_numpy()


def is_number(cells: pd.Series) -> np.ndarray:
    """Which cells are numbers, under either decimal mark."""
    return _tidy(cells).str.fullmatch(f"(?:{_pattern('.')}|{_pattern(',')})").to_numpy(bool)


def numbers_in(table: pd.DataFrame, decimal: str | None = None) -> dict[str, np.ndarray]:
    """The columns that hold numbers or yes and no, as floats with NaN for missing. Columns of text are absent.

    The decimal mark is `decimal`, or else what the column's own numbers show, or else what the table's show.
    A few words among numbers are an error, so pass only the columns that are needed.
    """
    check_choice("decimal mark", decimal or ".", MARKS)
    found: dict[str, np.ndarray] = {}
    spelt: dict[str, pd.Series] = {}
    for name, cells in table.reset_index(drop=True).items():
        if pd.api.types.is_numeric_dtype(cells):
            found[name] = cells.to_numpy(float, na_value=np.nan)
            continue
        cells = cells[~is_missing(cells)]
        values, typed = np.full(len(table), np.nan), cells
        if cells.dtype == object:  # a workbook's column may mix true numbers with typed ones
            stored = np.array([isinstance(cell, int | float | np.number) for cell in cells], bool)
            values[cells.index[stored]], typed = cells[stored], cells[~stored]
        words = typed[~is_number(typed)]
        if words.empty:
            spelt[name] = typed
        elif (answers := typed.astype("str").str.strip().str.lower().map(YES_NO)).notna().all():
            values[typed.index] = answers
        elif len(words) <= MOST_STRAYS * len(cells):
            where = f"column {name!r} holds numbers, but row {words.index[0] + 1} has {str(words.iloc[0])!r}"
            raise InputError(f"{where}; correct it, or empty the cell to mark it as missing")
        else:
            continue
        found[name] = values
    for name, text in plain_numbers(spelt, decimal, table.attrs.get("separator")).items():
        found[name][text.index] = text.astype("float64[pyarrow]").to_numpy(float)
    for name, values in found.items():
        if np.isinf(values).any():
            raise InputError(f"column {name!r} is infinite in row {np.isinf(values).argmax() + 1}")
    return found


def plain_numbers(
    columns: Mapping[str, pd.Series], decimal: str | None = None, separator: str | None = None
) -> dict[str, pd.Series]:
    """Cells that pass `is_number`, indexed by their rows from 0, spelt as Python spells numbers."""
    check_choice("decimal mark", decimal or ".", MARKS)
    tidied = {name: _tidy(cells) for name, cells in columns.items()}
    possible = {name: _marks(name, text, decimal or MARKS) for name, text in tidied.items()}
    shown = {marks for marks in possible.values() if len(marks) == 1}
    return {
        name: _plain(text, possible[name] if len(possible[name]) == 1 else _settle(name, text, shown, separator))
        for name, text in tidied.items()
    }


def readings(cell: str) -> list[str]:
    """The numbers that one cell could be, as Python spells them: two for `1,234`, none for a word."""
    text = _tidy(pd.Series([cell]))
    return [_plain(text, mark).iloc[0] for mark in MARKS if text.str.fullmatch(_pattern(mark)).all()]


def _tidy(cells: pd.Series) -> pd.Series:
    """Text without currency signs, per cent signs, or spaces and apostrophes between thousands."""
    text = cells.astype("str")
    if text.str.contains(r"[^0-9.,e+-]").any():
        text = text.str.normalize("NFKC").str.strip().str.lower().str.replace("\u2212", "-")
        text = text.str.replace('\\s*[%$€£¥]\\s*|^\'|^="|"$', "", regex=True)
        for _ in range(2):
            text = text.str.replace("(\\d)[ '\u2019](\\d{3})", r"\1\2", regex=True)
    if text.str.contains(r"^\(|\d-$").any():  # as accountants write negatives
        text = text.str.replace(r"^\((.*)\)$|^(.*\d)-$", r"-\1\2", regex=True)
    return text


def _plain(text: pd.Series, mark: str) -> pd.Series:
    return text.str.replace(",", "") if mark == "." else text.str.replace(".", "").str.replace(",", ".")


def _marks(name: str, text: pd.Series, marks: str) -> str:
    """Those of the decimal `marks` under which every cell is a number."""
    fits = {mark: text.str.fullmatch(_pattern(mark)).to_numpy(bool) for mark in marks}
    if possible := "".join(mark for mark, fit in fits.items() if fit.all()):
        return possible
    usual = max(fits, key=lambda mark: fits[mark].sum())
    strays = text[~fits[usual]]
    where = f"column {name!r} has the decimal mark {usual!r}, but row {strays.index[0] + 1} has {strays.iloc[0]!r}"
    raise InputError(f"{where}; write all its numbers in one way")


def _settle(name: str, text: pd.Series, shown: set[str], separator: str | None) -> str:
    """The mark for a column that reads both ways, such as 1,234. `shown` has the marks of the other columns."""
    is_marked = text.str.contains("[.,]").to_numpy(bool)
    if len(shown) == 1 or not is_marked.any():
        return min(shown, default=".")
    marked, bare = text[is_marked], text[~is_marked]
    has_commas = marked.str.contains(",").any()
    if separator != ";" and not has_commas:
        return "."
    # Beside 980, the cell 1,200 is no fraction: it would be a hundredth of the size, or padded where 980 is not.
    if len(bare) and (bare.str.contains(r"\d{3}").any() or marked.str.endswith("0").any()):
        return "." if has_commas else ","
    value = f"{marked.iloc[0]!r} in column {name!r}, row {marked.index[0] + 1},"
    raise InputError(f"{value} may have a decimal mark or a thousands separator; say which mark is decimal (--decimal)")
