"""Which built-in scheme some points follow. A count alone does not say: two programs order 70 points differently."""

import json
from functools import cache
from pathlib import Path

import numpy as np

from facespace.geometry.schemes import NAMES, Scheme, built_in, unknown_scheme

# The share of a face's spread that the scheme's mean shape, stretched to fit, may leave unexplained. The most turned
# faces of 300-W, Helen and WFLW leave 0.41; OpenPose's order taken for dlib70, or a jaw in reverse, at least 0.56.
MAX_MISFIT = 0.45
# A stretch explains most of any few points, so they must fit more closely: five in another order leave 0.33 or more.
FEW_POINTS, MAX_MISFIT_OF_FEW = 10, 0.3
STRETCH_FIXED_BY = 3  # points
FACES_COMPARED = 200


@cache
def mean_shapes() -> dict[str, np.ndarray]:
    """The mean shape `(N, 2)` of each built-in scheme over the data set that defines it, 100 wide."""
    listed = json.loads(Path(__file__).with_name("mean_shapes.json").read_text())
    return {name: np.reshape(values, (-1, 2)).astype(float) for name, values in listed.items()}


def scheme_of(points: np.ndarray) -> Scheme:
    """The built-in scheme that a face `(N, 2)`, or most of the faces `(M, N, 2)`, fit; else `unknown_scheme`.

    Unlabelled points (NaN) are left out of the comparison.
    """
    count = np.shape(points)[-2]
    faces = np.reshape(points, (-1, count, 2))
    faces = faces[:: 1 + len(faces) // FACES_COMPARED]
    limit = MAX_MISFIT if count > FEW_POINTS else MAX_MISFIT_OF_FEW
    for name, mean in mean_shapes().items():
        if len(mean) == count:
            judged = [_misfit(face, mean) for face in faces if np.isfinite(face[:, 0]).sum() > STRETCH_FIXED_BY]
            if judged and np.median(judged) <= limit:
                return built_in(name)
    return unknown_scheme(count)


def conflict(a: Scheme, b: Scheme) -> bool:
    """Whether two built-in schemes have as many points in different orders, so that only their names tell."""
    return a.count == b.count and a.name != b.name and {a.name, b.name} <= set(NAMES)


def _misfit(face: np.ndarray, mean: np.ndarray) -> float:
    """From 0, where an affine map takes `mean` exactly onto `face`, to 1. A mirror image does not fit."""
    labelled = np.isfinite(face).all(1)
    face, mean = face[labelled], mean[labelled]
    face, mean = face - face.mean(0), mean - mean.mean(0)
    face = face / max(np.abs(face).max(), 1e-12)
    stretch = np.linalg.lstsq(mean, face)[0]
    if np.linalg.det(stretch) <= 0:
        return 1.0
    return float(np.linalg.norm(mean @ stretch - face) / np.linalg.norm(face))
