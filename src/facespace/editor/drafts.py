"""A face as the editor holds it, and as it travels to and from the page."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from facespace.errors import InputError
from facespace.formats.face import Face
from facespace.geometry.align import as_points, bounds
from facespace.geometry.schemes import Scheme

WORST_SHARE = 0.1  # a face is as doubtful as this share of its points, so that one bad part is not averaged away
FRAME_MARGIN = 1.2


@dataclass(frozen=True, eq=False)
class Draft:
    """`points` `(N, 2)` give a place to `hidden` points too, where they can be taken hold of.

    A `pinned` point is never carried along. `doubts` `(N,)` are in percent of the distance between the eyes.
    `start` is where the points were before a person moved any, if they have.
    """

    points: np.ndarray
    hidden: list[int] = field(default_factory=list)
    pinned: list[int] = field(default_factory=list)
    doubts: np.ndarray | None = None
    checked: bool = False
    confidence: float = 1.0
    start: np.ndarray | None = None

    @classmethod
    def from_json(cls, record: dict[str, Any], scheme: Scheme) -> "Draft":
        """Undo `to_json`, for a face in `scheme`."""
        points = as_points(record["points"], like=np.empty((scheme.count, 2)))
        hidden, pinned = (point_numbers(record.get(key, []), scheme) for key in ("hidden", "pinned"))
        if len(hidden) == scheme.count:
            raise InputError("a face needs a point that is not hidden")
        doubts = None if record.get("doubts") is None else np.array(record["doubts"], float).reshape(scheme.count)
        doubts = None if doubts is None else np.nan_to_num(doubts)
        checked, confidence = bool(record.get("checked")), float(record.get("confidence", 1))
        start = None if record.get("start") is None else as_points(record["start"], like=points)
        return cls(points, hidden, pinned, doubts, checked, confidence, start)

    def to_json(self) -> dict[str, Any]:
        """The face as JSON values."""
        doubts = None if self.doubts is None else self.doubts.round(1).tolist()
        start = None if self.start is None else self.start.tolist()
        return vars(self) | {"points": self.points.tolist(), "doubts": doubts, "start": start}

    def to_face(self, scheme: Scheme) -> Face:
        """The face as it is saved: hidden points are NaN, and one that a person has checked is certain."""
        points = self.points.copy()
        points[self.hidden] = np.nan
        return Face(points, 1.0 if self.checked else self.confidence, scheme)

    @property
    def doubt(self) -> float:
        """The mean doubt of its most doubted points."""
        seen = np.empty(0) if self.doubts is None else np.delete(self.doubts, self.hidden)
        return float(np.sort(seen)[-int(np.ceil(WORST_SHARE * len(seen))) :].mean()) if len(seen) else 0.0

    def frame(self, scheme: Scheme, size: tuple[int, int]) -> tuple[int, ...]:
        """The pixels `(left, top, right, bottom)` of its thumbnail, in a photo of `size` (width, height)."""
        start, end = bounds(self.points[scheme.scored]).reshape(2, 2)
        reach = FRAME_MARGIN / 2 * float((end - start).max()) or min(size) / 4  # a single point has no extent
        first = np.clip(np.floor((start + end) / 2 - reach), 0, np.subtract(size, 1))
        last = np.clip(np.ceil((start + end) / 2 + reach), first + 1, size)
        return tuple(map(int, (*first, *last)))


def point_numbers(values: list[Any], scheme: Scheme) -> list[int]:
    """Check that each of `values` is the number of a point of `scheme`."""
    if not all(isinstance(value, int) and 0 <= value < scheme.count for value in values):
        raise InputError(f"the points of {scheme.name} are numbered 0 to {scheme.count - 1}")
    return sorted(set(values))
