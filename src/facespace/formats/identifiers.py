"""The columns that name or number a table's rows, and so describe nothing."""

import re

import numpy as np
import pandas as pd

from facespace.formats.numbers import is_number

NAME_HEADINGS = ("name", "person", "label")
INDEX, ID = "a row index", "an ID"

# Headings are matched as lower-case words: `customerID` and `customer_id` are both "customer id".
UNNAMED = re.compile(r"column 1|unnamed 0( \d+)?")  # a blank heading, as read here and by pandas
INDEX_HEADING = re.compile(r"index|idx|level 0|row ?(names?|number|no)?|x|x 1|1|#|n[or]?|num(ber)?|s no|obs")
ID_HEADING = re.compile(
    r"(.* )?(id|uuid|guid|identifier)( \d+)?|id .*|(user|customer|subject|patient|sample|item|order|movie)id"
    r"|(.* )?(zip|zip ?code|post(al)? ?code|(tele)?phone( number| no)?|isbn|ssn|sku|fips)"
    r"|(serial|account|case|subject|participant|patient|sample|record|order|customer)( code)? (number|no|nr|code)"
)
COUNTED_HEADING = re.compile(r".*id|subject|participant|patient|sample|case|record|item")


def identifiers(table: pd.DataFrame) -> dict[str, str]:
    """The columns that are `INDEX` or `ID`, with which each is."""
    found = {}
    others_are_named = any(not re.fullmatch(r"column \d+", name) for name in table.columns)
    for place, (name, cells) in enumerate(table.items()):
        heading = " ".join(re.findall(r"[^\W_]+|#", re.sub(r"([a-z])([A-Z])", r"\1 \2", name).casefold()))
        if UNNAMED.fullmatch(heading):
            if _counts_rows(cells) or (others_are_named and _are_row_names(cells)):
                found[name] = INDEX
        elif ID_HEADING.fullmatch(heading) and not _has_fractions(cells):
            found[name] = ID
        elif place == 0 and INDEX_HEADING.fullmatch(heading) and _counts_rows(cells):
            found[name] = INDEX
        elif COUNTED_HEADING.fullmatch(heading) and _counts_rows(cells):
            found[name] = ID
    return found


def name_column(table: pd.DataFrame) -> str | None:
    """A column called `name`, `person` or `label`, or else the first past any index, if it is text without repeats."""
    headed = [name for heading in NAME_HEADINGS for name in table.columns if name.casefold() == heading]
    kinds = identifiers(table.iloc[:, :2])
    leading = table.columns[: 2 if INDEX in kinds.values() else 1]
    for name in [*headed, *leading]:
        if table[name].is_unique and is_number(table[name]).mean() < 0.5:
            return name
    return None


def left_out_notes(reasons: dict[str, str]) -> list[str]:
    """One note for each reason, naming the columns that it applies to."""
    names: dict[str, list[str]] = {}
    for name, reason in reasons.items():
        names.setdefault(reason, []).append(name)
    return [f"Left out, as {reason}: {', '.join(columns)}." for reason, columns in names.items()]


def _counts_rows(cells: pd.Series) -> bool:
    """Whether a column runs 0, 1, 2... or 1, 2, 3..., for long enough that this is no accident."""
    if len(cells) < 4 or str(cells.iloc[0]) not in ("0", "1", "0.0", "1.0"):
        return False
    return bool((np.diff(pd.to_numeric(cells, errors="coerce").astype(float)) == 1).all())


def _has_fractions(cells: pd.Series) -> bool:
    return bool(cells.astype("str").str.fullmatch(r"-?\d*[.,]0*[1-9]\d*").any())


def _are_row_names(cells: pd.Series) -> bool:
    """Whole numbers, in any order as after a sort or a filter, or text without repeats."""
    return bool(cells.astype("str").str.fullmatch(r"\d+").all() or (cells.is_unique and not is_number(cells).any()))
