"""Framing a face with a small network, whichever way up it is, before a large one spends its passes on it."""

import math

import numpy as np

from facespace.landmarks.model import HOPELESS, LandmarkModel, Sighting

# These limits are judgements, checked on 300-W's validation faces turned all round the circle.
SURE = 0.85  # well above the 0.7 that a face the wrong way up can get
TURNS = np.radians([180, 60, -60, 120, -120])  # a network frames a face that is within 30 degrees of upright
CLEARLY_BETTER = 0.7  # another way up must have at most this share of the expected error
LEAST_TURNED = 0.6  # and this confidence
# A region is framed again if the points' own differs from it by more than the usual jitter of the training.
MOST_SHIFT, MOST_ZOOM, MOST_TILT = 0.1, 0.2, np.radians(20)
MOST_PASSES = 3


def framed(model: LandmarkModel, image: np.ndarray, region: np.ndarray) -> Sighting:
    """A pass over `region`, repeated over the points' own region until that stays. Most faces need only one."""
    for _ in range(MOST_PASSES):
        seen = model.once(image, region)
        if seen.confidence < HOPELESS or not model.frames_itself:
            break
        before, region = region, seen.region
        if _are_alike(before, region):
            break
    return seen


def any_way_up(model: LandmarkModel, image: np.ndarray, region: np.ndarray) -> Sighting:
    """`framed` at the region's own angle or, if the network is unsure of that, at another that is clearly better."""
    best = given = framed(model, image, region)
    for turn in TURNS:
        if best.confidence >= SURE:
            break
        seen = framed(model, image, region + (0, 0, 0, turn))
        is_credible = seen.confidence >= LEAST_TURNED and seen.expected_nme <= CLEARLY_BETTER * given.expected_nme
        if is_credible and seen.expected_nme < best.expected_nme:
            best = seen
    return best


def _are_alike(a: np.ndarray, b: np.ndarray) -> bool:
    shift, zoom = math.dist(a[:2], b[:2]) / b[2], abs(math.log(a[2] / b[2]))
    tilt = abs(math.remainder(a[3] - b[3], math.tau))
    return bool(shift <= MOST_SHIFT and zoom <= MOST_ZOOM and tilt <= MOST_TILT)
