"""WIDER's faces with a teacher's 68 points (model-labelled), where those agree with the five that people placed."""

from pathlib import Path

import numpy as np

from facespace.datasets.cache import Cache
from facespace.datasets.caching import Entry, write_cache
from facespace.datasets.record import is_missing, pass_on
from facespace.geometry.correspondence import corresponding
from facespace.geometry.schemes import Scheme
from facespace.landmarks.model import LandmarkModel
from facespace.parallel import in_parallel


def disagreement(points: np.ndarray, scheme: Scheme, few: np.ndarray, few_scheme: Scheme) -> float:
    """The mean distance in pixels between the `few` labels and the same places among `points`, eyes included."""
    own, theirs = corresponding(scheme, few_scheme)
    misses = np.vstack([points[own] - few[theirs], scheme.eyes(points) - few_scheme.eyes(few)])
    return float(np.hypot(*misses.T).mean())


def teach(folder: Path, teacher_file: Path, out: Path, smallest: float, least_confidence: float, within: float) -> None:
    """Cache the training faces of `smallest` pixels or more on which the teacher comes `within` a share of the face."""
    if is_missing(folder):
        pass_on(folder, out)
        return
    faces, teacher = Cache(folder), LandmarkModel(teacher_file, 1)

    def label(row: int) -> Entry | None:
        image, region = faces.image(row), faces.regions[row]
        face = teacher.locate(image, region)
        agrees = disagreement(face.points, teacher.scheme, faces.labels[row], faces.scheme) <= within * region[2]
        return Entry(image, face.points, "train") if agrees and face.confidence >= least_confidence else None

    rows = [row for row in faces.rows("train") if faces.regions[row, 2] >= smallest]
    write_cache(out, filter(None, in_parallel(label, rows)), teacher.scheme, faces.source)
