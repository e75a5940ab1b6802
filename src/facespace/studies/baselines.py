"""The guess that a landmark model must beat: the mean shape, placed without a look at the picture."""

from collections.abc import Sequence

import numpy as np

from facespace.datasets.dataset import Sample
from facespace.formats.images import image_size
from facespace.geometry.align import invert, move, scaling
from facespace.geometry.regions import region_of, region_to_crop


def mean_shape_guesses(train: Sequence[Sample], test: Sequence[Sample], boxed: bool) -> np.ndarray:
    """Points `(len(test), N, 2)`: where the training faces' points lie on average, in the true box or the picture."""

    def view(sample: Sample) -> np.ndarray:
        if boxed:
            return region_to_crop(region_of(sample.points), (1, 1))
        width, height = image_size(sample.photo)
        return scaling(1 / width, 1 / height)

    mean = np.mean([move(view(sample), sample.points) for sample in train], 0)
    return np.array([move(invert(view(sample)), mean) for sample in test])
