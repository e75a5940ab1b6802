"""FEI: 200 people, each neutral and smiling, in grey aligned photos with 46 points."""

from pathlib import Path

import numpy as np

from facespace.datasets.dataset import Dataset, Source
from facespace.datasets.record import require
from facespace.datasets.synthetic import Random, each_person, photograph, save
from facespace.datasets.synthetic_photo import Person
from facespace.datasets.synthetic_shape import Head
from facespace.formats.images import photos_in, read_image
from facespace.formats.points import read_points, write_points

ARCHIVES = (
    "frontalimages_spatiallynormalized_part1.zip",
    "frontalimages_spatiallynormalized_part2.zip",
    "frontalshapes_manuallyannotated_46points.zip",
)


def read_fei(folder: Path) -> tuple[np.ndarray, np.ndarray]:
    """Images `(people, 2, H, W, 3)` and points `(people, 2, 46, 2)`: each person neutral, then smiling."""
    require(folder)
    neutral = [photo for photo in photos_in(folder) if photo.stem.endswith("a")]
    pairs = [(a, a.with_stem(a.stem[:-1] + "b")) for a in neutral if a.stem != "98a"]  # 98b has the points of 98a
    images = np.array([[read_image(photo) for photo in pair] for pair in pairs])
    return images, np.array([[read_points(photo.with_suffix(".pts")) for photo in pair] for pair in pairs])


def _draw(out: Path, number: int, person: Person, random: Random) -> None:
    for letter, smile in (("a", 0), ("b", random.uniform(0.7, 1))):
        head = Head(person.build, smile)
        image, points = photograph(random, person, head, "fei46", (250, 300), 175, 0.1, 0, (205, 205, 205))
        save(out / f"{number}{letter}.jpg", image, grey=True)
        write_points(out / f"{number}{letter}.pts", points)


DATASET = Dataset(
    credit="FEI: FEI, São Bernardo do Campo (Thomaz). Research only.",
    variants={
        "whole": Source(  # with no digest: one is known only of a third party's copy
            {name: f"https://fei.edu.br/~cet/{name}" for name in ARCHIVES},
            used=r"\d+[ab]\.(jpg|pts)",
            counts={"*a.jpg": 200, "*b.jpg": 200, "*a.pts": 200, "*b.pts": 200},
        )
    },
    scheme="fei46",
    stand_in=each_person("fei", _draw),
)
