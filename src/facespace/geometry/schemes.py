"""A landmark scheme says what each point of a face is. It is data: see the files in `scheme_files/`."""

from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np
import yaml

from facespace.errors import InputError, blame, check_choice

FOLDER = Path(__file__).with_name("scheme_files")
BUILT_IN = {58: "imm58", 68: "ibug68", 46: "fei46", 194: "helen194", 70: "dlib70", 98: "wflw98", 189: "frl189"}
NAMES = (*BUILT_IN.values(), "openpose70", "wider5")
MAX_POINTS = 10_000


@dataclass(frozen=True, eq=False)
class Scheme:
    """Named parts, lines to draw (closed when they end where they start), mirror order and the error's two points."""

    name: str
    count: int
    normalise: tuple[int, int] | None
    parts: dict[str, list[int]]
    lines: list[list[int]]
    mirror: list[int] | None  # after a flip, point i is the flipped point mirror[i]
    unscored: list[int] = field(default_factory=list)  # points on no feature, which no score counts
    same: dict[str, dict[int, int]] = field(default_factory=dict)  # by scheme: its point for each of ours

    @classmethod
    def from_dict(cls, spec: dict[str, Any]) -> "Scheme":
        """Build from the contents of a scheme file."""
        for key in spec:
            check_choice("key", key, ["name", "points", "normalise", "parts", "lines", "mirror", "unscored", "same"])
        count = int(spec.get("points", 0))
        if not 1 <= count <= MAX_POINTS:
            raise InputError(f"`points` must give the number of points, from 1 to {MAX_POINTS}")
        mirror = None
        if spec.get("mirror") is not None:
            mirror = list(range(count))
            for left, right in spec["mirror"].items():
                for a, b in zip(_indices(left, count), _indices(right, count), strict=True):
                    mirror[a], mirror[b] = b, a
            if any(mirror[twin] != index for index, twin in enumerate(mirror)):
                raise InputError("`mirror` puts a point in more than one pair")
        pair = _indices(spec.get("normalise") or [], count)
        if pair and (len(pair) != 2 or pair[0] == pair[1]):
            raise InputError("`normalise` must name two different points")
        parts = {name: _indices(value, count) for name, value in spec.get("parts", {}).items()}
        lines = [_indices(line, count) for line in spec.get("lines", [])]
        unscored = _indices(spec.get("unscored") or [], count)
        same = {other: _paired(pairs, count) for other, pairs in spec.get("same", {}).items()}
        normalise = (pair[0], pair[1]) if pair else None
        return cls(str(spec.get("name", "custom")), count, normalise, parts, lines, mirror, unscored, same)

    def to_dict(self) -> dict[str, Any]:
        """The contents of a scheme file, fit for JSON."""
        pairs = None if self.mirror is None else {str(a): b for a, b in enumerate(self.mirror) if a < b}
        common = {"name": self.name, "points": self.count, "normalise": self.normalise}
        same = {other: {str(a): b for a, b in points.items()} for other, points in self.same.items()}
        drawing = {"parts": self.parts, "lines": self.lines}
        return common | drawing | {"mirror": pairs, "unscored": self.unscored, "same": same}

    def flip(self, points: np.ndarray, width: float) -> np.ndarray:
        """The points `(..., N, 2)` of a mirrored image that is `width` pixels wide, left and right swapped."""
        if self.mirror is None:
            raise InputError(f"mirroring needs a scheme with mirror pairs, and these {self.count} points have none")
        return points[..., self.mirror, :] * (-1, 1) + (width - 1, 0)

    @cached_property
    def _neighbours(self) -> np.ndarray:
        before, after = both = np.tile(np.arange(self.count), (2, 1))
        for line in self.lines:
            before[line[1:]], after[line[:-1]] = line[:-1], line[1:]
        return both

    def normals(self, points: np.ndarray) -> np.ndarray:
        """Unit vectors `(N, 2)` across the line that each point lies on, and zero for a point on none."""
        before, after = points[self._neighbours]
        along = after - before
        return along[:, ::-1] * (1, -1) / np.maximum(np.hypot(*along.T), 1e-9)[:, None]

    @cached_property
    def scored(self) -> np.ndarray:
        """The indices of the points that lie on a feature."""
        return np.setdiff1d(np.arange(self.count), self.unscored)

    @property
    def has_eyes(self) -> bool:
        """Whether its parts say which points are each eye."""
        return {"left_eye", "right_eye"} <= self.parts.keys()

    def eyes(self, points: np.ndarray) -> np.ndarray:
        """The centres `(2, 2)` of the left and right eye."""
        if not self.has_eyes:
            raise InputError(f"nothing says which of these {self.count} points are the eyes; give a scheme file")
        return np.array([points[self.parts[eye]].mean(0) for eye in ("left_eye", "right_eye")])


def _indices(spec: object, count: int) -> list[int]:
    """Expand `"3 7-5"`, or a list of such items, to `[3, 7, 6, 5]`."""
    found: list[int] = []
    for item in (" ".join(map(str, spec)) if isinstance(spec, list | tuple) else str(spec)).split():
        first, _, last = item.partition("-")
        start, stop = int(first), int(last or first)
        if max(start, stop) >= count:
            raise InputError(f"point {max(start, stop)} does not exist: {count} points are numbered 0 to {count - 1}")
        step = 1 if stop >= start else -1
        found += range(start, stop + step, step)
    return found


def _paired(spec: dict[object, object], count: int) -> dict[int, int]:
    """Expand `{"0-1": "5 3"}` to `{0: 5, 1: 3}`, where only the keys are this scheme's points."""
    pairs: dict[int, int] = {}
    for own, theirs in spec.items():
        pairs.update(zip(_indices(own, count), _indices(theirs, MAX_POINTS), strict=True))
    return pairs


def load_scheme(name: str | Path, folder: Path = Path()) -> Scheme:
    """A built-in scheme by its name, such as `ibug68` or `frl189`, or a scheme file, relative to `folder`."""
    path = FOLDER / f"{name}.yaml" if name in NAMES else folder / name
    with blame(path, yaml.YAMLError, ValueError, TypeError, AttributeError):
        return Scheme.from_dict(yaml.safe_load(path.read_text("utf-8-sig")))


@cache
def built_in(name: str) -> Scheme:
    """A built-in scheme, loaded once."""
    return load_scheme(name)


@cache
def unknown_scheme(count: int) -> Scheme:
    """A scheme that knows only how many points there are."""
    return Scheme.from_dict({"name": f"{count} points", "points": count})


def scheme_for(count: int) -> Scheme:
    """The usual scheme with `count` points. For points from a user, ask `recognise.scheme_of`, which checks them."""
    return built_in(BUILT_IN[count]) if count in BUILT_IN else unknown_scheme(count)
