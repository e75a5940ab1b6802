"""More faces for the shipped models: unlabelled ones that a teacher labels, and morphs between labelled ones."""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path

import cv2
import numpy as np
from scipy.spatial.distance import cdist

from facespace.datasets.cache import Cache
from facespace.datasets.caching import Entry, cut_face, write_cache
from facespace.datasets.restyling import as_infant, with_eyes_shut
from facespace.geometry.align import align, move
from facespace.geometry.regions import region_of, region_to_crop
from facespace.geometry.warp import Warp
from facespace.landmarks.model import LandmarkModel
from facespace.landmarks.traits import traits
from facespace.parallel import in_parallel

FACE, CONTEXT = 150, 1.7
SHUT_SHARE, INFANT_SHARE = 0.08, 0.06  # of the morphs; judgements, small enough to leave the usual faces their weight


def distil(
    faces_folder: Path,
    scenes_folder: Path,
    teacher: Path,
    out: Path,
    seed: int,
    morphs_per_face: float,
    patchwork: float,
    smallest: float,
    least_confidence: float,
) -> None:
    """Write the cache of `faces_folder` again, with `bystanders` and `morphs` added to its training faces."""
    faces = Cache(faces_folder)
    entries = chain(
        (Entry(faces.image(row), faces.labels[row], split, faces.units[row]) for row, split in enumerate(faces.splits)),
        bystanders(
            Cache(scenes_folder), len(faces.rows("train")), LandmarkModel(teacher, 1), smallest, least_confidence
        ),
        morphs(faces, round(morphs_per_face * len(faces.rows("train"))), seed, patchwork),
    )
    write_cache(out, entries, faces.scheme, faces.source)


def bystanders(
    scenes: Cache, photos: int, teacher: LandmarkModel, smallest: float, least_confidence: float
) -> Iterator[Entry]:
    """The unlabelled faces of the first training `photos`, 300-W's, with the teacher's points (model-labelled)."""

    def label(job: tuple[int, np.ndarray]) -> Entry | None:
        face = teacher.locate(scenes.image(job[0]), job[1])
        if face.confidence < least_confidence:
            return None
        return Entry(*cut_face(scenes.image(job[0]), face.points, FACE, CONTEXT)[:2], "train")

    rows = scenes.rows("train")[:photos]
    jobs = [(row, region) for row in rows for region in scenes.labels[row, 1:] if region[2] >= smallest]
    return filter(None, in_parallel(label, jobs))


def _chances(faces: Cache, rows: np.ndarray) -> np.ndarray:
    """How often each face starts a morph. The darkest and the most turned quarters, served worst, count more."""
    measured = [traits(faces.image(row), faces.labels[row], faces.scheme) for row in rows]
    lightness, turn = (np.array([face[name] for face in measured]) for name in ("skin lightness", "head turn"))
    weights = 1 + 2.0 * (lightness < np.quantile(lightness, 0.25)) + 2.0 * (turn > np.quantile(turn, 0.75))
    return weights / weights.sum()


def colour_shares(size: tuple[int, int], patchwork: float, random: np.random.Generator) -> np.ndarray:
    """The second face's share of each pixel of a square morph: up to half all over or, so often, all in patches."""
    even = np.full(size, max(0, random.uniform(-0.2, 0.5)), np.float32)
    if random.random() >= patchwork:
        return even
    noise = random.standard_normal((random.integers(4, 9),) * 2, np.float32)
    return (0.5 + 1.5 * cv2.resize(noise, size, interpolation=cv2.INTER_CUBIC)).clip(0, 1)


def morphs(faces: Cache, count: int, seed: int, patchwork: float) -> Iterator[Entry]:
    """New people: a training face moved toward the shape, and part of the way toward the colour, of a similar pose.

    The labels are the same mix of the two faces' labels. A share `patchwork` takes each face's colour in patches.
    Some get an infant's proportions, and some have their eyes shut.
    """
    rows, size = faces.rows("train"), (round(FACE * CONTEXT),) * 2
    shapes = np.array([align(faces.labels[row], faces.upright).ravel() for row in rows])
    similar, chances = cdist(shapes, shapes).argsort(1)[:, 1 : 2 + len(rows) // 12], _chances(faces, rows)

    def make(index: int) -> Entry:
        random = np.random.default_rng([seed, index])
        first = random.choice(len(rows), p=chances)
        pair = rows[[first, random.choice(similar[first])]]
        a, b = faces.labels[pair]
        start = move(region_to_crop(region_of(a, faces.upright), size, CONTEXT), a)
        points = start + random.uniform(0.3, 1) * (align(b, start) - start)
        if random.random() < INFANT_SHARE:
            points = as_infant(points, random)
        warp, share = Warp(points, size), colour_shares(size, patchwork, random)
        if random.random() < SHUT_SHARE:  # after the mesh is made, since shut lids would not triangulate as eyes
            points = with_eyes_shut(points, random)
        warped = [warp.apply(faces.image(row), faces.labels[row], points) for row in pair]
        return Entry(cv2.blendLinear(*warped, 1 - share, share), points, "morph")

    return in_parallel(make, range(count))
