"""WIDER FACE's training photos: a box on every face, and RetinaFace's five points on many."""

import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from facespace.datasets.dataset import Dataset, Sample, Source, hold_out
from facespace.datasets.record import require
from facespace.errors import InputError, blame
from facespace.formats.images import image_size
from facespace.geometry.regions import region_of_box

LABELS, PHOTOS = "train/label.txt", "images"
USED = r"train/label\.txt|images/\d+--[\w-]+/\w[^/\\]*\.jpg"
SMALLEST = 32  # pixels across; a smaller face's points are too coarse to learn from
WFLW_LIST, WFLW_FACES = "list_98pt_rect_attr_test.txt", 2500


@dataclass(frozen=True, eq=False)
class Scene:
    """A photo and all of its faces: `boxes` `(M, 4)` as x, y, width and height, and `points` `(M, 5, 2)` or NaN."""

    photo: Path
    boxes: np.ndarray
    points: np.ndarray

    def regions(self) -> np.ndarray:
        """Each face's region `(M, 4)`. One without points is taken to be upright."""
        regions = [_region(box, points) for box, points in zip(self.boxes, self.points, strict=True) if box[2:].all()]
        return np.reshape(regions, (-1, 4))


def read_scenes(folder: Path) -> list[Scene]:
    """Every photo, with every box. What lies outside the boxes is background."""
    require(folder)
    scenes = []
    with blame(folder / LABELS, ValueError):
        for name, rows in _blocks(folder).items():
            table = np.array([row.split() for row in rows], float).reshape(len(rows), 20)
            marks = table[:, 4:19].reshape(-1, 5, 3)  # x, y and a flag, which is -1 for an unlabelled point
            points = np.where(marks[..., 2:] < 0, np.nan, marks[..., :2])
            scenes.append(Scene(folder / PHOTOS / name, table[:, :4], points))
    return scenes


def read_wider(folder: Path, validation: float | None = None) -> list[Sample]:
    """The faces of 32 pixels or more that have all five points, each with the region that its box implies.

    Faces that the photo's edge cuts off, with most of their points beyond it, are left out.
    """
    samples = []
    for scene in read_scenes(folder):
        size = image_size(scene.photo)
        for box, points in zip(scene.boxes, scene.points, strict=True):
            in_view = ((points >= 0) & (points < size)).all(1).mean() > 0.5
            if box[2] >= SMALLEST and np.isfinite(points).all() and in_view:
                samples.append(Sample(scene.photo, points, scene.photo.name, region=_region(box, points)))
    return hold_out(samples, validation, "val")


def split_scenes(folder: Path, validation: float) -> list[tuple[Scene, str]]:
    """Every photo with its split, which is `val` where `read_wider` has its faces validate."""
    held = {sample.group for sample in read_wider(folder, validation) if sample.split == "val"}
    return [(scene, "val" if scene.photo.name in held else "train") for scene in read_scenes(folder)]


def validation_scenes(folder: Path, validation: float) -> list[Scene]:
    """The photos that no network trains on."""
    return [scene for scene, split in split_scenes(folder, validation) if split == "val"]


def _region(box: np.ndarray, points: np.ndarray) -> np.ndarray:
    """The square that a face's 68 points would span."""
    x, y, width, height = box
    across, down = points[3:].mean(0) - points[:2].mean(0)  # from eyes to mouth, which a profile does not shorten
    return region_of_box(x, y, width, height, np.nan_to_num(np.arctan2(-across, down)))


def _blocks(folder: Path) -> dict[str, list[str]]:
    """The label file's rows, by photo."""
    blocks = {}
    for block in re.split(r"(?m)^#", (folder / LABELS).read_text("utf-8"))[1:]:
        name, *rows = block.strip().splitlines()
        blocks[name.strip()] = [row for row in rows if row.strip()]
    return blocks


def _leave_out_wflw(folder: Path) -> str:
    """Check that the labels are those of the photos, and remove the photos that WFLW's test faces come from."""
    blocks, listing = _blocks(folder), folder / WFLW_LIST
    photos = {path.relative_to(folder / PHOTOS).as_posix() for path in (folder / PHOTOS).glob("*/*.jpg")}
    if not blocks or not blocks.keys() <= photos:
        raise InputError(f"{LABELS} lists photos that are not there, or none")

    # Only names are compared, since WFLW splits some of WIDER's folders in two. Its sample adds `_face7` to a name.
    rows = listing.read_text("utf-8").strip().splitlines() if listing.is_file() else []
    tested = {re.sub(r"_face\d+$", "", Path(row.split()[-1]).stem) for row in rows}
    left_out = {name for name in photos if Path(name).stem in tested}
    for name in left_out:
        (folder / PHOTOS / name).unlink()
    listing.unlink(missing_ok=True)
    kept = [line for name, faces in blocks.items() if name not in left_out for line in (f"# {name}", *faces)]
    (folder / LABELS).write_text("\n".join(kept) + "\n", "utf-8", newline="")

    if len(rows) >= WFLW_FACES:
        return f"{len(left_out)} photos that hold WFLW's test faces are left out."
    note = "WFLW's test list was missing, so its photos may be among these, and a score on it may be too good."
    return f"{note} Only the {len(left_out)} photos that its sample shows are left out." if rows else note


DATASET = Dataset(
    credit="WIDER FACE: Yang, Luo, Loy and Tang, CVPR 2016. CC BY-NC-ND 4.0. "
    "Its five points: InsightFace (Deng et al., RetinaFace). Non-commercial research.",
    variants={
        "whole": Source(
            {
                "WIDER_train.zip": "https://huggingface.co/datasets/wider_face/resolve/main/data/WIDER_train.zip",
                "retinaface_gt_v1.1.zip": "https://www.dropbox.com/s/7j70r3eeepe4r2g/retinaface_gt_v1.1.zip?dl=1",
            },
            used=f"{USED}|{re.escape(WFLW_LIST)}",
            counts={"*.jpg": 12_880, LABELS: 1},
            optional={  # the whole list replaces the sample's
                "wflw-sample.zip": None,
                "WFLW_annotations.tar.gz": "https://wywu.github.io/projects/LAB/support/WFLW_annotations.tar.gz",
            },
            finish=_leave_out_wflw,
        ),
        "reduced": Source(
            {"wider-reduced.zip": None},
            USED,
            counts={"*.jpg": 1864, LABELS: 1},
            digest="17941f2cc423401881be867e8d32939a2e85db422f2f1a2bd47f337a89b532c4",
        ),
    },
    scheme="wider5",
    read=read_wider,
)
