"""FEI's photos with a model's points (model-labelled), which correspond with those of any photo."""

from pathlib import Path

import numpy as np

from facespace.datasets.fei import read_fei
from facespace.datasets.record import is_missing
from facespace.geometry.align import bounds
from facespace.landmarks.find import FaceFinder
from facespace.parallel import in_parallel


def detect(finder: FaceFinder, fei: Path) -> np.ndarray:
    """Points `(people, 2, N, 2)`, for no people if the set is missing. Its labels give the boxes, so none is missed."""
    shape = (-1, 2, finder.model.scheme.count, 2)
    if is_missing(fei):
        return np.empty(0).reshape(shape)
    images, labels = read_fei(fei)
    faces = in_parallel(lambda at: finder.find(images[at], bounds(labels[at]))[0], np.ndindex(images.shape[:2]))
    return np.reshape([face.points for face in faces], shape)
