"""WebMorph's 189 points on a made-up face. Distances are in face widths, and roughly those of real templates."""

from dataclasses import replace

import numpy as np

from facespace.datasets.synthetic_shape import Head
from facespace.geometry.schemes import load_scheme

IRIS, EAR = 0.039, (0.06, 0.125)  # radii, as painted
RING = [(-0.37, 0.8), (-0.6, 0.5), (-0.67, 0), (-0.62, -0.27), (-0.47, -0.52), (-0.28, -0.7), (0, -0.78), (-0.15, 0.98)]


def template_points(head: Head) -> np.ndarray:
    """The points `(189, 2)` of `frl189`. The right half is the mirror image of the left half of the opposite turn."""
    left = _left_half(head)
    right = load_scheme("frl189").flip(_left_half(replace(head, turn=-head.turn)), 1)
    return np.where(np.isnan(left), right, left)


def _left_half(head: Head) -> np.ndarray:
    """The points on the left and on the midline; the others are NaN."""

    def on(curve: str, *along: float) -> np.ndarray:
        return head.curve(curve, np.array(along))

    def arc(*degrees: float) -> np.ndarray:
        """Places on the unit circle, anticlockwise from its top."""
        return -np.column_stack([np.sin(np.radians(degrees)), np.cos(np.radians(degrees))])

    points = np.full((189, 2), np.nan)
    half_width = head.build["width"] * np.cos(head.turn)

    pupil = points[0] = on("left_eye", 0, 0.25, 0.5, 0.75).mean(0)
    points[2:10] = pupil + IRIS * arc(*range(0, 360, 45))
    points[[18, 19, 20, 21, 22, 28, 29, 30]] = on("left_eye", 0.5, 0.35, 0.25, 0.15, 0, 0.65, 0.75, 0.85)
    points[34:39] = pupil + 1.15 * (points[18:23] - pupil) - (0, 0.02)  # the lid's crease
    points[44:47] = pupil + [(-0.03, 0.13), (0.05, 0.1), (0.1, 0.06)]  # under the eye
    points[[71, 72, 73, 74, 75, 76, 83, 84]] = on("left_brow", 0.5, 0.37, 0.3, 0.22, 0.07, 0.95, 0.7, 0.8)

    points[50:55] = on("bridge", 0, 0.25, 0.5, 0.75, 1) - (0.035, 0)
    points[[61, 62, 63, 64, 55]] = on("nose", 0.24, 0.3, 0.35, 0.4, 0.5)
    points[[65, 179, 180]] = on("nose", 0.42) + [(-0.02, -0.012), (0.01, -0.018), (0.025, 0)]  # the nostril

    points[[87, 88, 89, 90, 104, 105, 106]] = on("lips", *np.array([0, 1, 2, 3, 11, 10, 9]) / 12)
    points[[94, 95, 96, 99, 100, 101]] = on("opening", *np.array([1, 2, 4, 15, 14, 12]) / 16)
    points[158:161] = np.linspace(points[63] + (-0.04, 0.03), points[87] + (-0.05, -0.02), 3)  # the fold
    points[164:167] = pupil + [(-0.2, 0.15), (-0.14, 0.2), (-0.04, 0.23)]  # the cheekbone
    points[170:172] = np.linspace(points[55] - (0.035, 0), points[89], 5)[1::2]  # the philtrum

    points[[109, 185, 110, 186, 111, 125, 126, 127, 128, 129]] = on("jaw", *np.linspace(0.02, 0.5, 10))
    points[[177, 174, 175]] = np.linspace(points[106], points[129], 5)[1:4]  # down the chin
    points[176] = points[177] + (-0.08, 0.02)
    points[115:120] = (-half_width, 0.1) + EAR * arc(20, 55, 90, 125, 160)
    across = np.array([0.95, 0.86, 0.76, 0.58, 0.3, 0])
    points[134:140] = np.column_stack([-half_width * across, -0.47 + 0.42 * across**4 + 0.07 * across])  # the fringe
    points[[145, 146, 147, 148, 149, 150, 151, 183]] = RING
    return points
