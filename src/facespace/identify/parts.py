"""The part of a face that counts, and the named feature types that landmarks give."""

from collections.abc import Sequence

import numpy as np

from facespace.errors import InputError, check_choice
from facespace.geometry.align import align
from facespace.geometry.recognise import scheme_of

PARTS = ("whole", "eyes", "nose", "mouth", "upper", "lower", "left", "right")
FEATURES = {"eyes": ["left_eye", "right_eye", "left_brow", "right_brow"], "nose": ["nose"], "mouth": ["mouth"]}
AROUND = 0.08  # the margin around a feature's points, as a share of the frame's width
TYPES = 5

# A feature is the distance between two of the 68 points, or the sum of several such.
MEASURES = {
    "eye": [(37, 41), (38, 40), (43, 47), (44, 46)],
    "spacing": [(39, 42)],
    "eyebrow": [(19, 37), (24, 44)],
    "nose": [(27, 33)],
    "nostril": [(31, 35)],
    "lip": [(51, 62), (57, 66)],
    "chin": [(57, 8)],
    "cheek": [(3, 13)],
}


def placeable(shape: np.ndarray | None) -> list[str]:
    """The `FEATURES` whose points are known in this mean shape."""
    named = {} if shape is None else scheme_of(shape).parts
    return [feature for feature, names in FEATURES.items() if all(name in named for name in names)]


def part_mask(parts: Sequence[str], size: tuple[int, int], shape: np.ndarray | None) -> np.ndarray:
    """Which pixels `(H, W)` of a frame with the mean `shape` belong to any of `parts`. Left and right are as seen."""
    y, x = np.indices(size[::-1])
    upper, left = y < size[1] // 2, x < size[0] // 2
    masks = {"whole": x >= 0, "upper": upper, "lower": ~upper, "left": left, "right": ~left}
    named = {} if shape is None else scheme_of(shape).parts
    for part in placeable(shape):
        points = np.asarray(shape)[np.concatenate([named[name] for name in FEATURES[part]])]
        (x0, y0), (x1, y1) = points.min(0) - AROUND * size[0], points.max(0) + AROUND * size[0]
        masks[part] = (x >= x0) & (x <= x1) & (y >= y0) & (y <= y1)
    for part in parts:
        check_choice("part", part, PARTS)
        if part not in masks:
            raise InputError(f"this gallery has no landmarks to say where the {part} would be; give a half or a mask")
    return np.any([masks[part] for part in parts], 0)


def measure(points: np.ndarray, mean: np.ndarray) -> np.ndarray:
    """The `MEASURES` of a face's 68 points, at the size of the shape `mean`."""
    face = align(points, mean)
    return np.array([sum(np.linalg.norm(face[a] - face[b]) for a, b in pairs) for pairs in MEASURES.values()])


def feature_types(measures: np.ndarray, everyone: np.ndarray) -> dict[str, int]:
    """For each feature, in which fifth of `everyone` `(people, features)` these measures fall: 0 is the smallest."""
    cuts = np.quantile(everyone, np.arange(1, TYPES) / TYPES, axis=0)
    return dict(zip(MEASURES, (measures > cuts).sum(0).tolist(), strict=True))
