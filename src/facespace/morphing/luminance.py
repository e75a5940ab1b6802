"""Matching stimuli in mean luminance and RMS contrast, measured on Rec. 709 luma from 0 to 255."""

from collections.abc import Sequence

import cv2
import numpy as np

from facespace.formats.images import as_image, to_uint8

LUMA = np.array([[0.2126, 0.7152, 0.0722]], np.float32)


def luminance(image: np.ndarray, mask: np.ndarray | None = None) -> np.ndarray:
    """The mean and standard deviation of the luma, where `mask` is over a half."""
    luma = cv2.transform(image.astype(np.float32), LUMA)
    return np.ravel(cv2.meanStdDev(luma, mask=None if mask is None else (mask > 0.5).astype(np.uint8)))


def set_luminance(image: np.ndarray, target: np.ndarray, mask: np.ndarray | None = None) -> np.ndarray:
    """The image with the `luminance` `target`. All channels shift alike, which keeps the hue."""
    levels = image.astype(np.float32)
    for _ in range(8):  # clipping undoes a little of each step
        mean, spread = luminance(levels, mask)
        if max(abs(mean - target[0]), abs(spread - target[1])) < 0.03:
            break
        gain = target[1] / max(spread, 1e-6)
        levels = cv2.transform(levels, np.column_stack([np.eye(3) + (gain - 1) * LUMA, [target[0] - gain * mean] * 3]))
        levels = levels.clip(0, 255)
    # Whole levels would all round the same way under a pure shift; a fixed dither keeps the mean.
    return to_uint8(levels + np.random.default_rng(0).random((*image.shape[:2], 1), np.float32) * 0.98 - 0.49)


def match_luminance(images: Sequence[np.ndarray], masks: Sequence[np.ndarray] | None = None) -> list[np.ndarray]:
    """Each image with the set's average luminance and contrast, measured inside its mask if masks are given."""
    pairs = list(zip(map(as_image, images), [None] * len(images) if masks is None else masks, strict=True))
    target = np.mean([luminance(*pair) for pair in pairs], 0)
    return [set_luminance(image, target, mask) for image, mask in pairs]
