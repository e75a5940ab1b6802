"""300-W: everyday photos with iBUG's 68 points on one face each."""

import csv
from pathlib import Path

from facespace.datasets.dataset import Dataset, Sample, Source, hold_out
from facespace.datasets.record import require
from facespace.datasets.synthetic import Random, any_pose, each_person, photograph, save
from facespace.datasets.synthetic_photo import Person
from facespace.formats.images import photos_in
from facespace.formats.points import read_points, write_points

ARCHIVE = "ibug_300W_large_face_landmark_dataset.tar.gz"
USED = r"(afw|ibug|(helen|lfpw)/(train|test)set)/[\w -]+(?<!_mirror)\.(jpg|png|pts)|(afw|helen|lfpw)/scales\.csv"
FACES = {
    "afw": 337, "helen/trainset": 2000, "lfpw/trainset": 811, "helen/testset": 330, "lfpw/testset": 224, "ibug": 135,
}  # fmt: skip


def read_w300(folder: Path, validation: float | None = None) -> list[Sample]:
    """The standard split, with `ibug` as `challenging`. Faces from low-quality copies never validate."""
    require(folder)
    tables = [path.read_text("utf-8").splitlines() for path in folder.glob("*/scales.csv")]
    scales = {row["face"]: row for table in tables for row in csv.DictReader(table)}
    samples = []
    for photo in photos_in(folder):
        face = photo.relative_to(folder).with_suffix("").as_posix()
        group = face.rpartition("_")[0] if face.startswith(("afw", "helen")) else face
        split = "challenging" if face.startswith("ibug") else "test" if "testset" in face else "train"
        row = scales.get(face, {})
        unit = 1 / float(row.get("scale") or 1)  # the low-quality copies have none
        points = read_points(photo.with_suffix(".pts"))
        samples.append(Sample(photo, points, group, split, unit, may_hold_out=row.get("source_quality") != "low"))
    return hold_out(samples, validation, "val")


def _draw(out: Path, number: int, person: Person, random: Random) -> None:
    photo = out / "lfpw" / ("trainset" if number % 8 else "testset") / f"image_{number:04}.jpg"
    head, face = any_pose(random, person), random.uniform(70, 105)
    image, points = photograph(random, person, head, "ibug68", (224, 224), face, 2, random.normal(0, 0.4))
    save(photo, image)
    write_points(photo.with_suffix(".pts"), points)


DATASET = Dataset(
    credit="300-W: iBUG, Imperial College London (Sagonas et al.). No commercial use, trained models included.",
    variants={
        "whole": Source(
            {ARCHIVE: f"https://dlib.net/files/data/{ARCHIVE}"},
            USED,
            # A photo is a JPEG or a PNG.
            counts={f"{folder}/*.{suffix}": count for folder, count in FACES.items() for suffix in ("pts", "??g")},
        ),
        "reduced": Source(
            dict.fromkeys(f"300w-reduced-{part}.zip" for part in ("afw", "helen", "lfpw")),
            USED,
            counts={"*.pts": 3581, "*.jpg": 3581, "*.csv": 3},
            digest="331dafcacc0d100db80156a741d33554e015b3a96718107d55ca614a4cfef8af",
        ),
    },
    scheme="ibug68",
    read=read_w300,
    stand_in=each_person("w300", _draw),
)
