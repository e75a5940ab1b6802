"""Where a face ends: a smooth curve along the jaw and the hairline, and ovals that lie within it."""

from collections.abc import Sequence
from itertools import product, starmap
from typing import NamedTuple

import cv2
import numpy as np

from facespace.geometry.align import as_complex
from facespace.geometry.recognise import scheme_of
from facespace.geometry.schemes import Scheme

SAMPLES = 128  # points on a curve
ROUNDING = 0.018  # the blur along an outline that takes off its corners, as a share of its length
FOREHEAD = 0.33  # brows to hairline, as a share of brows to chin: a little under the London set's mean of 0.40
FACE_HEIGHT = 1.25  # in face widths, for points that nothing describes
# In distances between the eyes: about the largest oval within the jaw of every face of the London set.
OVAL_WIDTH, OVAL_HEIGHT, OVAL_BELOW_EYES = 1.8, 2.64, 0.21
# A jaw is narrower than a forehead, so ovals a little higher or of other proportions than the face's are tried too.
RISES, SLIMMINGS = (0, 0.015, 0.03, 0.045), (0.95, 1, 1.05)


class Oval(NamedTuple):
    """An ellipse: its centre, width and height in pixels, and its clockwise tilt in degrees."""

    x: float
    y: float
    width: float
    height: float
    tilt: float = 0.0

    def curve(self) -> np.ndarray:
        """Points `(SAMPLES, 2)` around it."""
        turn = np.linspace(0, 2 * np.pi, SAMPLES, endpoint=False)
        upright = (self.width * np.cos(turn) + 1j * self.height * np.sin(turn)) / 2
        return _as_pairs(complex(self.x, self.y) + upright * np.exp(1j * np.radians(self.tilt)))

    def reach(self, points: np.ndarray) -> np.ndarray:
        """How far out `points` `(N, 2)` lie: 0 at its centre, and 1 on its edge."""
        upright = (as_complex(points) - complex(self.x, self.y)) * np.exp(-1j * np.radians(self.tilt))
        return 2 * np.hypot(upright.real / self.width, upright.imag / self.height)


def outline_of(points: np.ndarray, scheme: Scheme | None = None) -> np.ndarray:
    """A smooth closed curve `(SAMPLES, 2)` along the jaw and the hairline, which is estimated if it has no points."""
    parts = (scheme or scheme_of(points)).parts
    if "jaw" in parts and "hairline" in parts:
        corners = _joined(points[parts["jaw"]], points[parts["hairline"]])
    elif {"jaw", "left_brow", "right_brow"} <= parts.keys():
        brows = points[parts["left_brow"] + parts["right_brow"]]
        corners = _hull(points, _forehead(points[parts["jaw"]], brows))
    else:
        corners = _hull(points, _cap(points))
    return _rounded(corners)


def inset(curve: np.ndarray, distance: float) -> np.ndarray:
    """A closed, smooth `curve` moved inward by `distance` pixels."""
    along = as_complex(np.roll(curve, -1, 0) - np.roll(curve, 1, 0))
    turning = np.sign(cv2.contourArea(curve.astype(np.float32), oriented=True))
    inward = 1j * turning * along / np.maximum(np.abs(along), 1e-9)
    return curve + distance * _as_pairs(inward)


def width_of(curve: np.ndarray) -> float:
    """The narrower extent of a closed curve, whichever way it is turned."""
    return max(min(cv2.minAreaRect(curve.astype(np.float32))[1]), 1.0)


def oval_for_eyes(eyes: np.ndarray) -> Oval:
    """The oval that goes with eyes `(2, 2)` at these places, whoever's they are."""
    left, right = as_complex(eyes)
    across = right - left
    centre = (left + right) / 2 + 1j * across * OVAL_BELOW_EYES
    tilt = np.angle(across, deg=True)
    return Oval(*map(float, (centre.real, centre.imag, OVAL_WIDTH * abs(across), OVAL_HEIGHT * abs(across), tilt)))


def oval_within(outlines: Sequence[np.ndarray]) -> Oval:
    """About the largest oval that fits inside all the `outlines` of aligned faces."""
    edge = np.vstack(outlines)
    (x, y), (width, height), tilt = cv2.fitEllipse(edge.astype(np.float32))
    if abs(tilt - 90) < 45:  # a face that is wider than it is high
        width, height, tilt = height, width, tilt + 90
    fitted = Oval(x, y, max(width, 1), max(height, 1), (tilt + 90) % 180 - 90)
    up = -1j * np.exp(1j * np.radians(fitted.tilt)) * fitted.height

    def largest(rise: float, slimming: float) -> Oval:
        oval = fitted._replace(x=x + rise * up.real, y=y + rise * up.imag, width=slimming * fitted.width)
        room = oval.reach(edge).min()
        return oval._replace(width=room * oval.width, height=room * oval.height)

    best = max(starmap(largest, product(RISES, SLIMMINGS)), key=lambda oval: oval.width * oval.height)
    return Oval(*map(float, best))


def _joined(jaw: np.ndarray, hairline: np.ndarray) -> np.ndarray:
    """The two lines end to end, whichever way each runs."""
    to_first, to_last = np.linalg.norm(hairline[[0, -1]] - jaw[-1], axis=1)
    return np.vstack([jaw, hairline if to_first < to_last else hairline[::-1]])


def _forehead(jaw: np.ndarray, brows: np.ndarray) -> np.ndarray:
    """Half an ellipse that rises from the jaw's ends."""
    between_brows, chin = brows.mean(0), jaw[len(jaw) // 2]
    top = between_brows + FOREHEAD * (between_brows - chin)
    middle = (jaw[0] + jaw[-1]) / 2
    turn = np.linspace(0, np.pi, SAMPLES // 4)[:, None]
    return middle + np.cos(turn) * (jaw[-1] - middle) + np.sin(turn) * (top - middle)


def _cap(points: np.ndarray) -> np.ndarray:
    """The upper half of an upright oval around the points, since most schemes stop at the brows."""
    (left, top), (right, bottom) = points.min(0), points.max(0)
    height = max(bottom - top, FACE_HEIGHT * (right - left))
    return Oval((left + right) / 2, bottom - height / 2, right - left, height).curve()[SAMPLES // 2 :]


def _hull(*groups: np.ndarray) -> np.ndarray:
    return cv2.convexHull(np.vstack(groups).astype(np.float32))[:, 0].astype(float)


def _rounded(corners: np.ndarray) -> np.ndarray:
    """A polygon, sampled evenly and blurred along its length."""
    closed = as_complex(np.vstack([corners, corners[:1]]))
    travelled = np.concatenate([[0], np.abs(np.diff(closed)).cumsum()])
    even = np.interp(np.linspace(0, travelled[-1], SAMPLES, endpoint=False), travelled, closed)
    waves = np.fft.fftfreq(SAMPLES, 1 / SAMPLES)
    gaussian = np.exp(-2 * (np.pi * ROUNDING * waves) ** 2)
    return _as_pairs(np.fft.ifft(np.fft.fft(even) * gaussian))


def _as_pairs(points: np.ndarray) -> np.ndarray:
    return np.column_stack([points.real, points.imag])
