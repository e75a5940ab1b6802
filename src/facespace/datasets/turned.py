"""300-W's faces, turned toward profile, which it has none of."""

import math
from pathlib import Path

import numpy as np

from facespace.datasets.cache import Cache
from facespace.datasets.caching import Entry, write_cache
from facespace.geometry.align import move
from facespace.geometry.regions import region_of, region_to_crop
from facespace.geometry.resample import resample
from facespace.geometry.turning import turn_of, turned
from facespace.parallel import in_parallel

FACE, CONTEXT = 150, 1.9
LEAST_TURN, MOST_TURN = math.radians(12), math.radians(58)  # at once; a further turn smears the near cheek


def turn_faces(faces_folder: Path, out: Path, seed: int, per_face: float, degrees: list[float]) -> None:
    """Cache about `per_face` turned copies of each training face, and one of each validation face.

    Each ends up turned by an angle in the range `degrees`. Faces that are turned already start more copies.
    """
    faces, size = Cache(faces_folder), (round(FACE * CONTEXT),) * 2
    views = [region_to_crop(region_of(points, faces.upright), size, CONTEXT) for points in faces.labels]
    turns = np.array([turn_of(move(view, points)) for view, points in zip(views, faces.labels, strict=True)])
    training = faces.rows("train")
    weights = abs(turns[training]) + LEAST_TURN
    drawn = np.random.default_rng(seed).choice(training, math.ceil(per_face * len(training)), p=weights / weights.sum())

    def make(job: tuple[int, int]) -> Entry:
        number, row = job
        image, points = resample(faces.image(row), views[row], size), move(views[row], faces.labels[row])
        if turns[row] < 0:  # all look right; a training flips half of them
            image, points = image[:, ::-1], faces.scheme.flip(points, size[0])
        wanted = math.radians(np.random.default_rng([seed, number]).uniform(min(degrees), max(degrees)))
        angle = np.clip(wanted - abs(turns[row]), LEAST_TURN, MOST_TURN)
        return Entry(*turned(image, points, angle, points, faces.scheme.parts["jaw"]), faces.splits[row])

    write_cache(out, in_parallel(make, enumerate([*drawn, *faces.rows("val")])), faces.scheme, faces.source)
