"""Whole photos with the region of every face, for training the finder."""

import numpy as np

from facespace.datasets.cache import Entry, cut_face
from facespace.datasets.readers import Sample
from facespace.formats.images import read_image
from facespace.geometry.regions import distinct, region_of
from facespace.landmarks.yunet import Yunet

MAX_FACES = 24


def scene_entry(sample: Sample, upright: np.ndarray, yunet: Yunet | None, face: int, context: float) -> Entry:
    """Labels are `(MAX_FACES, 4)` regions padded with NaN: the labelled face, then any that YuNet adds."""
    image, points, _ = cut_face(read_image(sample.photo), sample.points, face, context)
    regions = region_of(points, upright)[None]
    if yunet:
        regions = np.vstack([regions, yunet.regions(image, smallest=12)[:, :4]])
    regions = regions[distinct(regions)[:MAX_FACES]]
    return Entry(image, np.vstack([regions, np.full((MAX_FACES - len(regions), 4), np.nan)]), sample.split)
