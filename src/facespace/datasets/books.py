"""Project Gutenberg's catalogue, for its books' subjects."""

import csv
from pathlib import Path

from facespace.datasets.dataset import Dataset, Source
from facespace.datasets.record import require
from facespace.errors import InputError

FILE = "pg_catalog.csv"


def read_subjects(folder: Path) -> list[list[str]]:
    """Each book's subjects."""
    require(folder)
    with (folder / FILE).open(encoding="utf-8-sig", newline="") as file:
        return [book["Subjects"].split("; ") for book in csv.DictReader(file) if book["Subjects"]]


def _check_header(folder: Path) -> None:
    with (folder / FILE).open(encoding="utf-8-sig", errors="replace") as file:
        if "Subjects" not in file.readline(1000):
            raise InputError(f"{FILE} has no column Subjects")


DATASET = Dataset(
    credit="Book subjects: Project Gutenberg. CC0.",
    variants={
        "whole": Source(  # with no digest: it changes daily
            {f"{FILE}.gz": f"https://www.gutenberg.org/cache/epub/feeds/{FILE}.gz"},
            used=r"pg_catalog\.csv",
            counts={"*": 1},
            finish=_check_header,
        )
    },
)
