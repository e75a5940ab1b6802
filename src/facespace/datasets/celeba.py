"""CelebA: aligned colour photos of 178x218 pixels, with no points."""

from pathlib import Path

from facespace.datasets.dataset import Dataset, Source
from facespace.datasets.record import require
from facespace.datasets.synthetic import Random, any_pose, each_person, photograph, save
from facespace.datasets.synthetic_photo import Person
from facespace.formats.images import photos_in

ADDRESS = "https://drive.usercontent.google.com/download?id=0B7EVK8r0v71pZjFTYXZWM3FlRnM&export=download&confirm=t"
USED = r"\d{6}\.jpg"
KEPT = 10_000  # the eigenfaces study holds them all in memory


def read_celeba(folder: Path) -> list[Path]:
    """The photos, in name order."""
    require(folder)
    return photos_in(folder)


def _keep_first(folder: Path) -> None:
    for photo in photos_in(folder)[KEPT:]:
        photo.unlink()


def _draw(out: Path, number: int, person: Person, random: Random) -> None:
    head = any_pose(random, person, 0.4)
    save(out / f"{number:06}.jpg", photograph(random, person, head, "ibug68", (178, 218), 95, 0.15)[0])


DATASET = Dataset(
    credit="CelebA: MMLab, CUHK. Non-commercial research.",
    variants={
        "whole": Source({"img_align_celeba.zip": ADDRESS}, USED, counts={"*.jpg": 202_599}, finish=_keep_first),
        "reduced": Source(
            {"celeba-sample.zip": None},
            USED,
            counts={"*.jpg": 237},
            digest="17243c6405c6ff72f34fd651b9c84b4b784208b278ef189cc81e8617c975d7f7",
        ),
    },
    stand_in=each_person("celeba", _draw),
)
