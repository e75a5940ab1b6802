"""Tables as people save them: finding the separator and the header. `numbers.py` makes sense of the cells."""

import csv
import io
import re
import zipfile
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from facespace.errors import InputError, blame, check_choice

MAX_ROWS = 2_000_000
MAX_BYTES = 2**30
TEXT = (".csv", ".tsv", ".txt", ".tab")


def read_table(path: str | Path) -> pd.DataFrame:
    """A CSV, TSV, xlsx, Parquet or `.npy` table. A text file's cells stay text, so that `007` and `NA` can be names.

    Empty rows and columns are dropped. `attrs["notes"]` lists anything else that was passed over.
    """
    path = Path(path)
    suffix = path.suffix.lower()
    with blame(path, ValueError, KeyError, EOFError, csv.Error, zipfile.BadZipFile):
        check_choice("table format", suffix, [*TEXT, ".xlsx", ".parquet", ".npy"])
        if not path.stat().st_size:
            raise InputError("the file is empty")
        _check_limits(size=path.stat().st_size)
        readers = {".xlsx": _read_workbook, ".parquet": _read_parquet, ".npy": _read_array}
        table = readers.get(suffix, _read_text)(path)
        if table.empty:
            raise InputError("the table has no rows")
        return table


def _check_limits(size: int = 0, rows: int = 0) -> None:
    if size > MAX_BYTES or rows > MAX_ROWS:
        raise InputError(f"the table is over the limit of {MAX_ROWS:,} rows and {MAX_BYTES >> 30} GiB")


def as_table(rows: Any) -> pd.DataFrame:
    """A DataFrame with distinct text column names, from one or from an array `(rows, columns)`."""
    if isinstance(rows, pd.DataFrame):
        return rows.set_axis(_distinct(map(str, rows.columns)), axis=1)
    array = np.asarray(rows)
    if array.dtype.names:
        return pd.DataFrame(array)
    if array.ndim != 2:
        raise InputError(f"a table must have shape (rows, columns), not {array.shape}")
    return pd.DataFrame(array, columns=_distinct([""] * array.shape[1]))


def find_column(names: Iterable[str], wanted: str) -> str:
    """The column called `wanted`, in any letter case if none is spelt exactly so."""
    names = list(names)
    alike = [name for name in names if name.casefold() == str(wanted).strip().casefold()]
    found = alike[0] if len(alike) == 1 else wanted
    check_choice("column", found, names)
    return found


def _distinct(names: Iterable[str]) -> list[str]:
    seen: Counter[str] = Counter()
    result = []
    for index, name in enumerate(names, 1):
        name = " ".join(name.split()) or f"column {index}"
        seen[name] += 1
        result.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return result


def _read_array(path: Path) -> pd.DataFrame:
    array = np.load(path, mmap_mode="r", allow_pickle=False)
    _check_limits(rows=len(array) if array.ndim else 0)
    return as_table(np.array(array))


def _read_parquet(path: Path) -> pd.DataFrame:
    from pyarrow import parquet

    with parquet.ParquetFile(path) as file:
        _check_limits(file.metadata.num_rows * file.metadata.num_columns * 4, file.metadata.num_rows)
        table = file.read().to_pandas()
    unnamed_counter = table.index.name is None and pd.api.types.is_integer_dtype(table.index)
    return as_table(table.reset_index(drop=unnamed_counter))


def _read_workbook(path: Path) -> pd.DataFrame:
    with zipfile.ZipFile(path) as archive:
        _check_limits(size=sum(member.file_size for member in archive.infolist()))
    sheets = pd.read_excel(path, None, header=None, dtype=object, na_filter=False, engine="openpyxl")
    filled = [name for name, sheet in sheets.items() if not sheet.empty]
    if not filled:
        raise InputError("the table has no rows")
    table = _below_header(sheets[filled[0]].map(lambda cell: cell.strip() if isinstance(cell, str) else cell))
    table.attrs["notes"] += [f"Read the sheet {filled[0]!r}, not {name!r}." for name in filled[1:]]
    return table


