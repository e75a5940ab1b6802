"""Landmark files: `.pts` (1-based), WebMorph `.tem`, `.asf` (fractions of the image), JSON and CSV."""

import csv
import json
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from facespace.errors import InputError, blame, check_choice
from facespace.formats.files import write_text
from facespace.geometry.align import as_points, bounds
from facespace.geometry.schemes import Scheme, scheme_for

VERSION = 1
READABLE = (".pts", ".tem", ".asf", ".json", ".csv")
WRITABLE = (".pts", ".tem", ".json", ".csv")
CSV_HEADER = "face,point,x,y,confidence\n"
MAX_BYTES = 50_000_000
Rows = list[tuple[int, list[str]]]


@dataclass(frozen=True, eq=False)
class Face:
    """A face's points `(N, 2)` and a confidence from 0 to 1, which is 1 for points that a file gives without one."""

    points: np.ndarray
    confidence: float = 1.0

    @property
    def box(self) -> np.ndarray:
        """`(left, top, right, bottom)` around the points."""
        return bounds(self.points)


def read_points(path: str | Path, size: tuple[int, int] | None = None) -> np.ndarray:
    """The points `(N, 2)` of a file's first face. An `.asf` file needs its image's `size` (width, height)."""
    return read_faces(path, size)[0].points


def read_faces(path: str | Path, size: tuple[int, int] | None = None) -> list[Face]:
    """Every face of a landmark file; only JSON and CSV hold more than one."""
    path = Path(path)
    suffix = path.suffix.lower()
    with blame(path, ValueError, OverflowError, RecursionError, csv.Error):
        check_choice("landmark format", suffix, READABLE)
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"the file is over the limit of {MAX_BYTES // 10**6} MB for a landmark file")
        text = path.read_text("utf-8-sig")
        if suffix in (".json", ".csv"):
            faces = _parse_json(text) if suffix == ".json" else _parse_csv(text)
            if not faces:
                raise InputError("the file holds no face")
            return faces
        lines = enumerate(text.splitlines(), 1)
        rows = [(number, line.split()) for number, line in lines if line.strip() and line.strip()[0] != "#"]
        if not rows:
            raise InputError("the file holds no points")
        if suffix != ".asf":
            return [Face(_parse_pts(rows) if suffix == ".pts" else _counted(rows, slice(0, None)))]
        if size is None:
            raise InputError("an .asf file holds fractions of its image, so it needs the image's size")
        return [Face(as_points(_counted(rows, slice(2, 4)) * size - 0.5))]


def _coordinates(rows: Rows, count: int, columns: slice) -> np.ndarray:
    if len(rows) != count:
        raise InputError(f"the file announces {count} points and holds {len(rows)}")
    points = []
    for number, words in rows:
        try:
            x, y = (float(word.replace(",", ".")) for word in words[columns])
        except ValueError:
            raise InputError(f"line {number} should give x and y, not {' '.join(words)[:40]!r}") from None
        points.append((x, y))
    return as_points(points)


def _counted(rows: Rows, columns: slice) -> np.ndarray:
    number, words = rows[0]
    if len(words) != 1 or not words[0].isdecimal():
        raise InputError(f"line {number} should give the number of points, not {' '.join(words)[:40]!r}")
    return _coordinates(rows[1 : 1 + int(words[0])], int(words[0]), columns)


def _parse_pts(rows: Rows) -> np.ndarray:
    announced = re.search(r"n_points\s*:?\s*(\d+)", " ".join(word for _, words in rows for word in words), re.I)
    if not announced:
        raise InputError("the line 'n_points: N' is missing")
    body = [row for row in rows if not row[1][0].lower().startswith(("version", "n_points", "image_size", "{", "}"))]
    return _coordinates(body, int(announced[1]), slice(0, None)) - 1


def _parse_json(text: str) -> list[Face]:
    try:
        content = json.loads(text)
        if content["version"] > VERSION:
            raise InputError(f"format version {content['version']} needs a newer facespace")
        return [Face(as_points(face["points"]), float(face.get("confidence", 1))) for face in content["faces"]]
    except (KeyError, TypeError, AttributeError):
        raise InputError("not a facespace landmark file, which has 'version' and 'faces' with 'points'") from None


