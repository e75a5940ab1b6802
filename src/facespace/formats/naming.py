"""Points that come with names: their order, and matching them between faces."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from facespace.errors import InputError
from facespace.formats.face import Face, as_labels
from facespace.formats.files import natural_order
from facespace.geometry.recognise import mean_shapes, scheme_of
from facespace.geometry.schemes import NAMES

Named = Mapping[str, ArrayLike]  # one face's points by name
Order = Callable[[list[str]], list[str]]  # sorts names
UNLABELLED = (np.nan, np.nan)
MOST_OF_A_SCHEME = 0.7  # numbered points are taken for an incomplete built-in scheme only if they cover this much


@lru_cache(maxsize=4096)
def _key(name: str) -> str:
    """What two spellings of a name share: `Left eye` is `left_eye`."""
    return re.sub(r"[\s_-]+", "", unicodedata.normalize("NFKC", name).casefold()).rstrip(".")


def by_name(points: Iterable[tuple[object, ArrayLike]]) -> dict[str, ArrayLike]:
    """One face from (name, point) pairs. Zeros before a number are dropped."""
    face: dict[str, ArrayLike] = {}
    keys = set()
    for given, point in points:
        name = re.sub(r"^0*(\d+)(\.0+)?$", r"\1", " ".join(str(given).split()))
        if not name:
            raise InputError("a point has no name, where the others have")
        if _key(name) in keys:
            raise InputError(f"one face has two points named {name!r}; say which face each belongs to")
        keys.add(_key(name))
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


def alphabetical(names: list[str]) -> list[str]:
    """The order for formats that list points as they were clicked. `p2` comes before `p10`."""
    return sorted(names, key=lambda name: natural_order(_key(name)))


def in_order(faces: Iterable[Named]) -> list[str]:
    """Every name: by number if they differ only in one, and otherwise as they first come."""
    spellings: dict[str, str] = {}
    for face in faces:
        for name in face:
            spellings.setdefault(_key(name), name)
    numbered = len({re.sub(r"[0-9]+", "", key) for key in spellings}) == 1
    return [spellings[key] for key in (sorted(spellings, key=natural_order) if numbered else spellings)]


def matched(faces: Sequence[Named], order: Sequence[str]) -> list[np.ndarray]:
    """Each face's points `(N, 2)` in one `order`, with NaN for those that it lacks."""
    keys = list(map(_key, order))
    keyed = ({_key(name): point for name, point in face.items()} for face in faces)
    return [np.array([face.get(key, UNLABELLED) for key in keys], float).reshape(-1, 2) for face in keyed]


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


def all_names(faces: Sequence[Named], order: Order | None = None) -> tuple[str, ...]:
    """The names of a set's points: sorted by `order` if its format has a rule, and `completed`."""
    names = in_order(faces)
    return tuple(completed(faces, order(names) if order else names))


def named_faces(faces: Sequence[Named], order: Order | None = None) -> list[Face]:
    """The faces of one file, matched by name."""
    names = all_names(faces, order)
    return [Face(as_labels(points), names=names) for points in matched(faces, names)]
