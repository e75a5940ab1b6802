"""Giving an average the skin texture of a single face.

Fine detail is split into bands, and each band into its local strength and its pattern. The patterns are averaged at
one strength, so that hair across one forehead counts no more than the skin of another. The result gets the geometric
mean of the strengths, which a few such foreheads hardly raise.
"""

from itertools import pairwise

import cv2
import numpy as np

SCALES = (0.8, 1.6, 3.2)  # the blurs, in pixels, that part the bands
NEIGHBOURHOOD = 3  # a band's strength is taken over this many times its scale
QUIET = 0.05  # grey levels: detail below it is rounding


def texture_of(image: np.ndarray) -> np.ndarray:
    """For each band, its pattern and the logarithm of its strength: `(bands, 2, H, W)`, ready to be averaged."""
    parts = []
    for band, scale in zip(_bands(image), SCALES, strict=True):
        strength = _strength(band, scale)
        parts.append((band / strength, np.log(strength)))
    return np.array(parts)


def with_texture(mean: np.ndarray, textures: np.ndarray) -> np.ndarray:
    """The `mean` of some faces, with the detail that the mean of their `textures` gives in place of its own."""
    change = np.zeros(mean.shape[:2], np.float32)
    for own, (pattern, log_strength), scale in zip(_bands(mean), textures, SCALES, strict=True):
        change += pattern / _strength(pattern, scale, QUIET / 10) * np.exp(log_strength) - own
    return mean + change[..., None]


def _bands(image: np.ndarray) -> list[np.ndarray]:
    grey = cv2.cvtColor(image.astype(np.float32), cv2.COLOR_RGB2GRAY)
    levels = [grey, *(cv2.GaussianBlur(grey, (0, 0), scale) for scale in SCALES)]
    return [sharp - soft for sharp, soft in pairwise(levels)]


def _strength(band: np.ndarray, scale: float, least: float = QUIET) -> np.ndarray:
    return cv2.GaussianBlur(np.abs(band), (0, 0), NEIGHBOURHOOD * scale) + least
