"""Giving a studio portrait another background."""

import cv2
import numpy as np

from facespace.geometry.regions import region_to_crop
from facespace.geometry.resample import size_of

# London's wall and shirts are light and grey, which neither skin nor hair is. Both ranges were set by eye.
LEVELS = (110, 185)  # from no background to all, in a pixel's darkest channel
COLOURFULNESS = (24, 12)  # the same, in the range of its channels
PLAIN_SHARE = 0.4  # of the new backgrounds are a colour or a gradient


def backdrop_share(image: np.ndarray, face_outline: np.ndarray) -> np.ndarray:
    """How much of each pixel `(H, W)` is wall or shirt, from 0 to 1. Inside the polygon `face_outline`, nothing is."""
    darkest, lightest = image.min(2).astype(float), image.max(2)
    share = np.interp(darkest, LEVELS, (0, 1)) * np.interp(lightest - darkest, COLOURFULNESS[::-1], (1, 0))
    share = cv2.fillPoly(share.astype(np.float32), [face_outline.round().astype(np.int32)], 0)
    return cv2.GaussianBlur(cv2.dilate(share, np.ones((2, 2))), (0, 0), 0.7)


def new_backdrop(photo: np.ndarray, size: tuple[int, int], random: np.random.Generator) -> np.ndarray:
    """A picture of `size`: plain, or any part of `photo`, any way up."""
    if random.random() < PLAIN_SHARE:
        colours = random.uniform(0, 255) + random.normal(0, 25, 3) + random.normal(0, 15, (2, 2, 1))
        return cv2.resize(colours.clip(0, 255).astype(np.uint8), size)
    window = [*random.uniform(0, size_of(photo)), min(size_of(photo)) * random.uniform(0.3, 1), random.uniform(-3, 3)]
    return cv2.warpAffine(photo, region_to_crop(np.array(window), size), size, borderMode=cv2.BORDER_REFLECT)
