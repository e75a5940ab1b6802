"""The options that say how a table is laid out."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from facespace.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

Header = Annotated[str | None, Option(metavar="LINE|none", help="The header's line, from 1, where it is ambiguous.")]
Separator = Annotated[str | None, Option(metavar="CHAR|tab|space", help="What separates cells, where it is ambiguous.")]
Decimal = Annotated[str | None, Option(metavar=".|,", help="The decimal mark, where it is ambiguous.")]


def read(path: Path, header: str | None, separator: str | None) -> "pd.DataFrame":
    """A table, read as `--header` and `--separator` say."""
    from facespace.formats.tables import read_table

    return read_table(path, header=None if header is None else _line(header), separator=separator)


def _line(header: str) -> int:
    if header.lower() in ("none", "no", "0"):
        return False
    if not header.isdecimal():
        raise InputError(f"--header needs a line's number from 1, or none, not {header!r}")
    return int(header)
