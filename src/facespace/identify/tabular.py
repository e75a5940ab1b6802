"""A table's rows as objects with named features."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from facespace.errors import InputError
from facespace.formats.identifiers import INDEX, NAME_HEADINGS, identifiers, left_out_notes, name_column
from facespace.formats.numbers import is_missing, is_number, numbers_in, plain_numbers
from facespace.formats.tables import as_table, find_column
from facespace.identify.categories import DASHES, Index, key_of

WEIGHT_ENDINGS = (" weight", "_weight")


def index_table(
    table: pd.DataFrame, label: str | None, keep: Sequence[str], decimal: str | None
) -> tuple[list[str], Index, list[str]]:
    """The objects' names, which rows have each value of each feature, and notes on what was not used."""
    unnamed_counter = table.index.dtype.kind in "iu" and table.index.name is None
    table = as_table(table.reset_index(drop=unnamed_counter, allow_duplicates=True))
    kinds, notes = identifiers(table), list(table.attrs.get("notes", []))
    label = find_column(table.columns, label) if label else _label(table, kinds)
    used = {label, *(find_column(table.columns, name) for name in keep)}
    left_out = {name: kind for name, kind in kinds.items() if name not in used}
    notes += left_out_notes(left_out)
    names = _names(table[label])

    features = table.drop(columns=[label, *left_out])
    weighing = _weight_columns(features.columns)
    weights = numbers_in(features[list(weighing.values())], decimal)
    for name in weighing.values():
        if name not in weights or (weights[name] < 0).any():
            raise InputError(f"column {name!r} must hold weights from 0 up")
    features = features.drop(columns=list(weighing.values()))
    if features.columns.empty:
        raise InputError(" ".join(["the table needs a column of names and at least one of features.", *notes]))

    # Each spelling is parsed once. It is indexed by the first row that has it, which an error then names.
    spellings = {name: cells.dropna().drop_duplicates() for name, cells in features.items()}
    numbers = plain_numbers(
        {name: _typed_numbers(cells) for name, cells in spellings.items()}, decimal, table.attrs.get("separator")
    )
    index: Index = {}
    for name, cells in spellings.items():
        unknown = _unknown(cells)
        if marks := [repr(cell) for cell in cells[unknown] if str(cell).strip()]:
            notes.append(f"Taken as unknown in {name}: {', '.join(marks)}.")
        values = cells[~unknown].to_dict() | numbers[name].to_dict()
        groups = _rows_by_key(features[name], {cells[row]: key_of(value) for row, value in values.items()})
        weight = np.nan_to_num(weights[weighing[name]], nan=1) if name in weighing else np.ones(len(table))
        if key_of(name) in index:
            raise InputError(f"two columns are called {name!r}, but for their letter case; rename one")
        index[key_of(name)] = {key: (rows, weight[rows]) for key, rows in groups.items()}
    return names, index, notes


def _rows_by_key(cells: pd.Series, keys: dict[Any, str]) -> dict[str, np.ndarray]:
    """The rows of each category, given the `keys` of the spellings that are known."""
    codes, spellings = cells.factorize()
    categories = pd.Categorical([*map(keys.get, spellings), None]).take(codes)  # an empty cell's code is -1
    return cells.groupby(categories, observed=True).indices


def _label(table: pd.DataFrame, kinds: dict[str, str]) -> str:
    """A column called `name` or the like, or else the first; but a row index yields to names that follow it."""
    headed = [name for heading in NAME_HEADINGS for name in table.columns if key_of(name) == heading]
    first, *others = table.columns
    if headed:
        return headed[0]
    if kinds.get(first) == INDEX and len(others) > 1:
        return name_column(table) or (others[0] if others[0] in kinds else first)
    return first


def _names(cells: pd.Series) -> list[str]:
    names = cells.astype("str")
    for fault, rows in (("has no name", names.isna() | (names == "")), ("repeats a name", names.duplicated())):
        if rows.any():
            raise InputError(f"row {rows.argmax() + 1} {fault} in column {cells.name!r}; --label picks another column")
    return names.tolist()


def _weight_columns(names: Sequence[str]) -> dict[str, str]:
    """For each feature that has one, the column that weighs it."""
    by_key = {key_of(name): name for name in names}
    weighs = ((name, key + ending) for key, name in by_key.items() for ending in WEIGHT_ENDINGS)
    return {name: by_key[key] for name, key in weighs if key in by_key}


def _typed_numbers(cells: pd.Series) -> pd.Series:
    """The cells that are text which spells a number."""
    text = cells[np.array([isinstance(cell, str) for cell in cells], bool)]
    return text[is_number(text)]


def _unknown(cells: pd.Series) -> np.ndarray:
    """Which spellings mean missing. `none` is a category, and so is a dash, unless it stands among other values."""
    keys = cells.map(key_of).astype("str")
    missing = is_missing(cells) & (keys != "none").to_numpy()
    dashes_are_signs = missing.all() or keys.str.fullmatch(r"\++").any()
    return missing & ~(keys.isin([*DASHES, "--"]).to_numpy() & dashes_are_signs)
