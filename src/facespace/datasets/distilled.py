"""More faces for the shipped models: unlabelled ones that a teacher labels, and morphs between labelled ones."""

from collections.abc import Iterator

import numpy as np

from facespace.datasets.cache import Cache, Entry, cut_face
from facespace.geometry.align import align, move, similarity
from facespace.geometry.regions import region_of, region_to_crop
from facespace.geometry.resample import network_input
from facespace.geometry.warp import Warp
from facespace.landmarks.model import LandmarkModel
from facespace.parallel import in_parallel

FACE, CONTEXT = 150, 1.7


def bystanders(scenes: Cache, teacher: LandmarkModel, smallest: float, least_confidence: float) -> Iterator[Entry]:
    """The faces of the training photos that nobody labelled, with the teacher's points (model-labelled)."""

    def label(job: tuple[int, np.ndarray]) -> Entry | None:
        face = teacher.locate(scenes.image(job[0]), job[1])
        if face.confidence < least_confidence:
            return None
        return Entry(*cut_face(scenes.image(job[0]), face.points, FACE, CONTEXT)[:2], "train")

    jobs = [(row, region) for row in scenes.rows("train") for region in scenes.labels[row, 1:] if region[2] >= smallest]
    return filter(None, in_parallel(label, jobs))


def morphs(faces: Cache, count: int, seed: int) -> Iterator[Entry]:
    """New people: a training face moved toward the shape, and part of the way toward the colour, of a similar pose.

    The labels are the same mix of the two faces' labels.
    """
    rows, size = faces.rows("train"), (round(FACE * CONTEXT),) * 2
    shapes = np.array([align(faces.labels[row], faces.upright).ravel() for row in rows])

    def make(index: int) -> Entry:
        random, first = np.random.default_rng([seed, index]), index % len(rows)
        similar = np.argsort(np.linalg.norm(shapes - shapes[first], axis=1))[1 : 2 + len(rows) // 12]
        a, b = rows[first], rows[random.choice(similar)]
        view_a = region_to_crop(region_of(faces.labels[a], faces.upright), size, CONTEXT)
        points_a = move(view_a, faces.labels[a])
        view_b = similarity(faces.labels[b], points_a)
        points_b = move(view_b, faces.labels[b])
        image_a, image_b = network_input(faces.image(a), view_a, size), network_input(faces.image(b), view_b, size)
        shape, colour = random.uniform(0.3, 1), max(0, random.uniform(-0.2, 0.5))
        points = points_a + shape * (points_b - points_a)
        return Entry(Warp(points, size).blend(image_a, points_a, image_b, points_b, shape, colour), points, "train")

    return in_parallel(make, range(count))
