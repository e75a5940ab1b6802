"""Turning a photographed head further toward profile, with a rough depth for each of its 68 points.

The head must be level in its picture. A turn then moves pixels only along their rows, so each row is warped by itself.
"""

import math

import cv2
import numpy as np

from facespace.geometry.mesh import edges_of, mesh_field, triangulate
from facespace.geometry.recognise import mean_shapes
from facespace.geometry.resample import corners, size_of
from facespace.geometry.schemes import built_in

# How far each point lies in front of the ears, in a face that is 100 wide. These are judged from profile photos, and
# given for the left half and the middle of the face.
DEPTHS = {
    0: (0, 2, 5, 9, 16, 26, 37, 47, 52),  # the jaw
    17: (43, 50, 55, 57, 58),  # a brow
    27: (56, 62, 68, 74, 56, 60, 62),  # the nose
    36: (44, 49, 49, 48, 49, 48),  # an eye
    48: (49, 57, 61, 62),  # the upper lip
    57: (60, 59, 55, 50, 58, 59),  # the lower lip, and the inner edge of the upper one
    66: (58, 57),
}
# Further places on the left of the head: a point, the share of the way to another (beyond it, if over 1), and a depth.
CHEEKS = ((1, 31, 0.35, 40), (3, 48, 0.55, 38), (5, 48, 0.6, 44))
FOREHEAD = ((48, 17, 1.3, 38), (49, 20, 1.45, 52))
AROUND = ((33, 0, 1.3, -25), (33, 3, 1.3, -15), (33, 6, 1.5, 5), (57, 17, 1.7, 0), (57, 20, 1.95, 20))
PIVOT = 25  # the depth of the axis of the turn
INNER = slice(17, 68)  # unlike the jaw's, these points stay on their features as a head turns
JUTTING = [*range(28, 36), *range(49, 54), *range(55, 60), *range(61, 64), *range(65, 68)]  # the nose and the lips
SMOOTHING = 0.012  # of the face's width; it rounds off the triangles


def _solid() -> np.ndarray:
    """The mean face `(68, 3)`, centred."""
    depth, mirror = np.full(68, np.nan), built_in("ibug68").mirror
    for first, values in DEPTHS.items():
        depth[first : first + len(values)] = values
    flat = mean_shapes()["ibug68"]
    return np.column_stack([flat - flat.mean(0), np.fmax(depth, depth[mirror])])


def _pose(face: np.ndarray) -> tuple[float, float]:
    """The turn of a level face in radians, and its pixels for one unit of `_solid`."""
    given = np.column_stack([_solid(), np.ones(68)])[INNER]
    across, _, forward, _ = np.linalg.lstsq(given, face[INNER, 0], rcond=None)[0]
    return math.atan2(forward, across), math.hypot(forward, across)


def turn_of(face: np.ndarray) -> float:
    """How far a level face `(68, 2)` is turned, in radians. Toward the picture's right is positive."""
    return _pose(face)[0]


def _anchors(face: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The face's points and the further places, in the picture `(M, 2)` and on the mean head `(M, 3)`."""
    solid, mirror = _solid(), np.array(built_in("ibug68").mirror)
    start, end, share, depth = np.array([*CHEEKS, *FOREHEAD, *AROUND]).T
    start, end = (np.r_[left.astype(int), mirror[left.astype(int)]] for left in (start, end))
    share = np.tile(share, 2)[:, None]
    seen, modelled = (points[start] + share * (points[end] - points[start]) for points in (face, solid))
    modelled[:, 2] = np.tile(depth, 2)
    return np.vstack([face, seen]), np.vstack([solid, modelled])


def _landing(places: np.ndarray, shifts: np.ndarray, size: tuple[int, int], blur: float) -> np.ndarray:
    """The column `(H, W)` at which each pixel lands, if `places` move right by `shifts` and the far border stays."""
    reach = np.vstack([corners(size), places])
    (left, top), (right, bottom) = reach.min(0) - 2, reach.max(0) + 2
    vertices = np.vstack([places, [(left, top), (right, top), (right, bottom), (left, bottom)]])
    values = np.column_stack([np.r_[shifts, np.zeros(4)], np.zeros(len(vertices))])
    field = mesh_field(vertices, values, edges_of(triangulate(vertices)), size)(0, size[1])[..., 0]
    return cv2.GaussianBlur(field, (0, 0), blur) + np.arange(size[0], dtype=np.float32)


def turned(
    image: np.ndarray, face: np.ndarray, angle: float, points: np.ndarray, outline: list[int]
) -> tuple[np.ndarray, np.ndarray]:
    """The image with the level head of `face` `(68, 2)` turned right by `angle` radians, and where `points` then lie.

    A hidden point keeps its place behind the face, but one of `outline` moves to the visible edge, as in 300-W.
    """
    size, (before, unit) = size_of(image), _pose(face)
    places, solid = _anchors(face)
    sideways, forward = unit * solid[:, 0], unit * (solid[:, 2] - PIVOT)
    depth = forward * math.cos(before) - sideways * math.sin(before)
    axis = np.mean((places[:, 0] - sideways * math.cos(before) - forward * math.sin(before))[INNER])
    shifts = (places[:, 0] - axis) * (math.cos(angle) - 1) + depth * math.sin(angle)

    blur = SMOOTHING * 100 * unit
    landing = _landing(places, shifts, size, blur)
    cheeks_only = _landing(np.delete(places, JUTTING, 0), np.delete(shifts, JUTTING), size, blur)
    moved = np.column_stack([_read(landing, points), points[:, 1]])
    moved[outline, 0] = _read(np.maximum.accumulate(cheeks_only, 1), points[outline])
    return _drawn(image, landing), moved


def _read(landing: np.ndarray, points: np.ndarray) -> np.ndarray:
    """The columns at which `points` land."""
    shifts = landing - np.arange(landing.shape[1], dtype=np.float32)
    at_points = cv2.remap(shifts, np.float32(points[None]), None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    return points[:, 0] + at_points[0]


def _drawn(image: np.ndarray, landing: np.ndarray) -> np.ndarray:
    """Of two pixels that land together, the one from further left is nearer, and hides the other."""
    rows, columns = np.indices(landing.shape, np.float32)[0], np.arange(landing.shape[1])
    furthest = np.maximum.accumulate(landing, 1)
    sources = np.array([np.interp(columns, row, columns) for row in furthest], np.float32)
    return cv2.remap(image, sources, rows, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
