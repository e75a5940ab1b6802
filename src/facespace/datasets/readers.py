"""One reader a data set, each from the folder that its fetch stage fills."""

import csv
import zlib
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from facespace.formats.files import files_in
from facespace.formats.images import photos_in, read_image
from facespace.formats.points import read_points

IMM_SIZE = (640, 480)


@dataclass(frozen=True, eq=False)
class Sample:
    """A labelled face. Samples of one `group`, a person or a photo, stay on one side of a split."""

    photo: Path
    points: np.ndarray
    group: str
    split: str = "train"
    unit: float = 1.0  # original pixels in one pixel of `photo`


def shuffled(groups: set[str]) -> list[str]:
    """An order that looks random and depends on nothing but the names."""
    return sorted(groups, key=lambda group: (zlib.crc32(group.encode()), group))


def hold_out(samples: list[Sample], share: float, split: str, barred: frozenset[str] = frozenset()) -> list[Sample]:
    """Move `share` of the training groups, at least one and none of `barred`, to `split`."""
    groups = {sample.group for sample in samples if sample.split == "train"}
    held = set(shuffled(groups - barred)[: max(1, round(share * len(groups)))])
    return [replace(s, split=split) if s.split == "train" and s.group in held else s for s in samples]


def read_imm(folder: Path, validation: float) -> list[Sample]:
    """People 1 to 32 train and validate; 33 to 40 are the test set."""
    samples = [
        Sample(photo, read_points(photo.with_suffix(".asf"), IMM_SIZE), person, "test" if person > "32" else "train")
        for photo in photos_in(folder)
        for person in [photo.name[:2]]
    ]
    return hold_out(samples, validation, "val")


def read_w300(folder: Path, validation: float) -> list[Sample]:
    """The standard split, with `ibug` as `challenging`. Faces from low-quality copies never validate."""
    tables = [path.read_text("utf-8").splitlines() for path in folder.glob("*/scales.csv")]
    scales = {row["face"]: row for table in tables for row in csv.DictReader(table)}
    samples, low_quality = [], set()
    for photo in photos_in(folder):
        face = photo.relative_to(folder).with_suffix("").as_posix()
        group = face.rpartition("_")[0] if face.startswith(("afw", "helen")) else face
        split = "challenging" if face.startswith("ibug") else "test" if "testset" in face else "train"
        row = scales.get(face, {})
        if row.get("source_quality") == "low":
            low_quality.add(group)
        unit = 1 / float(row.get("scale") or 1)  # the low-quality copies have none
        samples.append(Sample(photo, read_points(photo.with_suffix(".pts")), group, split, unit))
    return hold_out(samples, validation, "val", frozenset(low_quality))


def read_fei(folder: Path) -> tuple[np.ndarray, np.ndarray]:
    """Images `(people, 2, H, W, 3)` and points `(people, 2, 46, 2)`: each person neutral, then smiling."""
    neutral = [photo for photo in photos_in(folder) if photo.stem.endswith("a")]
    pairs = [(a, a.with_stem(a.stem[:-1] + "b")) for a in neutral if a.stem != "98a"]  # 98b has the points of 98a
    images = np.array([[read_image(photo) for photo in pair] for pair in pairs])
    return images, np.array([[read_points(photo.with_suffix(".pts")) for photo in pair] for pair in pairs])


def read_helen(folder: Path, validation: float) -> list[Sample]:
    """Points only. A tenth of the photos is the test set."""
    samples = []
    for path in files_in(folder, {".txt"}):
        name, *rows = path.read_text("utf-8").splitlines()
        samples.append(Sample(path, np.loadtxt(rows, delimiter=","), name.strip().rpartition("_")[0]))
    return hold_out(hold_out(samples, 0.1, "test"), validation, "val")


def read_orl(folder: Path) -> np.ndarray:
    """Images `(people, 10, H, W, 3)`."""
    images = np.array([read_image(photo) for photo in photos_in(folder)])
    return images.reshape(-1, 10, *images.shape[1:])


def read_names(folder: Path) -> list[str]:
    """First names in lower case, the most common first."""
    return [line.split()[0].lower() for line in (folder / "dist.female.first").read_text("utf-8").splitlines()]


def read_subjects(folder: Path) -> list[list[str]]:
    """Each book's subjects."""
    with (folder / "pg_catalog.csv").open(encoding="utf-8-sig", newline="") as file:
        return [book["Subjects"].split("; ") for book in csv.DictReader(file) if book["Subjects"]]
