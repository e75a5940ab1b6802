"""Scores on what 300-W's easy photos lack: faces any way up, tight crops, and scenes with much that is no face."""

from collections.abc import Sequence

import numpy as np

from facespace.datasets.dataset import Sample
from facespace.datasets.wider import SMALLEST, Scene
from facespace.formats.images import read_image
from facespace.geometry.align import bounds, from_complex, move
from facespace.geometry.regions import centred_in, is_among
from facespace.geometry.resample import GREY, corners, resample, size_of
from facespace.landmarks.evaluation import Outcome, assess
from facespace.landmarks.find import FaceFinder
from facespace.parallel import in_parallel

GOLDEN_ANGLE = np.pi * (3 - np.sqrt(5))  # its multiples spread evenly round the circle, however many there are


def rotated(image: np.ndarray, points: np.ndarray, angle: float) -> tuple[np.ndarray, np.ndarray]:
    """The photo and its points, turned by `angle` radians on a grey canvas that holds all of it."""
    matrix = from_complex(np.exp(1j * angle), 0)
    reach = move(matrix, corners(size_of(image)))
    matrix[:, 2] = -0.5 - reach.min(0)
    width, height = np.ceil(np.ptp(reach, axis=0)).astype(int).tolist()
    return resample(image, matrix, (width, height), GREY), move(matrix, points)


def any_angle_outcomes(finder: FaceFinder, samples: Sequence[Sample]) -> list[Outcome]:
    """Each face's outcome once its photo is turned, by another angle each."""

    def assess_turned(number: int) -> Outcome:
        sample = samples[number]
        return assess(finder, *rotated(read_image(sample.photo), sample.points, number * GOLDEN_ANGLE), sample.unit)

    return list(in_parallel(assess_turned, range(len(samples))))


def cropped_outcomes(finder: FaceFinder, samples: Sequence[Sample]) -> list[Outcome]:
    """Each face's outcome once its photo is cut down to the box around its points."""

    def assess_cropped(sample: Sample) -> Outcome:
        left, top, right, bottom = bounds(sample.points).round().astype(int).clip(0)
        crop = read_image(sample.photo)[top : bottom + 1, left : right + 1]
        return assess(finder, crop, sample.points - (left, top), sample.unit)

    return list(in_parallel(assess_cropped, samples))


def scene_scores(finder: FaceFinder, scenes: Sequence[Scene]) -> dict[str, float]:
    """How many of the faces of 32 pixels or more are found, and how many finds lie where no face has a box."""

    def count(scene: Scene) -> tuple[int, int, int]:
        image, boxed = read_image(scene.photo), scene.regions()
        finds = [finder.model.region(face.points) for face in finder.find(image)]
        wanted = centred_in(boxed[boxed[:, 2] >= SMALLEST], size_of(image))
        false_faces = sum(not is_among(find, boxed) for find in finds)
        return len(wanted), sum(is_among(face, finds) for face in wanted), false_faces

    faces, found, false_faces = np.sum(list(in_parallel(count, scenes)), 0).tolist()
    found_percent = 100 * found / max(faces, 1)
    return {"photos": len(scenes), "faces": faces, "found_percent": found_percent, "false_faces": false_faces}
