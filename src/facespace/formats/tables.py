"""Tables as people save them. `delimited.py` cuts text, `layout.py` finds the header, `numbers.py` reads cells."""

import zipfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from facespace.errors import InputError, blame, check_choice
from facespace.formats.delimited import cut
from facespace.formats.layout import Grid, distinct, tabulate

MAX_ROWS = 2_000_000
MAX_BYTES = 2**30
TEXT = (".csv", ".tsv", ".txt", ".tab", ".data", ".dat")
NO_BREAK_SPACE = "\xa0"
NESTED = (list, tuple, set, dict, bytes, np.ndarray)


def read_table(path: str | Path, *, header: int | None = None, separator: str | None = None) -> pd.DataFrame:
    """A text, xlsx, Parquet or `.npy` table. A text file's cells stay text, so that `007` and `NA` can be names.

    `header` is the header's line, from 1, or False for none. `separator` is a character, or `tab` or `space`.
    Both are found if not given. Empty rows and columns are dropped. `attrs["notes"]` lists anything else that was
    passed over or assumed.
    """
    path = Path(path)
    suffix = path.suffix.lower()
    with blame(path, ValueError, KeyError, EOFError, zipfile.BadZipFile):
        check_choice("table format", suffix, [*TEXT, ".xlsx", ".parquet", ".npy"])
        if not path.stat().st_size:
            raise InputError("the file is empty")
        _check_limits(size=path.stat().st_size)
        if separator is not None and suffix not in TEXT:
            raise InputError("only a text file has a separator")
        if suffix in TEXT:
            table = tabulate(cut(_read_text(path), separator), header)
        elif suffix == ".xlsx":
            table = tabulate(_read_workbook(path), header)
        elif header is not None:
            raise InputError("only a text file or a workbook has a header line")
        else:
            table = _read_parquet(path) if suffix == ".parquet" else _read_array(path)
        if table.empty:
            raise InputError("the table has no rows")
        return table


def _check_limits(size: int = 0, rows: int = 0) -> None:
    if size > MAX_BYTES or rows > MAX_ROWS:
        raise InputError(f"the table is over the limit of {MAX_ROWS:,} rows and {MAX_BYTES >> 30} GiB")


def as_table(rows: Any) -> pd.DataFrame:
    """A DataFrame with distinct text column names, from one or from an array `(rows, columns)`."""
    if isinstance(rows, pd.DataFrame):
        return _without_nested(rows.set_axis(distinct(map(str, rows.columns)), axis=1))
    array = np.asarray(rows)
    if array.dtype.names:
        return pd.DataFrame(array)
    if array.ndim != 2:
        raise InputError(f"a table must have shape (rows, columns), not {array.shape}")
    return pd.DataFrame(array, columns=distinct([""] * array.shape[1]))


def _without_nested(table: pd.DataFrame) -> pd.DataFrame:
    loose = (name for name, dtype in table.dtypes.items() if dtype.kind == "O" and dtype != "str")
    nested = [name for name in loose if any(issubclass(kind, NESTED) for kind in set(map(type, table[name])))]
    if nested:
        table = table.drop(columns=nested)
        note = f"Left out, as lists or other compound values: {', '.join(nested)}."
        table.attrs["notes"] = [*table.attrs.get("notes", []), note]
    return table


def find_column(names: Iterable[str], wanted: str) -> str:
    """The column called `wanted`, in any letter case if none is spelt exactly so."""
    names = list(names)
    alike = [name for name in names if name.casefold() == str(wanted).strip().casefold()]
    found = alike[0] if len(alike) == 1 else wanted
    check_choice("column", found, names)
    return found


def _read_array(path: Path) -> pd.DataFrame:
    array = np.load(path, mmap_mode="r", allow_pickle=False)
    _check_limits(rows=len(array) if array.ndim else 0)
    return as_table(np.array(array))


def _read_parquet(path: Path) -> pd.DataFrame:
    from pyarrow import parquet

    with parquet.ParquetFile(path) as file:
        _check_limits(file.metadata.num_rows * file.metadata.num_columns * 4, file.metadata.num_rows)
        table = file.read().to_pandas()
    table.attrs = {}  # notes that were saved with it are about another file
    unnamed_counter = table.index.name is None and pd.api.types.is_integer_dtype(table.index)
    return as_table(table.reset_index(drop=unnamed_counter, allow_duplicates=True))


def _read_workbook(path: Path) -> Grid:
    with zipfile.ZipFile(path) as archive:
        _check_limits(size=sum(member.file_size for member in archive.infolist()))
    sheets = pd.read_excel(path, None, header=None, dtype=object, na_filter=False, engine="openpyxl")
    filled = [name for name, sheet in sheets.items() if not sheet.empty]
    if not filled:
        raise InputError("the table has no rows")
    filled.sort(key=lambda name: sheets[name].shape[1] < 2)  # a cover sheet has its text in one column
    sheet = sheets[filled[0]]
    cells = sheet.map(lambda cell: cell.replace(NO_BREAK_SPACE, " ").strip() if isinstance(cell, str) else cell)
    cells.index += 1
    notes = [f"Read the sheet {filled[0]!r}, not {name!r}." for name in filled[1:]]
    return Grid(cells, pd.Series(cells.shape[1], cells.index), None, notes)


def _read_text(path: Path) -> str:
    with path.open("rb") as file:
        _check_limits(rows=sum(block.count(b"\n") for block in iter(lambda: file.read(2**20), b"")) - 1)
    text = path.read_text("utf-8-sig")
    if "\0" in text:
        raise InputError("the text is not UTF-8, or holds a NUL character; save it again as UTF-8")
    return text.replace(NO_BREAK_SPACE, " ")
