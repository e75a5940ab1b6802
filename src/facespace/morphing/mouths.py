"""The inside of a mouth, which only a face with parted lips can supply."""

from typing import NamedTuple

import cv2
import numpy as np

from facespace.geometry.align import as_complex
from facespace.geometry.schemes import Scheme
from facespace.morphing.masks import lay_over, polygon_mask
from facespace.morphing.placing import Size

SHUT = 0.02  # lips are shut when their mean gap is under this share of the mouth's width: the points' own error
SLIT = 0.005  # of the mouth's width: too narrow to see
FEATHER = 0.015  # of the mouth's width


class Opening(NamedTuple):
    """The space between the lips: a `box` of the canvas (rows, columns), and a mask that covers that box."""

    box: tuple[slice, slice]
    mask: np.ndarray

    def fill(self, image: np.ndarray, inside: np.ndarray, share: float) -> None:
        """Lay `share` of the patch `inside` into `image`."""
        image[self.box] = lay_over(np.ascontiguousarray(inside[..., :3]), image[self.box], self.mask * share)


def gape(points: np.ndarray, scheme: Scheme) -> float:
    """The mean gap between the lips as a share of the mouth's width; 0 if they are shut, or have no inner points."""
    if "inner_lips" not in scheme.parts:
        return 0.0
    width = _width(points[scheme.parts["inner_lips"]])
    return max(_area(points, scheme) / max(width, 1) ** 2 - SHUT, 0.0)


def openness(gape: float) -> float:
    """From 0 for shut lips to 1 for a `gape` that is clearly no error of the points."""
    return min(gape / SHUT, 1.0)


def wider(a: np.ndarray, b: np.ndarray, scheme: Scheme) -> int:
    """1 if the second of two aligned faces has more room between its lips, and otherwise 0."""
    return int(_area(b, scheme) > _area(a, scheme))


def revealed(own: float, now: float) -> float:
    """The share of a mouth with the `gape` `now` that a photo with the gape `own` does not show."""
    return 1 - own / now if now > own else 0.0


def opening(points: np.ndarray, scheme: Scheme, size: Size) -> Opening | None:
    """The space between the lips, unless it is off the canvas."""
    lips = points[scheme.parts["inner_lips"]]
    feather = FEATHER * _width(lips)
    left, top = np.floor(lips.min(0) - feather - 2).clip(0, size).astype(int).tolist()
    right, bottom = np.ceil(lips.max(0) + feather + 3).clip(0, size).astype(int).tolist()
    if right <= left or bottom <= top:
        return None
    mask = polygon_mask(lips - (left, top), (right - left, bottom - top), feather)
    return Opening((slice(top, bottom), slice(left, right)), mask)


def ajar(points: np.ndarray, like: np.ndarray, scheme: Scheme) -> np.ndarray:
    """The points, with a slit between lips that touch or cross. Which lip is above is read from the face `like`."""
    lips = scheme.parts.get("inner_lips", [])
    half = len(lips) // 2  # the ring starts at one corner of the mouth, and reaches the other halfway
    one, other = lips[1:half], lips[:half:-1]
    if not one or len(one) != len(other):
        return points
    face, model = as_complex(points).copy(), as_complex(like)
    along, model_along = (shape[lips[half]] - shape[lips[0]] for shape in (face, model))
    side = np.copysign(1, ((model[one] - model[other]).sum() * model_along.conjugate()).imag)
    across = side * 1j * np.exp(1j * np.angle(along))
    gaps = ((face[one] - face[other]) / across).real
    lacking = np.maximum(SLIT * abs(along) - gaps, 0)
    face[one] += across * lacking / 2
    face[other] -= across * lacking / 2
    return np.column_stack([face.real, face.imag])


def _area(points: np.ndarray, scheme: Scheme) -> float:
    lips = scheme.parts.get("inner_lips")
    return cv2.contourArea(points[lips].astype(np.float32)) if lips else 0.0


def _width(lips: np.ndarray) -> float:
    corners = as_complex(lips)
    return float(np.abs(corners[:, None] - corners).max())
