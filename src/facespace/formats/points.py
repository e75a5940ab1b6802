"""Reading and writing one photo's landmark file, in whichever format its extension and contents show."""

import csv
import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PureWindowsPath

import numpy as np

from facespace.errors import InputError, blame, check_choice
from facespace.formats import point_json, point_lists, tps
from facespace.formats.face import Face, as_labels
from facespace.formats.files import write_text
from facespace.formats.point_csv import CSV_HEADER, OtherData, PointTable, csv_rows, format_csv
from facespace.formats.point_json import VERSION, face_record
from facespace.geometry.schemes import Scheme

__all__ = ["CSV_HEADER", "VERSION", "Face", "csv_rows", "face_record"]

READABLE = (".pts", ".tem", ".asf", ".json", ".csv", ".tps")
WRITABLE = (".pts", ".tem", ".json", ".csv", ".tps")
ONE_FACE = (".pts", ".tem", ".asf")
MAX_BYTES = 50_000_000
Size = tuple[int, int]


@dataclass(frozen=True)
class LandmarkFile:
    """A file's faces. `format` is its extension without the dot, or a JSON `dialect`, `tps list` or `table`.

    A `tps list` is for several photos. A `table` is CSV with columns that facespace does not write, of which
    `strange_columns` suggest other data.
    `size` is the picture's `(width, height)`, if the file states it.
    """

    faces: list[Face]
    format: str
    size: Size | None = None
    strange_columns: Sequence[str] = ()


def read_points(path: str | Path, size: Size | None = None) -> np.ndarray:
    """The points `(N, 2)` of a file's first face, NaN where unlabelled.

    An `.asf` or `.tps` file needs its image's `size` (width, height).
    """
    return read_faces(path, size)[0].points


def read_faces(path: str | Path, size: Size | None = None) -> list[Face]:
    """Every face of a landmark file."""
    faces = read_landmark_file(Path(path), size).faces
    if not faces:
        raise InputError(f"{path}: the file holds no face")
    return faces


def read_text(path: Path) -> str:
    """A landmark file's text. Bytes that are not UTF-8, as in a name or a comment, pass as they do in a file name."""
    if path.stat().st_size > MAX_BYTES:
        kind = OtherData if path.suffix.lower() in (".json", ".csv") else InputError
        raise kind(f"the file is over the limit of {MAX_BYTES // 10**6} MB for a landmark file")
    text = path.read_text("utf-8-sig", "surrogateescape")
    if "\0" in text[:100]:
        raise UnicodeError
    return text


def read_landmark_file(path: Path, size: Size | None = None, photo: Path | None = None) -> LandmarkFile:
    """All that a file says of `photo`. The error's cause is `OtherData` if the file is about something else."""
    suffix = path.suffix.lower()
    with blame(path, ValueError, OverflowError, RecursionError, csv.Error):
        check_choice("landmark format", suffix, READABLE)
        text = read_text(path)
        if suffix == ".json":
            return _read_json(text)
        if suffix == ".csv":
            table = PointTable(text)
            return LandmarkFile(table.faces(), "csv" if table.is_plain else "table", None, table.strange_columns())
        if suffix == ".tps":
            return _read_tps(text, size, photo)
        if suffix == ".asf":
            return LandmarkFile([point_lists.parse_asf(text, size)], "asf")
        face = point_lists.parse_pts(text) if suffix == ".pts" else point_lists.parse_tem(text)
        return LandmarkFile([face], suffix[1:])


def _read_json(text: str) -> LandmarkFile:
    try:
        content = json.loads(text)
    except json.JSONDecodeError as error:
        kind = InputError if '"points"' in text else OtherData
        raise kind(f"not valid JSON: {error}") from None
    try:
        dialect = point_json.dialect(content)
        if dialect is None:
            raise OtherData("not a landmark file of facespace ('faces' with 'points'), LabelMe or OpenPose")
        parsers = {"json": point_json.parse_own, "openpose": point_json.parse_openpose}
        faces = parsers.get(dialect, point_json.parse_labelme)(content)
        size = content.get("imageWidth"), content.get("imageHeight")
        return LandmarkFile(faces, dialect, (int(size[0]), int(size[1])) if all(size) else None)
    except (LookupError, TypeError, AttributeError) as error:
        raise InputError(f"a value is missing or misplaced: {error}") from None


def _read_tps(text: str, size: Size | None, photo: Path | None) -> LandmarkFile:
    specimens = tps.specimens(text)
    if size is None:
        raise InputError("a .tps file counts y upward, so it needs the image's size")
    images = [PureWindowsPath(specimen.keys.get("IMAGE", "")).stem.casefold() for specimen in specimens]
    several = len(set(images)) > 1
    if several and photo:
        specimens = [one for one, image in zip(specimens, images, strict=True) if image == photo.stem.casefold()]
    faces = [Face(specimen.points(size[1])) for specimen in specimens if specimen.count]
    return LandmarkFile(faces, "tps list" if several else "tps")


def holds_points(path: Path, size: Size | None) -> bool:
    """Whether a file is a landmark file, sound or not. JSON and CSV beside photos are often something else."""
    try:
        read_landmark_file(path, size)
    except InputError as error:
        return not isinstance(error.__cause__, OtherData)
    return True


def write_points(path: str | Path, points: np.ndarray, scheme: Scheme | None = None, size: Size | None = None) -> None:
    """Save one face's points `(N, 2)` in the format of the extension. A `.tps` file needs its image's `size`."""
    write_text(path, format_faces(Path(path).suffix, [Face(as_labels(points), scheme=scheme)], size=size))


def format_faces(
    suffix: str,
    faces: Sequence[Face],
    scheme: Scheme | None = None,
    *,
    size: Size | None = None,
    image: str | None = None,
) -> str:
    """The text of a landmark file, for an `image` of that name and `size`. `.pts` and `.tem` hold the first face."""
    check_choice("landmark format", suffix := suffix.lower(), WRITABLE)
    faces = [replace(face, scheme=scheme or face.scheme) for face in faces]
    if suffix == ".tps":
        if size is None:
            raise InputError("a .tps file counts y upward, so it needs the image's size")
        return tps.format_tps(faces, size[1], image)
    if suffix in ONE_FACE:
        return point_lists.format_pts(faces[0]) if suffix == ".pts" else point_lists.format_tem(faces[0])
    return point_json.format_json(faces) if suffix == ".json" else format_csv(faces)
