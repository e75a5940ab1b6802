"""Points that come with names: their order, and matching them between faces."""

import re
from collections.abc import Iterable, Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike

from facespace.errors import InputError
from facespace.formats.face import Face, as_labels
from facespace.formats.files import natural_order
from facespace.geometry.recognise import mean_shapes, scheme_of
from facespace.geometry.schemes import NAMES

Named = Mapping[str, ArrayLike]  # one face's points by name
UNLABELLED = (np.nan, np.nan)
MOST_OF_A_SCHEME = 0.7  # numbered points are taken for an incomplete built-in scheme only if they cover this much


def by_name(points: Iterable[tuple[object, ArrayLike]]) -> dict[str, ArrayLike]:
    """One face from (name, point) pairs. Letter case, spaces around a name and zeros before a number do not count."""
    face: dict[str, ArrayLike] = {}
    for given, point in points:
        name = re.sub(r"^0*(\d+)(\.0+)?$", r"\1", str(given).strip().casefold())
        if name in face:
            raise InputError(f"one face has two points named {str(given)!r}; say which face each belongs to")
        face[name] = point
    return face


def faces_of(points: Iterable[tuple[object, object, ArrayLike]]) -> list[dict[str, ArrayLike]]:
    """The faces among (face, name, point) triples. Points that all have the same name are numbered as they come."""
    faces: dict[object, list[tuple[object, ArrayLike]]] = {}
    for face, name, point in points:
        faces.setdefault(face, []).append((name, point))
    if len({name for face in faces.values() for name, _ in face}) == 1:
        return [by_name(enumerate(point for _, point in face)) for face in faces.values()]
    return [by_name(face) for face in faces.values()]


def in_order(faces: Iterable[Named]) -> list[str]:
    """Every name: by number if they differ only in one, and otherwise as they first come."""
    names = list(dict.fromkeys(name for face in faces for name in face))
    numbered = len({re.sub(r"[0-9]+", "", name) for name in names}) == 1
    return sorted(names, key=natural_order) if numbered else names


def matched(faces: Sequence[Named], order: Sequence[str] | None = None) -> list[np.ndarray]:
    """Each face's points `(N, 2)` in one `order`, by default `in_order`, with NaN for those that it lacks."""
    order = in_order(faces) if order is None else order
    return [np.array([face.get(name, UNLABELLED) for name in order], float).reshape(-1, 2) for face in faces]


def completed(faces: Sequence[Named], order: Sequence[str]) -> list[str]:
    """`order`, with the numbers that no face labels if the others are most of a built-in scheme, and fit it."""
    if not all(name.isdecimal() for name in order):
        return list(order)
    counts = sorted({len(mean) for mean in mean_shapes().values()})
    for count in (count for count in counts if MOST_OF_A_SCHEME * count <= len(order) <= count):
        for first in (0, 1):
            whole = [str(number) for number in range(first, first + count)]
            if set(order) <= set(whole) and scheme_of(np.array(matched(faces, whole))).name in NAMES:
                return whole
    return list(order)


def named_faces(faces: Sequence[Named], order: Sequence[str] | None = None) -> list[Face]:
    """The faces of one file, matched by name."""
    names = tuple(completed(faces, in_order(faces) if order is None else order))
    return [Face(as_labels(points), names=names) for points in matched(faces, names)]
