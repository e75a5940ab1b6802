"""Giving stimuli one sharpness: the standard deviation of the luma's Laplacian.

Warping and mixing both soften fine detail, so an untouched photo stands out among its morphs.
"""

from collections.abc import Iterable

import cv2
import numpy as np

from facespace.morphing.luminance import luma, mean_and_spread

DETAIL = 1.0  # what a Gaussian blur of this many pixels removes is the detail that is strengthened or weakened
MAX_BOOST = 4.0  # beyond it, a picture that lacks detail gains only noise


def sharpness(image: np.ndarray, mask: np.ndarray | None = None) -> float:
    """The standard deviation of the luma's Laplacian, where `mask` is over a half."""
    return float(mean_and_spread(laplacian(luma(image)), mask)[1])


def set_sharpness(image: np.ndarray, targets: Iterable[tuple[float, np.ndarray]]) -> np.ndarray:
    """The image as float32, with the detail within each boolean mask scaled toward that mask's `sharpness`."""
    levels = image.astype(np.float32)
    soft = cv2.GaussianBlur(levels, (0, 0), DETAIL)
    whole, coarse = laplacian(luma(levels)), laplacian(luma(soft))
    result = levels.copy()
    for target, mask in targets:
        boost = _boost(whole, coarse, target, mask)
        cv2.copyTo(cv2.addWeighted(levels, boost, soft, 1 - boost, 0), mask.view(np.uint8), result)
    return result


def laplacian(grey: np.ndarray) -> np.ndarray:
    """Each float32 level's four neighbours, less four times itself."""
    return cv2.Laplacian(grey, cv2.CV_32F)


def _boost(whole: np.ndarray, coarse: np.ndarray, target: float, mask: np.ndarray) -> float:
    """The variance of `coarse + boost * (whole - coarse)` is a quadratic in the boost. Solve it for `target`."""
    of_whole, of_coarse, of_fine = (mean_and_spread(part, mask)[1] ** 2 for part in (whole, coarse, whole - coarse))
    if of_fine < 1e-6:
        return 1.0
    covariance = (of_whole - of_coarse - of_fine) / 2
    discriminant = max(covariance**2 + of_fine * (target**2 - of_coarse), 0)
    return float(np.clip((np.sqrt(discriminant) - covariance) / of_fine, 0, MAX_BOOST))
