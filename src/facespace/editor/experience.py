"""What the corrections so far say of how a scheme's points err. Every laboratory places some points its own way."""

import threading
from collections.abc import Hashable

import numpy as np

from facespace.editor.shape_model import error_covariance, radius, turned, with_mirrors
from facespace.geometry.align import as_complex, from_complex, move, similarity
from facespace.geometry.schemes import Scheme

# On London with made-up habits added to its labels, 30 saved more drags than 10, and cost the fewest without them.
PRIOR_FACES = 30  # what was known beforehand counts as this many corrected faces
REMEMBERED = 100


class Experience:
    """The latest corrections of faces in one scheme."""

    def __init__(self, scheme: Scheme) -> None:
        self._scheme = scheme
        self._shape: np.ndarray | None = None  # the frame in which the errors are kept
        self._errors: dict[Hashable, np.ndarray] = {}
        self._covariance: np.ndarray | None = None
        self._lock = threading.Lock()

    def add(self, face: Hashable, start: np.ndarray, end: np.ndarray) -> None:
        """Note that a person took a `face` from the points `start` to `end`."""
        if np.allclose(start, end):
            return
        with self._lock:
            if self._shape is None:
                self._shape = self._upright(end)
            frame = similarity(end, self._shape)
            self._errors[face] = move(frame, end) - move(frame, start)
            self._errors = dict(list(self._errors.items())[-REMEMBERED:])
            self._covariance = None

    def _upright(self, points: np.ndarray) -> np.ndarray:
        """The shape at a radius of 1, turned so that its mirror pairs lie level."""
        shape = (points - points.mean(0)) / radius(points)
        if self._scheme.mirror is None:
            return shape
        across = as_complex(shape - shape[self._scheme.mirror])
        tilt = np.angle((across**2).sum()) / 2  # squaring makes a pair count the same in either order
        return move(from_complex(np.exp(-1j * tilt), 0), shape)

    def blended(self, prior: np.ndarray, points: np.ndarray) -> np.ndarray:
        """The covariance `prior` of a face with these `points`, moved towards that of the corrections."""
        with self._lock:
            if self._shape is None:
                return prior
            if self._covariance is None:
                errors = np.array(list(self._errors.values()))
                errors = errors if self._scheme.mirror is None else with_mirrors(errors, self._scheme)
                self._covariance = error_covariance(errors, self._shape)
            share = len(self._errors) / (len(self._errors) + PRIOR_FACES)
            return (1 - share) * prior + share * turned(self._covariance, self._shape, points)
