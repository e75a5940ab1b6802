"""Cache 300-W's training photos whole, with YuNet's regions for the faces that nobody labelled."""

from functools import partial

import numpy as np

from facespace.datasets.cache import unit_shape, write_cache
from facespace.datasets.fetch import provenance
from facespace.datasets.readers import read_w300
from facespace.datasets.scenes import scene_entry
from facespace.geometry.schemes import load_scheme
from facespace.landmarks.yunet import FILE, Yunet
from facespace.parallel import in_parallel
from facespace.workspace.settings import stage

with stage() as (params, (raw, yunet_folder, out)):
    settings, source = params["prepare"]["scenes"], provenance(raw)
    samples = [sample for sample in read_w300(raw, settings.pop("validation")) if sample.split in ("train", "val")]
    upright = unit_shape(np.array([sample.points for sample in samples if sample.split == "train"]))
    yunet = None if source["variant"] == "synthetic" else Yunet(yunet_folder / FILE)  # a drawn photo has one face
    entries = in_parallel(partial(scene_entry, upright=upright, yunet=yunet, **settings), samples)
    write_cache(out, entries, load_scheme("ibug68"), source)
