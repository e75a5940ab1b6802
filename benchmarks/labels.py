"""Reading and converting labels: a folder of landmark files, and one listing."""

import json
from functools import partial
from pathlib import Path

import numpy as np

import facespace as fs
from benchmarks.harness import command, race
from benchmarks.inputs import drawn, folder_of


def run() -> None:
    faces = [drawn(who) for who in range(50)]
    for count in (1000, 10_000):
        folder = Path(folder_of(f"labelled{count}", count, faces, True))
        race(f"read labels, {count:,} photos with `.pts` files", partial(fs.read_labels, folder), rounds=1)
        listing = folder / "coco.json"
        listing.write_text(json.dumps(_as_coco(fs.read_labels(folder).faces)))
        race(f"read labels, {count:,} faces in COCO", partial(fs.read_labels, listing), rounds=1)
        command(f"convert {count:,} `.pts` files to `.tem`", f"landmarks {folder} --out tem{count} --format tem")


def _as_coco(faces: list[tuple[Path, np.ndarray]]) -> dict[str, object]:
    images = [{"id": number, "file_name": photo.name} for number, (photo, _) in enumerate(faces)]
    triples = [np.insert(points, 2, 2, axis=1).ravel().tolist() for _, points in faces]
    return {"images": images, "annotations": [{"image_id": n, "keypoints": row} for n, row in enumerate(triples)]}
