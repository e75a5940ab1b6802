"""Giving stimuli one sharpness: the standard deviation of the luma's Laplacian.

Warping and mixing both soften fine detail, so an untouched photo stands out among its morphs.
"""

import cv2
import numpy as np

from facespace.morphing.luminance import luma, mean_and_spread

DETAIL = 1.0  # what a Gaussian blur of this many pixels removes is the detail that is strengthened or weakened
MAX_BOOST = 3.0  # beyond it, a picture that lacks detail gains only noise


def sharpness(image: np.ndarray, mask: np.ndarray | None = None) -> float:
    """The standard deviation of the luma's Laplacian, where `mask` is over a half."""
    return float(mean_and_spread(_laplacian(image), mask)[1])


def set_sharpness(image: np.ndarray, target: float, mask: np.ndarray | None = None) -> np.ndarray:
    """The image as float32, with its detail scaled to give the `sharpness` `target`, or as near as it can come."""
    levels = image.astype(np.float32)
    soft = cv2.GaussianBlur(levels, (0, 0), DETAIL)
    whole, coarse = _laplacian(levels), _laplacian(soft)
    fine = whole - coarse
    of_whole, of_coarse, of_fine = (mean_and_spread(part, mask)[1] ** 2 for part in (whole, coarse, fine))
    if of_fine < 1e-6:
        return levels
    # The variance of `coarse + boost * fine` is a quadratic in the boost.
    covariance = (of_whole - of_coarse - of_fine) / 2
    discriminant = max(covariance**2 + of_fine * (target**2 - of_coarse), 0)
    boost = float(np.clip((np.sqrt(discriminant) - covariance) / of_fine, 0, MAX_BOOST))
    return cv2.addWeighted(levels, boost, soft, 1 - boost, 0)


def _laplacian(image: np.ndarray) -> np.ndarray:
    return cv2.Laplacian(luma(image), cv2.CV_32F)
