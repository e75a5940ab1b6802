"""CSV that is safe to open in a spreadsheet."""

import csv
import io
from collections.abc import Iterable
from pathlib import Path

from facespace.formats.files import write_text


def csv_text(rows: Iterable[Iterable[object]]) -> str:
    """Rows as CSV. Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    text = io.StringIO()
    safe = ([f"'{c}" if isinstance(c, str) and c.startswith(tuple("=+-@\t\r")) else c for c in row] for row in rows)
    csv.writer(text, lineterminator="\n").writerows(safe)
    return text.getvalue()


def write_csv(path: str | Path, rows: Iterable[Iterable[object]]) -> None:
    """Save `csv_text`."""
    write_text(path, csv_text(rows))
