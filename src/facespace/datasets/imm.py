"""IMM: 40 people in six studio photos each, with 58 points."""

from collections.abc import Iterator
from pathlib import Path

from facespace.datasets.caching import Entry
from facespace.datasets.dataset import Dataset, Sample, Source, hold_out
from facespace.datasets.record import require
from facespace.datasets.synthetic import Random, any_pose, each_person, photograph, save
from facespace.datasets.synthetic_photo import Person
from facespace.datasets.synthetic_shape import Head
from facespace.formats.images import photos_in, read_image
from facespace.formats.points import read_points
from facespace.geometry.align import move
from facespace.geometry.resample import resize
from facespace.parallel import in_parallel

SIZE = (640, 480)
ADDRESS = "https://web.archive.org/web/20210305094647/http://www2.imm.dtu.dk/~aam/datasets/imm_face_db.tar.gz"


def read_imm(folder: Path, validation: float | None = None) -> list[Sample]:
    """People 1 to 32 train and validate; 33 to 40 are the test set."""
    require(folder)
    samples = []
    for photo in photos_in(folder):
        person, points = photo.name[:2], read_points(photo.with_suffix(".asf"), SIZE)
        samples.append(Sample(photo, points, person, "test" if person > "32" else "train"))
    return hold_out(samples, validation, "val")


def _whole_photos(samples: list[Sample], width: int = 320) -> Iterator[Entry]:
    def entry(sample: Sample) -> Entry:
        image = read_image(sample.photo)
        image, matrix = resize(image, width / image.shape[1])
        return Entry(image, move(matrix, sample.points), sample.split, sample.unit / matrix[0, 0])

    return in_parallel(entry, samples)


def _draw(out: Path, number: int, person: Person, random: Random) -> None:
    """The real set's kinds of photo: neutral, happy, turned each way, lit from the side, and any expression."""
    poses = [Head(person.build, smile, turn) for smile, turn in ((0, 0), (1, 0), (0, -0.35), (0, 0.35), (0, 0))]
    for kind, head in enumerate([*poses, any_pose(random, person)], 1):
        image, points = photograph(random, person, head, "imm58", SIZE, 190, 1, float(kind == 5), (70, 120, 110))
        save(out / f"{number:02}-{kind}m.jpg", image)
        rows = "".join(f"0 0 {x:.6f} {y:.6f} 0 0 0\n" for x, y in (points + 0.5) / SIZE)
        (out / f"{number:02}-{kind}m.asf").write_text(f"58\n{rows}")


DATASET = Dataset(
    credit="IMM: Stegmann, Ersbøll and Larsen, IEEE TMI 22(10), 2003. Education and research.",
    variants={
        "whole": Source(
            {"imm_face_db.tar.gz": ADDRESS},
            used=r"\d\d-\d[mf]\.(jpg|asf)",
            counts={"*.jpg": 240, "*.asf": 240},
            digest="2b850876c6b5ec791ccf5b3ebe2b1482da53066fc7e2a73535012ac0e5a35619",
        )
    },
    scheme="imm58",
    read=read_imm,
    entries=_whole_photos,
    stand_in=each_person("imm", _draw),
)
