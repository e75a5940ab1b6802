"""The Face Research Lab London Set: 102 people in studio portraits, neutral with WebMorph's 189 points, and smiling."""

import csv
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from facespace.datasets.dataset import Dataset, Sample, Source, hold_out
from facespace.datasets.record import provenance, require
from facespace.datasets.synthetic import Random, each_person, photograph, save
from facespace.datasets.synthetic_photo import Person
from facespace.datasets.synthetic_shape import Head
from facespace.datasets.synthetic_template import template_points
from facespace.errors import InputError, blame
from facespace.formats.points import read_points, write_points

TABLE, PEOPLE = "london_faces_info.csv", 102
USED = r"\d{3}_0[38]\.jpg|\d{3}_03\.tem|london_faces_info\.csv"
COUNTS = {"*_03.jpg": PEOPLE, "*_03.tem": PEOPLE, "*_08.jpg": PEOPLE, TABLE: 1}
FILES = {"neutral_front.zip": 8541961, "smiling_front.zip": 8541964, TABLE: 27397184}  # by their numbers on figshare
REDUCED_UNIT = 1.5  # the reduced photos are 900 pixels wide, and the publisher's 1350


@dataclass(frozen=True, eq=False)
class Sitter:
    """A person's two photos, the neutral one's points `(189, 2)`, and what they said of themselves."""

    name: str
    neutral: Path
    smiling: Path
    points: np.ndarray
    age: int | None
    gender: str
    ethnicity: str


def read_sitters(folder: Path) -> list[Sitter]:
    """The people, in the table's order."""
    require(folder)
    sitters = []
    with blame(folder / TABLE, ValueError), (folder / TABLE).open(encoding="utf-8-sig", newline="") as file:
        _, *rows = filter(None, csv.reader(file))
        for number, age, gender, ethnicity, *_ in rows:
            name = f"{int(number):03}"
            neutral, smiling = folder / f"{name}_03.jpg", folder / f"{name}_08.jpg"
            points = read_points(neutral.with_suffix(".tem"))
            years = int(age) if age.isdecimal() else None
            sitters.append(Sitter(name, neutral, smiling, points, years, gender, ethnicity))
    return sitters


def read_london(folder: Path, validation: float | None = None) -> list[Sample]:
    """The neutral photos. They train and validate; Canada is their test set."""
    unit = REDUCED_UNIT if provenance(folder)["variant"] == "reduced" else 1
    samples = [Sample(sitter.neutral, sitter.points, sitter.name, unit=unit) for sitter in read_sitters(folder)]
    return hold_out(samples, validation, "val")


def _check_table(folder: Path) -> None:
    if (count := len(read_sitters(folder))) != PEOPLE:
        raise InputError(f"{TABLE} lists {count} people, not {PEOPLE}")


def _draw(out: Path, number: int, person: Person, random: Random) -> None:
    for shot, smile in (("03", 0), ("08", random.uniform(0.7, 1))):
        head = Head(person.build, smile)
        image, points = photograph(random, person, head, template_points, (256, 256), 110, 0.3, 0, (220, 220, 220))
        save(out / f"{number:03}_{shot}.jpg", image)
        if not smile:
            write_points(out / f"{number:03}_{shot}.tem", points)


def _stand_in(folder: Path, people: int) -> None:
    """The table's groups are made up, and have nothing to do with how a face is drawn."""
    each_person("london", _draw)(folder, people)
    rows = [f"{n:03},{20 + n % 30},{('female', 'male')[n % 2]},group_{'ab'[n // 2 % 2]}" for n in range(1, people + 1)]
    (folder / TABLE).write_text("\n".join(["face_id,face_age,face_gender,face_eth", *rows, ""]))


DATASET = Dataset(
    credit="Face Research Lab London Set: DeBruine and Jones, 2017. CC BY 4.0. "
    "The people consented to studies and to illustrating research.",
    variants={
        "whole": Source(
            {name: f"https://ndownloader.figshare.com/files/{number}" for name, number in FILES.items()},
            USED,
            COUNTS,
            finish=_check_table,
        ),
        "reduced": Source(
            {"london-reduced.zip": None},
            USED,
            COUNTS,
            digest="5f473d9d0d15217add0dc5aa8317627dcb02446e2876a1b9694ccd5cf70d0924",
        ),
    },
    scheme="frl189",
    read=read_london,
    stand_in=_stand_in,
)
