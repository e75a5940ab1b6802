"""300-W's photos with the region of every face, for training the finder."""

from functools import partial
from pathlib import Path

import numpy as np

from facespace.datasets.cache import unit_shape
from facespace.datasets.caching import Entry, cut_face, write_cache
from facespace.datasets.dataset import Sample
from facespace.datasets.record import is_missing, pass_on, provenance
from facespace.datasets.w300 import read_w300
from facespace.formats.images import read_image
from facespace.geometry.regions import distinct, region_of
from facespace.geometry.schemes import load_scheme
from facespace.landmarks.yunet import FILE, Yunet
from facespace.parallel import in_parallel

MAX_FACES = 24


def prepare_scenes(raw: Path, weights: Path, out: Path, validation: float, face: int, context: float) -> None:
    """Cache the training and validation photos in `raw`. YuNet, in `weights`, marks the faces that nobody labelled."""
    source = provenance(raw)
    is_drawn = source["variant"] == "synthetic"  # a drawn photo has one face
    for needed in [raw] if is_drawn else [raw, weights]:
        if is_missing(needed):
            pass_on(needed, out)
            return
    samples = [sample for sample in read_w300(raw, validation) if sample.split in ("train", "val")]
    upright = unit_shape(np.array([sample.points for sample in samples if sample.split == "train"]))
    yunet = None if is_drawn else Yunet(weights / FILE)
    entries = in_parallel(partial(scene_entry, upright=upright, yunet=yunet, face=face, context=context), samples)
    write_cache(out, entries, load_scheme("ibug68"), source)


def scene_entry(sample: Sample, upright: np.ndarray, yunet: Yunet | None, face: int, context: float) -> Entry:
    """Labels are `(MAX_FACES, 4)` regions padded with NaN: the labelled face, then any that YuNet adds."""
    image, points, _ = cut_face(read_image(sample.photo), sample.points, face, context)
    regions = region_of(points, upright)[None]
    if yunet:
        regions = np.vstack([regions, yunet.regions(image, smallest=12)[:, :4]])
    regions = regions[distinct(regions)[:MAX_FACES]]
    return Entry(image, np.vstack([regions, np.full((MAX_FACES - len(regions), 4), np.nan)]), sample.split)
