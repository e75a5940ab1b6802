"""Face landmarks, morphs, eigenfaces and Chernoff faces. Names load on first use, which keeps the import instant."""

import os
from importlib import import_module
from typing import Any

# Libraries read these as they are imported. What the user has set stays.
_ENVIRONMENT = {
    "ORT_DISABLE_TELEMETRY": "1",
    "MLFLOW_DISABLE_TELEMETRY": "true",
    "NO_ALBUMENTATIONS_UPDATE": "1",
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "DVC_NO_ANALYTICS": "1",
}
# torch's threads spin while they wait, so a training crawls when anything else runs. Sleeping at once halves a small
# network's rate instead. On two Zen 5 cores, 250 to 500 spins keep most of the rate, alone and in company.
if "OMP_WAIT_POLICY" not in os.environ:
    _ENVIRONMENT |= {"OMP_WAIT_POLICY": "passive", "GOMP_SPINCOUNT": "350"}
for _name, _value in _ENVIRONMENT.items():
    os.environ.setdefault(_name, _value)

_HOMES = {
    "InputError": "errors",
    "Scheme": "geometry.schemes",
    "load_scheme": "geometry.schemes",
    "scheme_of": "geometry.recognise",
    "read_image": "formats.images",
    "write_image": "formats.images",
    "read_points": "formats.points",
    "write_points": "formats.points",
    "read_table": "formats.tables",
    "Face": "formats.face",
    "read_beside": "formats.beside",
    "save_correction": "formats.saving",
    "read_labels": "formats.labelled",
    "photos_in": "formats.images",
    "find_faces": "landmarks.find",
    "evaluate": "landmarks.evaluate",
    "Tracker": "landmarks.tracking",
    "track_video": "landmarks.videos",
    "mark_video": "landmarks.videos",
    "mark_photo": "landmarks.marking",
    "PointSource": "landmarks.portraits",
    "Editor": "editor.session",
    "Morph": "morphing.morph",
    "average": "morphing.averaging",
    "Transform": "morphing.transforms",
    "reshape": "morphing.transforms",
    "symmetrise": "morphing.transforms",
    "face_mask": "morphing.masks",
    "match_luminance": "morphing.luminance",
    "Finish": "morphing.finishing",
    "caricature": "morphing.transforms",
    "write_continuum": "morphing.frames",
    "write_average": "morphing.groups",
    "write_transforms": "morphing.sets",
    "write_stimuli": "morphing.sets",
    "FaceSpace": "shapes.space",
    "measure": "shapes.measures",
    "Eigenfaces": "eigenfaces.model",
    "fit_eigenfaces": "eigenfaces.photos",
    "ChernoffFaces": "chernoff.faces",
    "FeatureGallery": "identify.features",
    "PhotoGallery": "identify.photos",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'facespace' has no attribute {name!r}")
    return getattr(import_module(f"facespace.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