def _parse_csv(text: str) -> list[Face]:
    lines = text.splitlines()
    start = next((i for i, line in enumerate(lines) if {"x", "y"} <= set(re.split(r"\W+", line.lower()))), None)
    if start is None:
        raise InputError("no header names the columns x and y")
    if "frame" in re.split(r"\W+", lines[start].lower()):
        raise InputError("the file holds a video's points, not one photo's")
    header, *rows = csv.reader(lines[start:], delimiter=max(",;\t", key=lines[start].count))
    faces: dict[str, list[list[float]]] = {}
    for number, row in enumerate(rows, start + 2):
        if not "".join(row).strip():
            continue
        try:
            cells = {name.strip().lower(): cell.strip() for name, cell in zip(header, row, strict=True)}
            values = (cells["x"], cells["y"], cells.get("confidence") or "1", cells.get("point") or "0")
            faces.setdefault(cells.get("face", ""), []).append([float(value.replace(",", ".")) for value in values])
        except (KeyError, ValueError):
            raise InputError(f"line {number} does not fit the header, or its x or y is not a number") from None
    tables = [np.array(sorted(face, key=lambda row: row[3])) for face in faces.values()]
    return [Face(as_points(table[:, :2]), float(table[0, 2])) for table in tables]


def write_points(path: str | Path, points: np.ndarray, scheme: Scheme | None = None) -> None:
    """Save one face's points `(N, 2)` in the format of the extension."""
    write_text(path, format_faces(Path(path).suffix, [Face(as_points(points))], scheme))


def format_faces(suffix: str, faces: Sequence[Face], scheme: Scheme | None = None) -> str:
    """The text of a landmark file. `.pts` and `.tem` hold the first face only."""
    check_choice("landmark format", suffix.lower(), WRITABLE)
    return _WRITERS[suffix.lower()](faces, scheme or scheme_for(len(faces[0].points)))


def _pts(faces: Sequence[Face], _: Scheme) -> str:
    body = "".join(f"{x:.3f} {y:.3f}\n" for x, y in (faces[0].points + 1).tolist())
    return f"version: 1\nn_points: {len(faces[0].points)}\n{{\n{body}}}\n"


def _tem(faces: Sequence[Face], scheme: Scheme) -> str:
    rows = [len(faces[0].points), *(f"{x:.3f}\t{y:.3f}" for x, y in faces[0].points.tolist()), len(scheme.lines)]
    for line in scheme.lines:
        closed = line[0] == line[-1]
        rows += [int(closed), len(line) - closed, " ".join(map(str, line[: len(line) - closed]))]
    return "".join(f"{row}\n" for row in rows)


def face_record(face: Face) -> dict[str, object]:
    """A face as JSON values."""
    box, points = face.box.round(3).tolist(), face.points.round(3).tolist()
    return {"confidence": round(face.confidence, 4), "box": box, "points": points}


def _json(faces: Sequence[Face], scheme: Scheme) -> str:
    return json.dumps({"version": VERSION, "scheme": scheme.name, "faces": list(map(face_record, faces))}) + "\n"


def csv_rows(faces: Mapping[int, Face], prefix: str = "") -> str:
    """The rows under `CSV_HEADER` for faces by number, each after `prefix`."""
    return "".join(
        f"{prefix}{number},{index},{x:.3f},{y:.3f},{face.confidence:.4f}\n"
        for number, face in faces.items()
        for index, (x, y) in enumerate(face.points.tolist())
    )


_WRITERS: dict[str, Callable[[Sequence[Face], Scheme], str]] = {
    ".pts": _pts,
    ".tem": _tem,
    ".json": _json,
    ".csv": lambda faces, _: CSV_HEADER + csv_rows(dict(enumerate(faces, 1))),
}


def sidecar(photo: Path) -> Path | None:
    """The landmark file beside `photo` with the same stem, or with the photo's whole name as its stem."""
    for stem in (photo.name, photo.stem):
        for suffix in READABLE:
            for path in (photo.with_name(stem + suffix), photo.with_name(stem + suffix.upper())):
                if path.is_file() and _holds_landmarks(path):
                    return path
    return None


def _holds_landmarks(path: Path) -> bool:
    """JSON and CSV files beside photos are often something else: a photo library's metadata, or a video's points."""
    marker = {".json": rb'"points"', ".csv": rb"(?i)\bx\W+y\b"}.get(path.suffix.lower())
    with path.open("rb") as file:
        start = file.read(4096)
    return marker is None or bool(re.search(marker, start) and not re.search(rb"\bframe\b", start))
