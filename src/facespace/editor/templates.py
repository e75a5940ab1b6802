"""A first placement of a scheme's points: from another scheme's, from some of its own, from a box or three clicks."""

from dataclasses import dataclass
from itertools import combinations

import cv2
import numpy as np

from facespace.editor.shape_model import detected_model, nearness, radius, shipped_model
from facespace.errors import InputError
from facespace.geometry.align import bounds, move, similarity
from facespace.geometry.correspondence import convert, corresponding
from facespace.geometry.schemes import Scheme

REACH = 0.5  # in radii of the face: how far a known point bends the template around it
SLACK = 0.01  # lets known points that coincide in the template disagree
LEAST_AREA = 4.0  # square pixels, of a box or of the parallelogram on three clicks


@dataclass(frozen=True, eq=False)
class Template:
    """A scheme and, unless nothing has shown one yet, its typical shape `(N, 2)`."""

    scheme: Scheme
    example: np.ndarray | None = None

    @property
    def points(self) -> np.ndarray:
        """The typical shape. With no example it is borrowed from the 68 points, or else it is a ring."""
        detected, model = detected_model()
        if self.example is not None:
            return self.example
        if self.follows(detected):
            return self.from_scheme(model.mean, detected)
        angles = np.linspace(0, 2 * np.pi, self.scheme.count, endpoint=False)
        return np.column_stack([np.sin(angles), -np.cos(angles)])

    def follows(self, source: Scheme) -> bool:
        """Whether a face in the scheme `source` says where this scheme's points are."""
        has_anchors = self.example is not None and _is_face(self.scheme) and _is_face(source)
        return has_anchors or self._shares_points(source)

    def _shares_points(self, source: Scheme) -> bool:
        return len(corresponding(self.scheme, source)[0]) >= min(3, self.scheme.count)

    def from_scheme(self, points: np.ndarray, source: Scheme) -> np.ndarray:
        """This scheme's points for a face that has `points` in a scheme that it `follows`."""
        (detected, base), model = detected_model(), shipped_model(self.scheme)
        if model and model.regression is not None and (source.name, source.count) == (detected.name, detected.count):
            return model.predict(points, base)
        if self._shares_points(source):
            known = convert(points, source, self.scheme)
            if source.has_eyes:
                for name, centre in zip(("left_eye", "right_eye"), source.eyes(points), strict=True):
                    if len(eye := self.scheme.parts.get(name, [])) == 1 and np.isnan(known[eye]).any():
                        known[eye] = centre  # an eye of one point is its centre
            return self.complete(known)
        return move(similarity(_eyes_and_mouth(self.points, self.scheme), _eyes_and_mouth(points, source)), self.points)

    def complete(self, points: np.ndarray) -> np.ndarray:
        """`points`, with a likely place for each that is NaN."""
        missing = np.isnan(points).any(1)
        known = np.flatnonzero(~missing)
        if not missing.any():
            return points
        if self.example is None or len(known) < 2:
            return spreading(self.scheme, known) @ points[known]
        placed = move(similarity(self.example[known], points[known]), self.example)
        kernel = nearness(placed, placed[known], REACH * radius(placed))
        bend = kernel @ np.linalg.solve(kernel[known] + SLACK * np.eye(len(known)), (points - placed)[known])
        return np.where(missing[:, None], placed + bend, points)

    def in_box(self, box: np.ndarray) -> np.ndarray:
        """The shape, stretched so that its scored points fill `(left, top, right, bottom)`."""
        start, end = box.reshape(2, 2)
        if (end <= start).any() or np.prod(end - start) < LEAST_AREA:
            raise InputError("the box has no area")
        points = self.points
        low, high = bounds(points[self.scheme.scored]).reshape(2, 2)
        return (start + end) / 2 + (points - (low + high) / 2) / np.maximum(high - low, 1e-9) * (end - start)

    def anchors(self) -> dict[str, np.ndarray]:
        """The three places to click, by name: the eyes and mouth, or else the points that span the widest triangle."""
        points = self.points
        if _is_face(self.scheme):
            names = ("the eye on the left of an upright face", "the other eye", "the middle of the mouth")
            return dict(zip(names, _eyes_and_mouth(points, self.scheme), strict=True))
        corners = np.sort(cv2.convexHull(points.astype(np.float32), returnPoints=False).ravel())
        if len(corners) < 3:
            return {}
        corners = corners[:: 1 + len(corners) // 30]  # keeps the number of triangles in the thousands
        widest = max(combinations(corners.tolist(), 3), key=lambda triple: abs(_area(points[list(triple)])))
        return {f"point {index}": points[index] for index in widest}

    def on_clicks(self, clicks: np.ndarray) -> np.ndarray:
        """The shape, mapped so that its three anchors fall on `clicks` `(3, 2)`."""
        anchors = np.array(list(self.anchors().values()))
        if not len(anchors):
            raise InputError("three clicks need a template with three points that are not on one line; use a box")
        if abs(_area(clicks)) < LEAST_AREA:
            raise InputError("the three clicks lie on one line")
        if _is_face(self.scheme) and _area(clicks) * _area(anchors) < 0:
            clicks = clicks[[1, 0, 2]]  # the eyes came in the other order; a wing, unlike a face, may be a mirror image
        return move(np.linalg.lstsq(np.column_stack([anchors, np.ones(3)]), clicks)[0].T, self.points)


def _is_face(scheme: Scheme) -> bool:
    return scheme.has_eyes and "mouth" in scheme.parts


def _eyes_and_mouth(points: np.ndarray, scheme: Scheme) -> np.ndarray:
    return np.vstack([scheme.eyes(points), points[scheme.parts["mouth"]].mean(0)])


def _area(corners: np.ndarray) -> float:
    return float(np.linalg.det(corners[1:] - corners[0]))


def spreading(scheme: Scheme, known: np.ndarray) -> np.ndarray:
    """Weights `(N, K)` that give every point from the `known` ones, with no example to go by.

    A point lies between the known ones on its line, or else amid those of its part, or else amid all.
    """
    weights = np.full((scheme.count, len(known)), 1 / len(known))
    exact = np.arange(scheme.count)[:, None] == known
    for part in scheme.parts.values():
        if exact[part].any():
            weights[part] = exact[part].sum(0) / exact[part].sum()
    for line in scheme.lines:
        if len(steps := np.flatnonzero(exact[line].any(1))):
            shares = np.array([np.interp(np.arange(len(line)), steps, unit) for unit in np.eye(len(steps))])
            weights[line] = shares.T @ exact[line][steps]
    weights[known] = exact[known]
    return weights
