"""Steps that the commands on photos of faces share."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from facespace.cli.batch import Batch, progress
from facespace.errors import InputError
from facespace.formats.guarded import Guard
from facespace.formats.images import READABLE, staged_image
from facespace.formats.points import Face, format_faces
from facespace.landmarks.portraits import PointSource, check_counts
from facespace.morphing.averaging import average
from facespace.morphing.placing import Portrait


def shapes_of(photos: Sequence[Path], source: PointSource, batch: Batch) -> dict[Path, np.ndarray]:
    """The points of each photo that can be read and has a face."""
    shapes = dict(batch.run(lambda photo: source.read(photo)[1], photos, "Reading faces"))
    if not shapes:
        raise InputError("none of the photos gave a face")
    check_counts(shapes)
    return shapes


def average_of(weights: Mapping[Path, float], source: PointSource, batch: Batch, **settings: Any) -> Portrait:
    """The weighted `average` of the usable photos."""
    shapes = shapes_of(list(weights), source, batch)
    shares = [weights[photo] for photo in shapes]
    return average(
        list(shapes),
        list(shapes.values()),
        shares,
        watch=lambda faces: progress(faces, "Averaging", len(shapes)),
        **settings,
    )


def save_portrait(path: Path, face: Portrait, guard: Guard) -> None:
    """Write the picture with its points beside it, or neither if points that someone corrected are in the way."""
    shared = any(path.with_suffix(suffix).exists() for suffix in READABLE - {path.suffix.lower()})
    beside = path.with_name(f"{path.name if shared else path.stem}.pts")
    with staged_image(path, face.image):
        guard.write(beside, format_faces(".pts", [Face(face.points)]))
