"""Drawing points and lines over a photo."""

from collections.abc import Iterable

import cv2
import numpy as np

from facespace.geometry.schemes import Scheme

_BITS = 4  # OpenCV draws at sub-pixel places given in fixed point


def draw_faces(image: np.ndarray, shapes: Iterable[np.ndarray], scheme: Scheme) -> np.ndarray:
    """A copy of `image` with each face's lines in white and its points in green."""
    picture = image.copy()
    for points in shapes:
        labelled = ~np.isnan(points).any(1)
        weight = max(0.6, float(np.ptp(points[labelled], axis=0).max()) / 200)
        fixed = np.rint(np.nan_to_num(points).clip(-1e6, 1e6) * 2**_BITS).astype(np.int32)
        lines = [fixed[line][labelled[line]] for line in scheme.lines if labelled[line].any()]
        cv2.polylines(picture, lines, False, (255, 255, 255), round(weight), cv2.LINE_AA, _BITS)
        for point in fixed[labelled].tolist():
            cv2.circle(picture, point, round(1.5 * weight * 2**_BITS), (20, 225, 80), -1, cv2.LINE_AA, _BITS)
    return picture
