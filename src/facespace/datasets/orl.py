"""ORL: 40 people in ten small grey photos each."""

from pathlib import Path

import numpy as np

from facespace.datasets.dataset import Dataset, Source
from facespace.datasets.record import require
from facespace.datasets.synthetic import Random, any_pose, each_person, photograph, save
from facespace.datasets.synthetic_photo import Person
from facespace.formats.images import photos_in, read_image

SHOTS = 10


def read_orl(folder: Path) -> np.ndarray:
    """Images `(people, 10, H, W, 3)`."""
    require(folder)
    images = np.array([read_image(photo) for photo in photos_in(folder)])
    return images.reshape(-1, SHOTS, *images.shape[1:])


def _draw(out: Path, number: int, person: Person, random: Random) -> None:
    for shot in range(1, SHOTS + 1):
        head = any_pose(random, person, 0.7)
        image = photograph(random, person, head, "ibug68", (92, 112), 70, 0.4, 0, (50, 50, 50))[0]
        save(out / f"s{number}" / f"{shot}.pgm", image, grey=True)


DATASET = Dataset(
    credit="ORL: Olivetti Research Laboratory, which asks to be credited.",
    variants={
        "whole": Source(
            {"att_faces.zip": "https://www.cl.cam.ac.uk/Research/DTG/attarchive/pub/data/att_faces.zip"},
            used=r"s\d+/\d+\.pgm",
            counts={"*.pgm": 400},
            digest="e20102bda4287db1754694eba89de691da298c6edd6091a42cd27615ab534feb",
        )
    },
    stand_in=each_person("orl", _draw),
)
