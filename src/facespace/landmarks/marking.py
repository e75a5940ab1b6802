"""Writing a photo's landmark files: what `facespace landmarks` does with each one."""

from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from facespace.errors import InputError, check_choice
from facespace.formats.beside import Marks, read_beside
from facespace.formats.face import Face
from facespace.formats.images import read_image, write_image
from facespace.formats.points import ONE_FACE, WRITABLE
from facespace.formats.saving import save_faces
from facespace.geometry.correspondence import convert
from facespace.geometry.schemes import built_in
from facespace.landmarks.find import SMALLEST_FACE, FaceFinder, face_finder, smallest_face
from facespace.landmarks.overlay import draw_faces

FORMATS = tuple(suffix[1:] for suffix in WRITABLE)
# Faces within this factor of the smallest size that was looked for suggest that smaller ones were missed.
NEAR_THE_LIMIT = 2.5


def mark_photo(
    photo: str | Path,
    stem: str | Path | None = None,
    model: str | Path | FaceFinder = "accurate",
    *,
    format: str = "pts",
    overlay: str | Path | None = None,
    boxes: ArrayLike | None = None,
    min_face: float | None = None,
    detect: bool = False,
    refresh: bool = False,
    pupils: bool = False,
) -> Marks:
    """Write a photo's faces beside it, or to files named after `stem`, and return them.

    Landmark files beside the photo are converted, unless `detect` is set or there are `boxes`. Those that hold only an
    earlier detection give way to a new one if they are where the result goes, or with `refresh` or `min_face`.
    """
    check_choice("format", format, FORMATS)
    photo, stem = Path(photo), Path(stem) if stem else None
    in_place = stem is None or stem.parent.resolve() == photo.parent.resolve()
    beside = Marks(photo) if detect or boxes is not None else read_beside(photo)
    reuse = bool(beside.files) and not (beside.replaceable and (in_place or refresh or min_face))
    if reuse:
        image, marks = None, beside
    else:
        image = read_image(photo)
        finder = model if isinstance(model, FaceFinder) else face_finder(model)
        faces = finder.find(image, boxes, min_face)
        by_default = boxes is None and not min_face
        hints = _hint_at_smaller(photo, image, faces) if by_default else ()
        marks = Marks(photo, faces, "detected", notes=beside.notes + hints)
    if not marks.faces and not reuse:
        raise InputError(f"{photo}: no face found{'; --min-face looks for smaller ones' * (not min_face)}")
    if not marks.faces:
        marks = replace(marks, notes=(*marks.notes, f"{marks.files[0]} says that {photo.name} has no face"))
    faces = [with_pupils(face) if pupils else face for face in marks.faces]
    if faces and not (in_place and faces == marks.faces and _is_written_as(marks, format)):
        save_faces(photo, faces, f".{format}", stem, marks.replaceable)
    if overlay:
        picture = read_image(photo) if image is None else image
        for scheme in dict.fromkeys(face.scheme for face in faces):
            picture = draw_faces(picture, [face.points for face in faces if face.scheme is scheme], scheme)
        write_image(overlay, picture)
    return replace(marks, faces=faces)


def _is_written_as(marks: Marks, format: str) -> bool:
    suffix = f".{format}"
    return marks.format == format or (suffix in ONE_FACE and suffix in {file.suffix.lower() for file in marks.files})


def _hint_at_smaller(photo: Path, image: np.ndarray, faces: list[Face]) -> tuple[str, ...]:
    limit = smallest_face(image)
    near = any(np.ptp(face.points, axis=0).max() < NEAR_THE_LIMIT * limit for face in faces)
    may_be_a_crowd = len(faces) > 1 or limit > SMALLEST_FACE  # and not a thumbnail of one face
    hint = f"{photo}: faces under {limit:.0f} pixels were not looked for, and there may be some; try --min-face 12"
    return (hint,) if near and may_be_a_crowd else ()


def with_pupils(face: Face) -> Face:
    """A face of 300-W's or OpenPose's points in WebMorph's order, `dlib70`. Any other is returned as it is."""
    if face.scheme.name not in ("ibug68", "openpose70"):
        return face
    scheme = built_in("dlib70")
    points = convert(face.points, face.scheme, scheme)
    if face.scheme.name == "ibug68":
        points[:2] = face.scheme.eyes(face.points)
    return Face(points, face.confidence, scheme)
