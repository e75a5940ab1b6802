"""WFLW's test set: hard faces with 98 points. It is for choosing and reporting, so its training list is not fetched."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from facespace.datasets.dataset import Dataset, Sample, Source
from facespace.datasets.record import require
from facespace.errors import InputError, blame

LIST, PHOTOS = "list_98pt_rect_attr_test.txt", "WFLW_images"
USED = r"list_98pt_rect_attr_test\.txt|WFLW_images/\d+--[\w-]+/\w[^/\\]*\.jpg"
FLAGS = ("pose", "expression", "illumination", "make-up", "occlusion", "blur")
FACES = 2500
DRIVE = "https://drive.usercontent.google.com/download?id=1hzBd48JIdWTJSsATBEB_eFVvPL1bx6UC&export=download&confirm=t"


@dataclass(frozen=True, eq=False)
class Flagged(Sample):
    """A face, and which of `FLAGS` make it hard."""

    flags: frozenset[str] = frozenset()


def read_wflw(folder: Path) -> list[Flagged]:
    """The faces in the list's order, all of them `test`."""
    require(folder)
    faces = []
    with blame(folder / LIST, ValueError):
        for row in (folder / LIST).read_text("utf-8").strip().splitlines():
            *numbers, name = row.split()  # the points, a box, the flags and the photo
            points = np.array(numbers[:196], float).reshape(98, 2)
            flags = frozenset(flag for flag, value in zip(FLAGS, numbers[200:], strict=True) if value == "1")
            faces.append(Flagged(folder / PHOTOS / name, points, name, "test", flags=flags))
    return faces


def _keep_tested(folder: Path) -> None:
    """Check that the list is whole and that its photos are there, and remove the others."""
    faces, photos = read_wflw(folder), set((folder / PHOTOS).glob("*/*.jpg"))
    tested = {face.photo for face in faces}
    if len(faces) != FACES:
        raise InputError(f"{LIST} has {len(faces)} faces, not {FACES}")
    if absent := tested - photos:
        raise InputError(f"{len(absent)} photos of {LIST} are not there, such as {min(absent).name}")
    for photo in photos - tested:
        photo.unlink()


DATASET = Dataset(
    credit="WFLW: Wu, Qian, Yang, Wang, Cai and Zhou, CVPR 2018. Its photos are WIDER FACE's: CC BY-NC-ND 4.0.",
    variants={
        "whole": Source(
            {
                "WFLW_annotations.tar.gz": "https://wywu.github.io/projects/LAB/support/WFLW_annotations.tar.gz",
                "WFLW_images.tar.gz": DRIVE,
            },
            USED,
            counts={LIST: 1},
            finish=_keep_tested,
        ),
        "reduced": Source(
            {"wflw-sample.zip": None},
            USED,
            counts={"*.jpg": 393, LIST: 1},
            digest="7f73aa75cb36191961c08ee3314242114dd7b2d4c3ed985173fe017d82bfc1ae",
        ),
    },
    scheme="wflw98",
    read=read_wflw,
)
