"""What kind of face a labelled one is: how large, blurred, turned and light."""

import cv2
import numpy as np

from facespace.geometry.align import move
from facespace.geometry.regions import region_of, region_to_crop
from facespace.geometry.resample import resample
from facespace.geometry.schemes import Scheme

SIDE = 96  # pixels across the crop that is measured, so that blur is relative to the face
CHEEK = 4  # pixels from the middle of a cheek's patch to its edge
PARTS = ("left_eye", "right_eye", "nose", "mouth", "jaw")


def traits(image: np.ndarray, points: np.ndarray, scheme: Scheme, unit: float = 1.0) -> dict[str, float]:
    """Face size in original pixels, blur, and where the parts are labelled, head turn and the cheeks' CIE L*."""
    region = region_of(points[np.isfinite(points).all(1)])
    view = region_to_crop(region, (SIDE, SIDE))
    crop, points = resample(image, view, (SIDE, SIDE)), move(view, points)
    lightness = cv2.cvtColor(crop, cv2.COLOR_RGB2LAB)[..., 0] / 2.55
    measured = {"face size": region[2] * unit, "blur": _blur(lightness)}
    if all(part in scheme.parts and np.isfinite(points[scheme.parts[part]]).all() for part in PARTS):
        measured["head turn"] = _head_turn(points, scheme)
        measured["skin lightness"] = _cheeks(lightness, points, scheme)
    return {name: float(value) for name, value in measured.items()}


def _blur(lightness: np.ndarray) -> float:
    """The share of the edges' strength that a further blur leaves: near 1 if the picture was blurred already."""
    sharp, soft = (np.abs(np.diff(levels)).mean() for levels in (lightness, cv2.blur(lightness, (5, 1))))
    return soft / max(sharp, 1e-9)


def _head_turn(points: np.ndarray, scheme: Scheme) -> float:
    """Degrees, from how far the nose lies from the middle of the jaw along the line of the eyes."""
    left, right = scheme.eyes(points)
    jaw = (points[scheme.parts["jaw"]] - points[scheme.parts["nose"]].mean(0)) @ (right - left)
    off_centre = abs(jaw.min() + jaw.max()) / max(np.ptp(jaw), 1e-9)
    return np.degrees(np.arcsin(min(1, off_centre)))


def _cheeks(lightness: np.ndarray, points: np.ndarray, scheme: Scheme) -> float:
    """The median level of two patches, each below an eye and halfway down to the mouth."""
    eyes, mouth = scheme.eyes(points), points[scheme.parts["mouth"]].mean(0)
    centres = (eyes + (mouth - eyes.mean(0)) / 2).clip(CHEEK, SIDE - 1 - CHEEK).astype(int)
    return float(np.median([lightness[y - CHEEK : y + CHEEK + 1, x - CHEEK : x + CHEEK + 1] for x, y in centres]))
