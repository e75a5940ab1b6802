"""Making a labelled iBUG-68 photo harder, in the ways that everyday photos are."""

from collections.abc import Callable

import cv2
import numpy as np

from facespace.geometry.align import move
from facespace.geometry.regions import region_of, region_to_crop
from facespace.geometry.resample import GREY, resample
from facespace.geometry.schemes import scheme_for

Labelled = tuple[np.ndarray, np.ndarray]


def _reframed(face: float, size: tuple[int, int], tilt: float = 0, aside: float = 0) -> Callable[..., Labelled]:
    def change(image: np.ndarray, points: np.ndarray) -> Labelled:
        view = region_to_crop(region_of(points) + np.radians([0, 0, 0, tilt]), size, min(size) / face)
        view[0, 2] += aside
        return resample(image, view, size, GREY), move(view, points)

    return change


def _sunglasses(image: np.ndarray, points: np.ndarray) -> Labelled:
    eyes, image = scheme_for(68).eyes(points).astype(int), image.copy()
    apart = np.linalg.norm(eyes[1] - eyes[0])
    for eye in eyes.tolist():
        cv2.circle(image, eye, int(0.4 * apart), (18, 18, 22), -1, cv2.LINE_AA)
    return cv2.line(image, *eyes.tolist(), (18, 18, 22), max(1, int(apart / 12))), points


def _hand(image: np.ndarray, points: np.ndarray) -> Labelled:
    image, side = image.copy(), region_of(points)[2]
    skin = np.median(cv2.getRectSubPix(image, (9, 9), points[28].tolist()), (0, 1))
    for finger in range(4):
        tip = points[51] + side * np.array([0.09 * finger - 0.05, 0.02 * finger])
        ends = np.array([tip, tip + side * np.array([0.15, 0.6])], int).tolist()
        for shade, width in ((0.6, 0.1), (0.95, 0.075)):
            cv2.line(image, *ends, (shade * skin).tolist(), max(1, int(width * side)), cv2.LINE_AA)
    return image, points


HARDSHIPS: dict[str, Callable[..., Labelled]] = {
    "as it is": lambda image, points: (image, points),
    "tilted 35 degrees": _reframed(160, (480, 480), tilt=35),
    "on its side": _reframed(160, (480, 480), tilt=90),
    "upside down": _reframed(160, (480, 480), tilt=180),
    "40 px face": _reframed(40, (640, 480)),
    "3,000 px face": _reframed(3000, (3600, 3600)),
    "fills the frame": _reframed(200, (200, 200)),
    "a quarter beyond the edge": _reframed(160, (480, 480), aside=200),
    "sunglasses drawn on": _sunglasses,
    "hand drawn over the mouth": _hand,
    "underexposed 3 stops": lambda image, points: (cv2.convertScaleAbs(image, alpha=0.39), points),
}
