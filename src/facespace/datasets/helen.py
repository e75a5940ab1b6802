"""Helen's annotations: 2,330 faces of 194 points, without their photos."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from facespace.datasets.cache import unit_shape
from facespace.datasets.caching import Entry
from facespace.datasets.dataset import Dataset, Sample, Source, hold_out
from facespace.datasets.record import require
from facespace.datasets.synthetic import Random, any_pose, each_person
from facespace.datasets.synthetic_photo import Person
from facespace.errors import blame
from facespace.formats.files import files_in
from facespace.geometry.align import align


def read_helen(folder: Path, validation: float | None = None) -> list[Sample]:
    """Points only: a sample's `photo` is its text file. A tenth of the photos is the test set."""
    require(folder)
    samples = []
    for path in files_in(folder, {".txt"}):
        with blame(path, ValueError):
            name, *rows = path.read_text("utf-8").splitlines()
            samples.append(Sample(path, np.loadtxt(rows, delimiter=","), name.strip().rpartition("_")[0]))
    return hold_out(hold_out(samples, 0.1, "test"), validation, "val")


def _aligned_shapes(samples: list[Sample]) -> Iterator[Entry]:
    """Each face's points, aligned to the training faces' mean shape."""
    mean = unit_shape(np.array([sample.points for sample in samples if sample.split == "train"]))
    no_image = np.empty((0, 0, 3), np.uint8)
    return (Entry(no_image, align(sample.points, mean), sample.split) for sample in samples)


def _draw(out: Path, number: int, person: Person, random: Random) -> None:
    points = 400 * any_pose(random, person, 0.7).points("helen194") + random.normal(500, 0.3, (194, 2))
    (out / f"{number}.txt").write_text(f"{number}_1\n" + "".join(f"{x:.2f} , {y:.2f}\n" for x, y in points))


DATASET = Dataset(
    credit="Helen: Le, Brandt, Lin, Bourdev and Huang, ECCV 2012. No licence stated.",
    variants={
        "whole": Source(  # with no digest: one is known only of a third party's copy
            {"annotation.zip": "http://www.ifp.illinois.edu/~vuongle2/helen/data/annotation.zip"},
            used=r"\d+\.txt",
            counts={"*.txt": 2330},
        )
    },
    scheme="helen194",
    read=read_helen,
    entries=_aligned_shapes,
    stand_in=each_person("helen", _draw),
)
