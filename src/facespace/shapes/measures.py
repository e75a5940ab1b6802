"""What face-perception research measures on a face's points."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from facespace.errors import InputError
from facespace.geometry.schemes import Scheme
from facespace.shapes.procrustes import NO_SIZE, as_shapes, consensus, levelled, turned, unit

FEATURES = ("jaw", "left_brow", "right_brow", "left_eye", "right_eye", "nose", "mouth")
OUTLINES = ("jaw", "left_brow", "right_brow")  # between their ends, nothing marks where along them a point belongs
Measures = dict[str, np.ndarray]


class _Ruler:
    """Which of a scheme's points count, and in which directions."""

    def __init__(self, scheme: Scheme, plain: bool) -> None:
        self.used = scheme.scored
        self._between = np.empty((3, 0), int)  # an outline's point, and its two neighbours
        if not plain and set(FEATURES) <= scheme.parts.keys():
            self.used = np.intersect1d(self.used, [index for part in FEATURES for index in scheme.parts[part]])
            self._between = np.hstack([_between(scheme, part) for part in OUTLINES])

    def gaps(self, shapes: np.ndarray, target: np.ndarray) -> np.ndarray:
        """From the aligned `target` to each shape, for the used points. On an outline, only the way across counts."""
        gaps, (point, before, after) = shapes - target, self._between
        along = np.exp(1j * np.angle(target[..., after] - target[..., before]))
        gaps[..., point] -= (gaps[..., point] * along.conj()).real * along
        return gaps[..., self.used]


def _between(scheme: Scheme, part: str) -> np.ndarray:
    """The points `(3, K)` of a part that its lines put between two others: each, and those two."""
    neighbours: dict[int, set[int]] = defaultdict(set)
    for line in scheme.lines:
        for a, b in pairwise(line):
            if a in scheme.parts[part] and b in scheme.parts[part]:
                neighbours[a].add(b)
                neighbours[b].add(a)
    return np.array([(point, *pair) for point, pair in neighbours.items() if len(pair) == 2], int).reshape(-1, 3).T


def measure(
    points: ArrayLike,
    *,
    reference: ArrayLike | None = None,
    axis: Sequence[ArrayLike] | None = None,
    scheme: Scheme | None = None,
    plain: bool = False,
) -> Measures:
    """Columns of one value a face, for the faces' `points` `(M, N, 2)`. What cannot be measured is NaN.

    `averageness` and `distinctiveness` are against the mean of the `reference` faces, or else of these.
    `axis` is two groups of faces, whose means are at 0 and 1 in the column `axis`.
    `plain` takes distances over every point and in every direction, and not only over the features' shapes.
    """
    shapes, scheme = as_shapes(points, scheme)
    ruler = _Ruler(scheme, plain)
    units = unit(shapes, ruler.used)
    distance = np.full(len(shapes), np.nan)
    if reference is not None or len(shapes) > 1:
        mean = consensus(shapes if reference is None else as_shapes(reference, scheme)[0], ruler.used)
        distance = np.linalg.norm(ruler.gaps(turned(units, mean, ruler.used), mean), axis=1)
    columns = {
        "averageness": 1 - distance,
        "distinctiveness": distance,
        "asymmetry": _asymmetry(shapes, scheme, ruler),
        "fwhr": _width_to_height(units, scheme),
    }
    if axis is not None:
        if len(axis) != 2:
            raise InputError(f"an axis lies between 2 groups of faces, not {len(axis)}")
        columns["axis"] = _along(units, [as_shapes(group, scheme)[0] for group in axis], ruler)
    return columns


def _asymmetry(shapes: np.ndarray, scheme: Scheme, ruler: _Ruler) -> np.ndarray:
    """The distance from each shape to the one halfway to its mirror image."""
    if scheme.mirror is None:
        return np.full(len(shapes), np.nan)
    units = unit(shapes, ruler.used)
    mirrored = turned(unit(scheme.flip(shapes, 1), ruler.used), units, ruler.used)
    return np.linalg.norm(ruler.gaps(units, (units + mirrored) / 2), axis=1)


def _width_to_height(units: np.ndarray, scheme: Scheme) -> np.ndarray:
    """With the eyes level: the outline's width, over the height from the higher upper lid to the upper lip's middle."""
    if not (scheme.has_eyes and {"jaw", "mouth"} <= scheme.parts.keys()):
        return np.full(len(units), np.nan)
    level, parts = levelled(units, scheme), scheme.parts
    midline = [index for index in parts["mouth"] if scheme.mirror and scheme.mirror[index] == index]
    lip = level.imag[:, midline or parts["mouth"]].min(1)
    lid = level.imag[:, parts["left_eye"] + parts["right_eye"]].min(1)
    return np.ptp(level.real[:, parts["jaw"]], axis=1) / np.where(lip > lid, lip - lid, np.nan)


def _along(units: np.ndarray, groups: list[np.ndarray], ruler: _Ruler) -> np.ndarray:
    """Each shape's projection on the line from the first group's mean to the second's."""
    middle = consensus(np.concatenate(groups), ruler.used)

    def gaps(shapes: np.ndarray) -> np.ndarray:
        return ruler.gaps(turned(shapes, middle, ruler.used), middle)

    start, end = (gaps(unit(group, ruler.used)).mean(0) for group in groups)
    length = float(np.linalg.norm(end - start))
    if length < NO_SIZE:
        raise InputError("the two groups have the same mean shape, so there is no axis between them")
    return ((gaps(units) - start) @ (end - start).conj()).real / length**2


def agreement(
    labelled: ArrayLike, detected: ArrayLike, in_second_group: ArrayLike | None = None, plain: bool = False
) -> dict[str, float]:
    """Pearson's r of each measure, between two sets of points of the same faces, whose schemes may differ.

    Each set is its own reference. `in_second_group` is true or false for each face, and adds the axis between the two.
    """
    sets = [as_shapes(points)[0] for points in (labelled, detected)]
    second = None if in_second_group is None else np.asarray(in_second_group, bool)
    if len(sets[0]) != len(sets[1]) or len(sets[0]) < 3 or (second is not None and len(second) != len(sets[0])):
        raise InputError("agreement needs both sets of points, and any group, for each of at least 3 faces")
    ours, theirs = (
        measure(shapes, axis=None if second is None else (shapes[~second], shapes[second]), plain=plain)
        for shapes in sets
    )
    del ours["distinctiveness"]  # averageness the other way round
    return {name: float(np.corrcoef(ours[name], theirs[name])[0, 1]) for name in ours}
