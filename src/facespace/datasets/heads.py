"""What `portrait` learns from: London's people and new ones made of them, and other faces labelled through their 68."""

import math
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from facespace.datasets.backdrops import backdrop_share, new_backdrop
from facespace.datasets.cache import Cache
from facespace.datasets.caching import Entry, cut_face, write_cache
from facespace.datasets.dataset import Sample
from facespace.datasets.distilled import colour_shares
from facespace.datasets.london import read_london, read_sitters
from facespace.datasets.record import provenance
from facespace.datasets.transfer import Transfer
from facespace.formats.images import read_image
from facespace.geometry.align import move, similarity
from facespace.geometry.recognise import mean_shapes
from facespace.geometry.regions import region_of, region_to_crop
from facespace.geometry.resample import resample
from facespace.geometry.schemes import built_in
from facespace.geometry.turning import turned
from facespace.geometry.warp import Warp
from facespace.landmarks.model import LandmarkModel
from facespace.parallel import in_parallel

FRL, IBUG = built_in("frl189"), built_in("ibug68")
HEAD, CONTEXT = 224, 1.7  # pixels from hairline to chin, and the picture's side in those
SIZE = (round(HEAD * CONTEXT),) * 2
FACE_OUTLINE = [*FRL.parts["jaw"], *FRL.parts["hairline"][::-1]]
EDGES = [point for part in ("jaw", "hairline", "left_ear", "right_ear", "ring") for point in FRL.parts[part]]
BELOW_THE_BROWS = [point for part in ("jaw", "left_brow", "right_brow") for point in FRL.parts[part]]
SHAPE_RANGE = (-0.3, 1.2)  # how far a new person's shape lies from one parent's toward the other's
TURN_RANGE = (math.radians(8), math.radians(35))  # a further turn smears the ear


class Head(NamedTuple):
    """A level head on a canvas of `SIZE`: its 189 labels, a teacher's 68 points, and each pixel's share of wall."""

    image: np.ndarray
    points: np.ndarray
    few: np.ndarray
    backdrop: np.ndarray

    def mirrored(self) -> "Head":
        """The head's mirror image."""
        flipped = FRL.flip(self.points, SIZE[0]), IBUG.flip(self.few, SIZE[0])
        return Head(cv2.flip(self.image, 1), *flipped, cv2.flip(self.backdrop, 1))


def prepare_heads(
    london: Path,
    faces_folder: Path,
    teacher_file: Path,
    out: Path,
    transferred: Path,
    seed: int,
    validation: float,
    per_person: int,
    **shares: float,
) -> None:
    """Cache London with `per_person` `new_people` in `out`, and faces with only inner points in `transferred`."""
    samples, teacher, faces = read_london(london, validation), LandmarkModel(teacher_file, 1), Cache(faces_folder)
    heads = list(in_parallel(lambda sample: _head(sample, teacher), samples))
    training = [head for head, sample in zip(heads, samples, strict=True) if sample.split == "train"]
    people = (Entry(head.image, head.points, sample.split) for head, sample in zip(heads, samples, strict=True))
    made = new_people(training, faces, per_person * len(training), seed, **shares)
    write_cache(out, chain(people, made), FRL, provenance(london))

    transfer = Transfer(np.array([head.few for head in training]), np.array([head.points for head in training]))
    rows = [*faces.rows("train"), *faces.rows("val")]
    others = (Entry(faces.image(row), transfer(faces.labels[row]), faces.splits[row]) for row in rows)
    write_cache(transferred, chain(others, _smiles(london, samples, teacher, transfer)), FRL, faces.source)


def _head(sample: Sample, teacher: LandmarkModel) -> Head:
    mean = mean_shapes()[FRL.name][FRL.scored]
    view = region_to_crop(region_of(sample.points[FRL.scored], mean - mean.mean(0)), SIZE, CONTEXT)
    image, points = resample(read_image(sample.photo), view, SIZE), move(view, sample.points)
    few = teacher.locate(image, region_of(points[BELOW_THE_BROWS])).points
    return Head(image, points, few, backdrop_share(image, points[FACE_OUTLINE]))


def _smiles(london: Path, samples: Sequence[Sample], teacher: LandmarkModel, transfer: Transfer) -> Iterator[Entry]:
    """The smiling photos of the people who train, with the teacher's points carried over (model-labelled)."""
    training = {sample.group for sample in samples if sample.split == "train"}
    for sitter in read_sitters(london):
        if sitter.name in training:
            image = read_image(sitter.smiling)
            few = teacher.locate(image, region_of(sitter.points[BELOW_THE_BROWS])).points
            image, few, _ = cut_face(image, few, HEAD, 1.5 * CONTEXT)
            yield Entry(image, transfer(few), "train")


def new_people(
    heads: Sequence[Head], photos: Cache, count: int, seed: int, patchwork: float, backdrops: float, turns: float
) -> Iterator[Entry]:
    """Morphs between two heads. The last three are the shares that are patched, before a new background, and turned."""
    parents, photo_rows = [*heads, *(head.mirrored() for head in heads)], photos.rows("train")

    def make(index: int) -> Entry:
        random = np.random.default_rng([seed, index])
        first, second = random.choice(len(parents), 2, replace=False)
        head = _morph(parents[first], parents[second], random, patchwork)
        layers, points = np.dstack([head.image, head.backdrop]), head.points
        if random.random() < turns:
            layers, points = turned(layers, head.few, random.uniform(*TURN_RANGE), points, EDGES)
        image, wall = layers[..., :3].round().astype(np.uint8), np.ascontiguousarray(layers[..., 3])
        if random.random() < backdrops:
            behind = new_backdrop(photos.image(random.choice(photo_rows)), SIZE, random)
            image = cv2.blendLinear(image, behind, 1 - wall, wall)
        return Entry(image, points, "morph")

    return in_parallel(make, range(count))


def _morph(a: Head, b: Head, random: np.random.Generator, patchwork: float) -> Head:
    """The middle and the rim of the head go their own ways, so that an ear's place cannot be told from the eyes'."""
    start, other = np.vstack([a.points, a.few]), np.vstack([b.points, b.few])
    toward = move(similarity(b.points, a.points), other) - start
    outwardness = (np.square(start - start.mean(0)).sum(1, keepdims=True) / (HEAD / 2) ** 2).clip(0, 1)
    middle, rim = random.uniform(*SHAPE_RANGE, 2)
    points, few = np.split(start + (middle + (rim - middle) * outwardness) * toward, [FRL.count])

    warp, share = Warp(a.points, SIZE), colour_shares(SIZE, patchwork, random)
    images = [warp.apply(head.image, head.points, points) for head in (a, b)]
    walls = [warp.apply(head.backdrop, head.points, points) for head in (a, b)]
    return Head(cv2.blendLinear(*images, 1 - share, share), points, few, cv2.blendLinear(*walls, 1 - share, share))
