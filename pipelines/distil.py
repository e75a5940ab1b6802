"""Widen 300-W's training set with bystanders that the detector labels and with morphs. The other splits stay."""

from itertools import chain

from facespace.datasets.cache import Cache
from facespace.datasets.caching import Entry, write_cache
from facespace.datasets.distilled import bystanders, morphs
from facespace.landmarks.model import LandmarkModel
from facespace.workspace.settings import stage

with stage() as (params, (faces_folder, scenes_folder, teacher, out)):
    settings, faces = params["distil"], Cache(faces_folder)
    count = round(settings["morphs_per_face"] * len(faces.rows("train")))
    entries = chain(
        (Entry(faces.image(row), faces.labels[row], split, faces.units[row]) for row, split in enumerate(faces.splits)),
        bystanders(Cache(scenes_folder), LandmarkModel(teacher, 1), settings["smallest"], settings["least_confidence"]),
        morphs(faces, count, params["seed"], settings["patchwork"]),
    )
    write_cache(out, entries, faces.scheme, faces.source)
