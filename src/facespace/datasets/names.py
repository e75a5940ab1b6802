"""Women's first names from the US Census of 1990."""

from itertools import product
from pathlib import Path

from facespace.datasets.dataset import Dataset, Source
from facespace.datasets.record import require

FILE = "dist.female.first"


def read_names(folder: Path) -> list[str]:
    """First names in lower case, the most common first."""
    require(folder)
    return [line.split()[0].lower() for line in (folder / FILE).read_text("utf-8").splitlines()]


def _invent(folder: Path, people: int) -> None:
    """Up to 36 names."""
    syllables = product(("na", "ra", "la"), ("mi", "ko", "sa", "lu"), ("ve", "", "ri"))
    names = [first + middle + last for last, first, middle in syllables]
    (folder / FILE).write_text("\n".join(names[:people]))


DATASET = Dataset(
    credit="First names: US Census 1990. Public domain.",
    variants={
        "whole": Source(
            {FILE: f"https://www2.census.gov/topics/genealogy/1990surnames/{FILE}"},
            used=r"dist\.female\.first",
            counts={"*": 1},
            digest="0bd462ba689b745b3739ff3a85fac22753d44b9b53b8b2febc2fc81ecf649285",
        )
    },
    stand_in=_invent,
)
