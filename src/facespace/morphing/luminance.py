"""Matching stimuli in mean luminance and RMS contrast, measured on Rec. 709 luma from 0 to 255."""

from collections.abc import Sequence
from functools import lru_cache

import cv2
import numpy as np

from facespace.formats.images import as_image

LUMA = np.array([[0.2126, 0.7152, 0.0722]], np.float32)
CLOSE_ENOUGH = 0.03  # grey levels
ROUNDS = 30  # clipping undoes part of each correction
MAX_GAIN = 20  # beyond it, contrast is only amplified rounding


def luma(image: np.ndarray) -> np.ndarray:
    """The float32 grey levels `(H, W)` of an RGB image."""
    return cv2.transform(image.astype(np.float32, copy=False), LUMA)


def mean_and_spread(levels: np.ndarray, mask: np.ndarray | None) -> np.ndarray:
    """The mean and standard deviation of `levels` `(H, W)`, where `mask` is over a half."""
    if mask is not None:
        mask = (mask if mask.dtype == bool else mask > 0.5).view(np.uint8)
    return np.ravel(cv2.meanStdDev(levels, mask=mask))


def luminance(image: np.ndarray, mask: np.ndarray | None = None) -> np.ndarray:
    """The mean and standard deviation of the luma, where `mask` is over a half."""
    return mean_and_spread(luma(image), mask)


def set_luminance(image: np.ndarray, target: np.ndarray, mask: np.ndarray | None = None) -> np.ndarray:
    """The image with the `luminance` `target`, or as near as 8 bits allow.

    All channels shift alike, which keeps the hue.
    """
    levels = image.astype(np.float32)
    mean, spread = luminance(levels, mask)
    aim_mean, aim_spread = target
    for _ in range(ROUNDS):
        gain = min(aim_spread / max(spread, 1e-6), MAX_GAIN)
        stretch = np.column_stack([np.eye(3) + (gain - 1) * LUMA, [aim_mean - gain * mean] * 3])
        result = cv2.add(cv2.transform(levels, stretch), _dither(*image.shape[:2]), dtype=cv2.CV_8U)
        missed = target - luminance(result, mask)
        if np.abs(missed).max() < CLOSE_ENOUGH:
            break
        aim_mean, aim_spread = aim_mean + missed[0], max(aim_spread + missed[1], 0)
    return result


@lru_cache(1)
def _dither(height: int, width: int) -> np.ndarray:
    """Whole levels would all round the same way under a pure shift; a fixed noise of under half a level parts them."""
    noise = 0.98 * (np.random.default_rng(0).random((height, width), np.float32) - 0.5)
    return cv2.merge([noise] * 3)


def match_luminance(images: Sequence[np.ndarray], masks: Sequence[np.ndarray] | None = None) -> list[np.ndarray]:
    """Each image with the set's average luminance and contrast, measured inside its mask if masks are given."""
    pairs = list(zip(map(as_image, images), [None] * len(images) if masks is None else masks, strict=True))
    target = np.mean([luminance(*pair) for pair in pairs], 0)
    return [set_luminance(image, target, mask) for image, mask in pairs]
