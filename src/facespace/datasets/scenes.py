"""300-W's and WIDER's photos with the region of every face, for training the finder."""

from collections.abc import Iterator
from functools import partial
from itertools import chain
from pathlib import Path

import numpy as np

from facespace.datasets.cache import unit_shape
from facespace.datasets.caching import Entry, cut_face, write_cache
from facespace.datasets.dataset import Sample
from facespace.datasets.record import is_missing, pass_on, provenance
from facespace.datasets.w300 import read_w300
from facespace.datasets.wider import Scene, split_scenes
from facespace.formats.images import image_size, read_image
from facespace.geometry.align import move
from facespace.geometry.regions import centred_in, distinct, region_of
from facespace.geometry.resample import resize
from facespace.geometry.schemes import load_scheme
from facespace.landmarks.yunet import FILE, Yunet
from facespace.parallel import in_parallel

MAX_FACES = 64  # in a photo; a larger crowd's are mostly too small to find
SMALLEST = 12  # pixels; a photo needs one face as large


def prepare_scenes(
    w300: Path,
    weights: Path,
    wider: Path,
    out: Path,
    validation: float,
    wider_validation: float,
    face: int,
    context: float,
) -> None:
    """Cache both sets' training and validation photos. YuNet, in `weights`, marks 300-W's unlabelled faces."""
    source = provenance(w300)
    is_drawn = source["variant"] == "synthetic"  # a drawn photo has one face
    for needed in [w300] if is_drawn else [w300, weights]:
        if is_missing(needed):
            pass_on(needed, out)
            return
    samples = [sample for sample in read_w300(w300, validation) if sample.split in ("train", "val")]
    upright = unit_shape(np.array([sample.points for sample in samples if sample.split == "train"]))
    yunet = None if is_drawn else Yunet(weights / FILE)
    entries = in_parallel(partial(scene_entry, upright=upright, yunet=yunet, face=face, context=context), samples)
    if is_missing(wider):
        source |= {"mixed": {"wider": "left out"}}
    else:
        entries = chain(entries, _everyday_entries(wider, wider_validation, face))
        credit, variant = (provenance(wider)[key] for key in ("credit", "variant"))
        source |= {"mixed": {"wider": variant}, "credit": f"{source['credit']} {credit}"}
    write_cache(out, entries, load_scheme("ibug68"), source)


def scene_entry(sample: Sample, upright: np.ndarray, yunet: Yunet | None, face: int, context: float) -> Entry:
    """The labels are regions: that of the labelled face, then any that YuNet adds."""
    image, points, _ = cut_face(read_image(sample.photo), sample.points, face, context)
    regions = region_of(points, upright)[None]
    if yunet:
        regions = np.vstack([regions, yunet.regions(image, smallest=SMALLEST)[:, :4]])
    return Entry(image, _padded(regions[distinct(regions)[:MAX_FACES]]), sample.split)


def _everyday_entries(wider: Path, validation: float, face: int) -> Iterator[Entry]:
    """WIDER's photos, shrunk until no face is over `face` pixels. Their splits are `train` and `val`."""

    def entry(job: tuple[Scene, str]) -> Entry | None:
        scene, split = job
        regions = centred_in(scene.regions(), image_size(scene.photo))
        if not 0 < len(regions) <= MAX_FACES or regions[:, 2].max() < SMALLEST:
            return None
        image, matrix = resize(read_image(scene.photo), min(1, face / regions[:, 2].max()))
        shrunk = np.column_stack([move(matrix, regions[:, :2]), regions[:, 2] * matrix[0, 0], regions[:, 3]])
        return Entry(image, _padded(shrunk), split)

    return filter(None, in_parallel(entry, split_scenes(wider, validation)))


def _padded(regions: np.ndarray) -> np.ndarray:
    """`(MAX_FACES, 4)`, with NaN after the last face."""
    return np.vstack([regions, np.full((MAX_FACES - len(regions), 4), np.nan)])
