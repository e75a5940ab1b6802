"""A face: its points, what they are, and how far they can be trusted."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from facespace.errors import InputError
from facespace.geometry.align import bounds
from facespace.geometry.recognise import scheme_of
from facespace.geometry.schemes import Scheme


@dataclass(frozen=True, eq=False, init=False)
class Face:
    """A face's `points` `(N, 2)`, NaN where unlabelled, and their `scheme`: if none is given, the one that they fit.

    `confidence` runs from 0 to 1, and is 1 for points that a file gives without one. `doubts` `(N,)` is each point's
    expected error in pixels, if a model gave one. `names` are the points' names, if their file has any.
    """

    points: np.ndarray
    confidence: float
    scheme: Scheme
    doubts: np.ndarray | None
    names: tuple[str, ...] | None

    def __init__(
        self,
        points: np.ndarray,
        confidence: float = 1.0,
        scheme: Scheme | None = None,
        doubts: np.ndarray | None = None,
        names: tuple[str, ...] | None = None,
    ) -> None:
        scheme = scheme or scheme_of(points)
        if scheme.count != len(points):
            raise InputError(f"the face has {len(points)} points, and the scheme {scheme.name} has {scheme.count}")
        vars(self).update(points=points, confidence=confidence, scheme=scheme, doubts=doubts, names=names)

    @property
    def labelled(self) -> np.ndarray:
        """Which points `(N,)` have a place."""
        return ~np.isnan(self.points).any(1)

    @property
    def box(self) -> np.ndarray:
        """`(left, top, right, bottom)` around the labelled points."""
        return bounds(self.points[self.labelled])

    def check_complete(self) -> None:
        """Refuse a face with unlabelled points, for work that needs every one."""
        missing = [self.names[index] if self.names else str(index) for index in np.flatnonzero(~self.labelled)]
        if missing:
            listed = ", ".join(missing[:8]) + ", ..." * (len(missing) > 8)
            which = f"point {listed} is" if len(missing) == 1 else f"points {listed} are"
            raise InputError(f"{which} not labelled, and this needs every point; label them all, or use --detect")


def as_labels(points: ArrayLike) -> np.ndarray:
    """Check that `points` is `(N, 2)` and labels at least one. A point that lacks a coordinate becomes all NaN."""
    array = np.array(points, float)
    if array.ndim != 2 or array.shape[1] != 2 or not len(array):
        raise InputError(f"points must have shape (N, 2), not {array.shape}")
    if np.isinf(array).any():
        raise InputError("points must be finite numbers")
    array[np.isnan(array).any(1)] = np.nan
    if np.isnan(array).all():
        raise InputError("none of the face's points is labelled")
    return array
