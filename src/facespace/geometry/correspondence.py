"""Which points of one scheme are which of another's, from the `same` tables of their scheme files."""

import numpy as np

from facespace.errors import InputError
from facespace.geometry.schemes import Scheme

HUB = "ibug68"  # two schemes that do not name each other may still both name this one


def corresponding(a: Scheme, b: Scheme) -> tuple[np.ndarray, np.ndarray]:
    """The indices in `a`, and those in `b`, of the points that both have. They are empty if there are none."""
    pairs = _direct(a, b)
    if not pairs:
        from_hub = {hub: own for own, hub in b.same.get(HUB, {}).items()}
        pairs = {own: from_hub[hub] for own, hub in a.same.get(HUB, {}).items() if hub in from_hub}
    in_a, in_b = np.array(sorted(pairs.items()), int).reshape(-1, 2).T
    if (in_a >= a.count).any() or (in_b >= b.count).any():
        raise InputError(f"`same` names a point that {a.name} or {b.name} does not have")
    return in_a, in_b


def _direct(a: Scheme, b: Scheme) -> dict[int, int]:
    if (a.name, a.count) == (b.name, b.count):
        return {index: index for index in range(a.count)}
    if b.name in a.same:
        return a.same[b.name]
    return {in_a: in_b for in_b, in_a in b.same.get(a.name, {}).items()}


def convert(points: np.ndarray, source: Scheme, target: Scheme) -> np.ndarray:
    """Points `(..., source.count, 2)` as `(..., target.count, 2)`, with NaN for those that `source` lacks."""
    in_source, in_target = corresponding(source, target)
    converted = np.full((*points.shape[:-2], target.count, 2), np.nan)
    converted[..., in_target, :] = points[..., in_source, :]
    return converted
