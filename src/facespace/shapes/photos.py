"""Face spaces from photos and the landmark files beside them."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from facespace.errors import InputError, blame
from facespace.formats.face import Face
from facespace.formats.images import photos_in
from facespace.geometry.schemes import NAMES, Scheme
from facespace.landmarks.portraits import PointSource, Runner, run_all
from facespace.landmarks.shipped import MODEL_FOR_SCHEME
from facespace.morphing.sitters import DEFAULT_MODEL, Paths, Supervisor, as_paths, read_sitters
from facespace.shapes.space import FaceSpace


def fit_photos(
    photos: Paths,
    components: int | None = None,
    *,
    variance: float | None = None,
    source: PointSource | None = None,
    scheme: Scheme | None = None,
    supervisor: Supervisor | None = None,
) -> tuple[FaceSpace, list[Path]]:
    """The space of the faces in photos or folders, and the photos that it was fitted on, in its scores' order."""
    sitters = read_sitters(photos_in(*as_paths(photos)), source, supervisor or Supervisor(), scheme)
    first, points = next(iter(sitters.values())), [sitter.points for sitter in sitters.values()]
    space = FaceSpace.fit(points, list(sitters), components, variance=variance, scheme=first.face.scheme)
    names = None if first.face.scheme.name in NAMES else first.face.names
    return replace(space, point_names=names, points_format=first.points_format), list(sitters)


def model_for(space: FaceSpace) -> str:
    """The shipped model that gives the space's points, if there is one."""
    return MODEL_FOR_SCHEME.get(space.scheme.name, DEFAULT_MODEL)


def score_photos(
    space: FaceSpace, photos: Paths, source: PointSource | None = None, run: Runner = run_all
) -> dict[Path, np.ndarray]:
    """Each photo's scores `(K,)`."""
    source = source or PointSource(model=model_for(space))

    def scores(photo: Path) -> np.ndarray:
        face = source.face(photo)
        with blame(photo):
            return space.score(_as_fitted(face, space))

    files: Sequence[Path] = list(dict.fromkeys(photos_in(*as_paths(photos))))
    return dict(run(scores, files, "Scoring"))


def _as_fitted(face: Face, space: FaceSpace) -> np.ndarray:
    """A face's points in the order of those that the space was fitted on."""
    own, fitted = face.scheme, space.scheme
    if own.count != fitted.count or (own.name != fitted.name and {own.name, fitted.name} <= set(NAMES)):
        schemes = f"its points are {own.name}, and the space's are {fitted.name}"
        raise InputError(f"{schemes}; use one --model with --detect for both, or landmark files for both")
    if not (face.names and space.point_names):
        return face.points
    if set(face.names) != set(space.point_names):
        raise InputError("its points have other names than those that the space was fitted on")
    return face.points[[face.names.index(name) for name in space.point_names]]
