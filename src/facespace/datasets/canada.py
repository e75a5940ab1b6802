"""Canada: 40 young adults in studio portraits with WebMorph's 189 points. It is London's test set, and never trains."""

from pathlib import Path

from facespace.datasets.dataset import Dataset, Sample, Source
from facespace.datasets.record import provenance, require
from facespace.datasets.synthetic import Random, each_person, photograph, save
from facespace.datasets.synthetic_photo import Person
from facespace.datasets.synthetic_shape import Head
from facespace.datasets.synthetic_template import template_points
from facespace.formats.images import photos_in
from facespace.formats.points import read_points, write_points

# The set's figshare record mixes these photos with manipulated versions. Its author's R package has them alone.
ADDRESS = "https://github.com/debruine/webmorphR.stim/archive/437f2b980f2f8a4faffe269ccc836d5f1ca3f7b6.zip"
USED = r"canada/\d{3}[fm]\.(jpg|tem)"
COUNTS = {"*.jpg": 40, "*.tem": 40}
REDUCED_UNIT = 2  # the reduced photos are 675 pixels wide, and the publisher's 1350


def read_canada(folder: Path) -> list[Sample]:
    """The portraits, all of them `test`."""
    require(folder)
    unit = REDUCED_UNIT if provenance(folder)["variant"] == "reduced" else 1
    photos = photos_in(folder)
    return [Sample(photo, read_points(photo.with_suffix(".tem")), photo.stem, "test", unit) for photo in photos]


def _draw(out: Path, number: int, person: Person, random: Random) -> None:
    photo = out / "canada" / f"{number:03}{'fm'[number % 2]}.jpg"
    head = Head(person.build)
    image, points = photograph(random, person, head, template_points, (192, 256), 110, 0.3, 0, (160, 160, 160))
    save(photo, image)
    write_points(photo.with_suffix(".tem"), points)


DATASET = Dataset(
    credit="Canada (Young Adult White Faces with Manipulated Versions): DeBruine and Jones, 2017. CC BY.",
    variants={
        "whole": Source({"webmorphR.stim.zip": ADDRESS}, USED, COUNTS),
        "reduced": Source(
            {"canada-reduced.zip": None},
            USED,
            COUNTS,
            digest="cc85fbff8d1d8371e8d8cd46d90402caf07165ec851b8df1cf1dc96b61b2ad2c",
        ),
    },
    scheme="frl189",
    read=read_canada,
    stand_in=each_person("canada", _draw),
)
