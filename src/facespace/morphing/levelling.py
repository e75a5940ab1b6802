"""Measuring a stimulus's luminance, contrast and sharpness, and setting them together."""

import math
from typing import NamedTuple

import numpy as np

from facespace.morphing.luminance import luma, mean_and_spread, set_luminance
from facespace.morphing.sharpness import laplacian, set_sharpness

LEVEL_TOLERANCE = 0.5  # grey levels: two sets that are each within it agree to one level
SHARPNESS_TOLERANCE = 0.045  # likewise, to a tenth
ROUNDS = 3  # the change of contrast, rounding and clipping each move the sharpness a little


class Levels(NamedTuple):
    """The mean and standard deviation of the luma, and its Laplacian's in the face and in what shows around it."""

    luminance: float
    contrast: float
    sharpness: float
    outer_sharpness: float


class Targets(NamedTuple):
    """`Levels` to reach. Those that are None stay as they are."""

    luminance: float | None
    contrast: float | None
    sharpness: float | None
    outer_sharpness: float | None

    def gain(self, contrast: float) -> float:
        """By how much the levels of a picture with this `contrast` will be stretched."""
        return 1.0 if self.contrast is None else self.contrast / max(contrast, 1e-6)

    def missed(self, reached: Levels, strictness: float = 1) -> list[str]:
        """A sentence for each target that is not reached."""

        def is_reached(name: str, level: float, wanted: float) -> bool:
            if "sharpness" in name:
                return math.isclose(level, wanted, rel_tol=SHARPNESS_TOLERANCE / strictness)
            return abs(level - wanted) <= LEVEL_TOLERANCE

        return [
            f"with 8-bit levels its {name.replace('_', ' ')} reaches {level:.1f}, not {wanted:.4g}"
            for name, level, wanted in zip(self._fields, reached, self, strict=True)
            if wanted is not None and not is_reached(name, level, wanted)
        ]


class Zones(NamedTuple):
    """Boolean masks `(H, W)`: all that a stimulus shows in full, and the face within that."""

    shown: np.ndarray
    face: np.ndarray

    @property
    def outer(self) -> np.ndarray:
        """What shows around the face: hair and background, which have a sharpness of their own."""
        return self.shown & ~self.face


def levels_of(image: np.ndarray, zones: Zones) -> Levels:
    """The `Levels` of an RGB image."""
    grey = luma(image)
    detail = laplacian(grey)
    inner, outer = (float(mean_and_spread(detail, zone)[1]) for zone in (zones.face, zones.outer))
    mean, spread = mean_and_spread(grey, zones.shown).tolist()
    return Levels(mean, spread, inner, outer)


def levelled(image: np.ndarray, targets: Targets, zones: Zones) -> tuple[np.ndarray, Levels]:
    """A new image that is as near to the `targets` as it can come, and its levels."""
    own = levels_of(image, zones)
    if targets.luminance is None and targets.contrast is None and not targets.missed(own, strictness=3):
        return image.copy(), own
    gain = targets.gain(own.contrast)
    tone = np.array([own.luminance if targets.luminance is None else targets.luminance, gain * own.contrast])
    places = {"sharpness": zones.face, "outer_sharpness": zones.outer}
    wanted = {name: level for name in places if (level := getattr(targets, name)) is not None}
    aims = {name: level / max(gain, 1e-6) for name, level in wanted.items()}
    for _ in range(ROUNDS if wanted else 1):
        sharpened = set_sharpness(image, [(aims[name], places[name]) for name in aims]) if aims else image
        result = set_luminance(sharpened, tone, zones.shown)
        reached = levels_of(result, zones)
        if not targets.missed(reached, strictness=3):
            break
        aims = {name: aim * wanted[name] / max(getattr(reached, name), 1e-6) for name, aim in aims.items()}
    return result, reached