def _read_text(path: Path) -> pd.DataFrame:
    with path.open("rb") as file:
        _check_limits(rows=sum(block.count(b"\n") for block in iter(lambda: file.read(2**20), b"")) - 1)
    text = path.read_text("utf-8-sig")
    if "\0" in text:
        raise UnicodeError
    separator, width = _separator(text)
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=False)
    rows: list[list[str]] = []
    for row in reader:
        if len(row) > width and any(map(str.strip, row[width:])) and any(len(above) >= width for above in rows[:50]):
            raise InputError(f"line {reader.line_num} has {len(row)} cells where most lines have {width}")
        title = any(map(str.strip, row[width:]))  # one with more separators than the table has
        rows.append((([separator.join(row)] if title else row) + [""] * width)[:width])
    table = _below_header(pd.DataFrame(rows, dtype="str").apply(lambda cells: cells.str.strip()))
    table.attrs["separator"] = separator
    return table


def _separator(text: str) -> tuple[str, int]:
    """What cuts most lines into equally many cells, and that number. Numbers hold commas: those come last."""

    def fit(separator: str) -> tuple[float, int]:
        rows = islice(csv.reader(io.StringIO(text[: 2**20]), delimiter=separator, skipinitialspace=True), 200)
        widths = Counter(len(row) for row in rows if "".join(row).strip())
        width = max(widths, key=lambda width: (width > 1, widths[width], width), default=1)
        return (min(widths[width] / widths.total(), 0.5) if width > 1 else 0), width

    fits = {separator: fit(separator) for separator in "\t;|,"}
    best = max(fits, key=lambda separator: fits[separator][0])
    return best, fits[best][1]


def _below_header(cells: pd.DataFrame) -> pd.DataFrame:
    """Name the columns by the first row that fills those which most rows fill. Empty cells hold ""."""
    filled = (cells != "").to_numpy()
    cells = cells.loc[filled.any(1), filled.any(0)]
    if cells.empty:
        raise InputError("the table has no rows")
    top = (cells[:200] != "").to_numpy()
    usual = top[:, 1:][
        :, top[top.sum(1) > 1, 1:].sum(0) > 0.5 * (top.sum(1) > 1).sum()
    ]  # row names may have no heading
    start = int(np.argmax((top.sum(1) >= min(2, top.shape[1])) & ((~usual).sum(1) <= usual.shape[1] // 10)))
    notes = [f"Passed over a line above the header: {_joined(cells.iloc[row])!r}." for row in range(start)]
    header, body = [str(cell) for cell in cells.iloc[start]], cells.iloc[start + 1 :]
    if _is_data(header):
        notes.append("The first row holds only numbers, so it is taken as data.")
        header, body = [""] * len(header), cells.iloc[start:]
    asides = _asides(body, header)
    notes += [f"Passed over {what}: {_joined(body.iloc[row])!r}." for row, what in sorted(asides.items())]
    table = body.drop(body.index[list(asides)]).set_axis(_distinct(header), axis=1).reset_index(drop=True)
    table.attrs["notes"] = notes
    return table


def _asides(body: pd.DataFrame, header: list[str]) -> dict[int, str]:
    """The rows under a header that are not data, by position, with what each is."""
    like_header = np.flatnonzero(body.iloc[:, 0] == header[0]) if any(header) else np.empty(0, int)
    found = dict.fromkeys(
        like_header[(body.iloc[like_header] == header).all(axis=1)].tolist(), "a repeat of the header"
    )
    if len(body) > 2 and all(re.fullmatch(r"(\(\D.*\)|\[.*\]|-|%)?", str(cell)) for cell in body.iloc[0]):
        found[0] = "a row of units"
    for row in range(len(body) - 1, 1, -1):
        first, *others = (str(cell) for cell in body.iloc[row])
        if re.fullmatch(r"(grand )?totals?:?|sum:?", first, re.IGNORECASE):
            found[row] = "a row of totals"
        elif len(others) > 1 and not any(others):
            found[row] = "a line below the table"
        else:
            break
    return found


def _joined(row: Iterable[Any]) -> str:
    return " ".join(str(cell) for cell in row if cell != "")[:80]


def _is_data(header: Sequence[str]) -> bool:
    numbers = pd.to_numeric(pd.Series([cell.replace(",", ".") for cell in header if cell]), errors="coerce")
    counts_up = len(numbers) > 2 and (numbers.diff()[1:] == 1).all()  # column numbers or years
    return bool(numbers.notna().all() and not counts_up)
