"""How far the other points follow one that a person moves.

The points' errors are taken as jointly Gaussian. A drag reveals one point's error, a pinned point has none left, and
every free point moves by the error that is then expected of it.

The numbers here, and `TAPER`, gave the fewest simulated drags on London and on 300-W's validation faces.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from facespace.editor.experience import Experience
from facespace.editor.shape_model import (
    ShapeModel,
    detected_model,
    for_coordinates,
    nearness,
    radius,
    shipped_model,
    turned,
)
from facespace.editor.templates import spreading
from facespace.geometry.correspondence import corresponding
from facespace.geometry.schemes import Scheme
from facespace.geometry.scores import face_scale

MOST_POINTS = 1000  # with more, working out the gains would hold up a drag
HALF_CARRIED = 0.04  # of the distance between the eyes: a drag of this length is carried by half
STEEPNESS = 4
OWN_ERROR = 0.06  # the variance that a point shares with no other
SMOOTH_BESIDE_LEARNED = 0.15  # the weight of the smooth covariance where there is a learned one too

# The smooth covariance's terms as (variance, length in radii of the face), from a maximum-likelihood fit to 300-W.
NEARBY = ((0.1, 0.15), (0.25, 0.5), (0.1, 2.0))
SAME_PART = (0.2, 1.5)
ALONG_LINE, ACROSS_LINE, LINE_LENGTH = 0.6, 0.15, 0.7


@dataclass(frozen=True, eq=False)
class Carry:
    """`gains` `(N, 2, 2)` turn the shift of `point` into each point's own.

    A small shift is mostly that point's own error, so it is hardly carried: one of `half` pixels is carried by half.
    """

    point: int
    gains: np.ndarray
    half: float
    steepness: float = STEEPNESS

    def shifts(self, shift: np.ndarray) -> np.ndarray:
        """Every point's shift `(N, 2)`. The page's `move.js` does the same while the point is being dragged."""
        odds = (np.hypot(*shift) / self.half) ** self.steepness
        shifts = self.gains @ shift * odds / (1 + odds)
        shifts[self.point] = shift
        return shifts


def carry(
    points: np.ndarray, scheme: Scheme, pinned: list[int], point: int, experience: Experience | None = None
) -> Carry:
    """How the points `(N, 2)` that are not `pinned` follow `point`."""
    known = [*sorted(set(pinned) - {point}), point]
    gains = np.zeros((scheme.count, 2, 2))
    if len(known) < scheme.count <= MOST_POINTS:
        covariance, columns = _covariance(points, scheme, experience), _coordinates(known)
        weights = np.linalg.solve(covariance[np.ix_(columns, columns)], np.eye(len(columns))[:, -2:])
        gains = (covariance[:, columns] @ weights).reshape(-1, 2, 2)
        gains[known] = 0
    return Carry(point, gains, HALF_CARRIED * float(face_scale(points, scheme)))


def _coordinates(points: list[int]) -> np.ndarray:
    return (2 * np.array(points)[:, None] + (0, 1)).ravel()


def _covariance(points: np.ndarray, scheme: Scheme, experience: Experience | None) -> np.ndarray:
    smooth, learned = _smooth(points / radius(points), scheme), _learned(points, scheme)
    common = smooth if learned is None else learned + SMOOTH_BESIDE_LEARNED * smooth
    common = experience.blended(common, points) if experience else common
    return common + OWN_ERROR * np.eye(2 * scheme.count)


def _learned(points: np.ndarray, scheme: Scheme) -> np.ndarray | None:
    model = shipped_model(scheme) or _borrowed(scheme)
    return None if model is None else turned(model.errors, model.mean, points)


@lru_cache(maxsize=8)
def _borrowed(scheme: Scheme) -> ShapeModel | None:
    """A scheme that is made mostly of the 68 points takes their model."""
    detected, model = detected_model()
    own, theirs = corresponding(scheme, detected)
    if 2 * len(own) < scheme.count or len(own) < 3:
        return None
    weights = spreading(scheme, own) @ np.eye(detected.count)[theirs]
    mapping = np.kron(weights, np.eye(2))
    return ShapeModel(weights @ model.mean, mapping @ model.errors @ mapping.T)


def _smooth(points: np.ndarray, scheme: Scheme) -> np.ndarray:
    """A covariance for any subject: points err together if they are near, in one part, or on one line."""
    alike = np.sum([variance * nearness(points, points, length) for variance, length in NEARBY], 0)
    for part in scheme.parts.values():
        alike[np.ix_(part, part)] += SAME_PART[0] * nearness(points[part], points[part], SAME_PART[1])
    covariance, normals = np.kron(alike, np.eye(2)), scheme.normals(points)
    for line in scheme.lines:
        members = list(dict.fromkeys(line))
        across, along = normals[members].ravel(), (normals[members, ::-1] * (1, -1)).ravel()
        directions = ALONG_LINE * np.outer(along, along) + ACROSS_LINE * np.outer(across, across)
        near = for_coordinates(nearness(points[members], points[members], LINE_LENGTH))
        covariance[np.ix_(_coordinates(members), _coordinates(members))] += near * directions
    return covariance
