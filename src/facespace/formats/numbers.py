"""The numbers in a table's cells, however they are spelt. What could mean two things is an error."""

import numpy as np
import pandas as pd

from facespace.errors import InputError, check_choice

MISSING = {"", "na", "n/a", "n.a.", "nan", "null", "none", "nil", "-", "--", "\u2013", "\u2014", "?", ".", "<na>"}
MISSING |= {"#n/a", "#na", "#div/0!", "#value!", "#num!", "#ref!", "missing", "\\n"}
YES_NO = dict.fromkeys(("yes", "y", "true", "t"), 1.0) | dict.fromkeys(("no", "n", "false", "f"), 0.0)


def _pattern(decimal: str) -> str:
    point, group = (r"\.", ",") if decimal == "." else (",", r"\.")
    whole = rf"(?:\d+|[1-9]\d{{0,2}}(?:{group}\d{{2,3}})*{group}\d{{3}})"
    return rf"[-+]?(?:{whole}(?:{point}\d*)?|{point}\d+)(?:e[-+]?\d+)?"


def is_missing(cells: pd.Series) -> np.ndarray:
    """Which cells are empty or say so."""
    return (cells.isna() | cells.astype("str").str.strip().str.lower().isin(MISSING)).to_numpy()


def _tidy(cells: pd.Series) -> pd.Series:
    """Text without currency signs, per cent signs, or spaces and apostrophes between thousands."""
    text = cells.astype("str").str.strip().str.lower()
    if text.str.contains(r"[^0-9.,e+-]").any():
        text = (
            text.str.normalize("NFKC")
            .str.replace("\u2212", "-")
            .str.replace('\\s*[%$€£¥]\\s*|^\'|^="|"$', "", regex=True)
        )
        for _ in range(2):
            text = text.str.replace("(\\d)[ '\u2019](\\d{3})", r"\1\2", regex=True)
        text = text.str.strip().str.replace(r"^\((.*)\)$|^(.*\d)-$", r"-\1\2", regex=True)
    return text


def numbers_in(table: pd.DataFrame, decimal: str | None = None) -> dict[str, np.ndarray]:
    """The columns that hold numbers or yes and no, as floats with NaN for missing. Columns of text are absent.

    The decimal mark is `decimal`, or else what the column's own numbers show, or else what the table's show.
    """
    check_choice("decimal mark", decimal or ".", ".,")
    found: dict[str, np.ndarray] = {}
    spelt: dict[str, tuple[pd.Series, set[str]]] = {}
    for name, cells in table.reset_index(drop=True).items():
        if pd.api.types.is_numeric_dtype(cells):
            found[name] = cells.to_numpy(float, na_value=np.nan)
            continue
        cells = cells[~is_missing(cells)]
        stored = cells.map(lambda cell: isinstance(cell, int | float | np.number)) if cells.dtype == object else None
        values, text = np.full(len(table), np.nan), _tidy(cells if stored is None else cells[~stored.astype(bool)])
        if stored is not None:  # a workbook's column may mix true numbers with typed ones
            values[cells.index[stored.astype(bool)]] = cells[stored.astype(bool)]
        if text.isin(list(YES_NO)).all():
            values[text.index] = text.map(YES_NO)
        elif marks := _marks(name, text, len(cells), decimal):
            spelt[name] = text, marks
        else:
            continue
        found[name] = values
    shown = {mark for _, marks in spelt.values() if len(marks) == 1 for mark in marks}
    for name, (text, marks) in spelt.items():
        mark = min(marks) if len(marks) == 1 else _settle(name, text, shown, table.attrs.get("separator"))
        found[name][text.index] = text.str.replace("." if mark == "," else ",", "").str.replace(",", ".").astype(float)
    for name, values in found.items():
        if np.isinf(values).any():
            raise InputError(f"column {name!r} is infinite in row {np.isinf(values).argmax() + 1}")
    return found


def _marks(name: str, text: pd.Series, filled: int, decimal: str | None) -> set[str]:
    """The decimal marks under which every cell is a number; none for a column of text."""
    fits = {mark: text.str.fullmatch(_pattern(mark)) for mark in decimal or ".,"}
    strays = min((text[~fit] for fit in fits.values()), key=len)
    if 0 < len(strays) <= 0.25 * filled:
        where = f"column {name!r} holds numbers, but row {strays.index[0] + 1} has {strays.iloc[0]!r}"
        raise InputError(f"{where}; correct it, or empty the cell to mark it as missing")
    return {mark for mark, fit in fits.items() if fit.all()}


def _settle(name: str, text: pd.Series, shown: set[str], separator: str | None) -> str:
    """The mark for a column that reads both ways, such as 1,234."""
    marked = text[text.str.contains("[.,]")]
    if len(shown) == 1 or marked.empty:
        return min(shown, default=".")
    if separator != ";" and not marked.str.contains(",").any():
        return "."
    value = f"{marked.iloc[0]!r} in column {name!r}, row {marked.index[0] + 1},"
    raise InputError(f"{value} may have a decimal mark or a thousands separator; say which mark is decimal (--decimal)")
