"""From a fetched set to the cache that a training reads."""

from functools import partial
from pathlib import Path

import numpy as np

from facespace.datasets.cache import Entry, face_entry, photo_entry, unit_shape, write_cache
from facespace.datasets.fetch import provenance
from facespace.datasets.readers import read_helen, read_imm, read_w300
from facespace.geometry.align import align
from facespace.geometry.schemes import load_scheme
from facespace.parallel import in_parallel


def prepare_imm(raw: Path, out: Path, validation: float, width: int) -> None:
    """Whole photos, `width` pixels wide."""
    entries = in_parallel(partial(photo_entry, width=width), read_imm(raw, validation))
    write_cache(out, entries, load_scheme("imm58"), provenance(raw))


def prepare_w300(raw: Path, out: Path, validation: float, face: int, context: float) -> None:
    """Each labelled face, cut out."""
    entries = in_parallel(partial(face_entry, face=face, context=context), read_w300(raw, validation))
    write_cache(out, entries, load_scheme("ibug68"), provenance(raw))


def prepare_helen(raw: Path, out: Path, validation: float) -> None:
    """Points only, each aligned to the training faces' mean shape."""
    samples, no_image = read_helen(raw, validation), np.empty((0, 0, 3), np.uint8)
    mean = unit_shape(np.array([sample.points for sample in samples if sample.split == "train"]))
    entries = (Entry(no_image, align(sample.points, mean), sample.split) for sample in samples)
    write_cache(out, entries, load_scheme("helen194"), provenance(raw))
