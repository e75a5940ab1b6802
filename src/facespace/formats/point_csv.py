"""One photo's points as CSV: a row a point, as facespace writes, or a row a face, as OpenFace does."""

import csv
import io
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from facespace.errors import InputError
from facespace.formats.face import Face, as_labels
from facespace.formats.naming import by_name, named_faces
from facespace.formats.point_columns import FACE, IMAGE, POINT, TIME, column_named, plain, point_columns
from facespace.formats.point_lists import coordinate
from facespace.formats.spreadsheet import csv_text

CSV_HEADER = "face,point,x,y,confidence\n"
Row = tuple[int, dict[str, str]]  # a line's number, and its cells by heading
_HEADER_WITHIN = 50  # lines
# What else a list of points may have, such as the measurements that ImageJ adds. Other columns suggest other data.
_USUAL = {"", "x", "y", "z", "confidence", "score", "visible", "visibility", "name", "label", "id", "index", *FACE}
_USUAL |= {*IMAGE, "area", "mean", "min", "max", "slice"}


class OtherData(InputError):
    """The file is not about the points of a photo's faces."""


class PointTable:
    """The headings and rows of a CSV file that has columns of x and y."""

    def __init__(self, text: str) -> None:
        lines = text.splitlines()
        for start, line in enumerate(lines[:_HEADER_WITHIN]):
            reader = csv.reader(lines[start:], delimiter=max(",;\t|", key=line.count), skipinitialspace=True)
            self.headings = [heading.strip() for heading in next(reader, [])]
            self.pairs = point_columns(self.headings)
            if self.pairs:
                break
        else:
            raise OtherData("no header names the columns x and y")
        self.rows: list[Row] = []
        self._ragged: list[int] = []
        for cells in reader:
            cells = [cell.strip() for cell in cells]
            if any(cells) and cells != self.headings and not cells[0].startswith("#"):
                self.rows.append((start + reader.line_num, dict(zip(self.headings, cells, strict=False))))
                self._ragged += [start + reader.line_num] * any(cells[len(self.headings) :])

    @property
    def is_plain(self) -> bool:
        """Whether it has only the columns that `format_csv` writes, so that writing it again loses nothing."""
        return {plain(heading) for heading in self.headings} <= set(CSV_HEADER.strip().split(","))

    def strange_columns(self) -> list[str]:
        """The headings that make it doubtful that the rows are a face's points."""
        if len(self.pairs) > 1 or column_named(self.headings, POINT):
            return []
        return [heading for heading in self.headings if plain(heading) not in _USUAL]

    def faces(self) -> list[Face]:
        """Every face."""
        times = [heading for heading in self.headings if TIME.search(plain(heading))]
        if changing := [time for time in times if self._counts_time(time)]:
            raise OtherData(f"the file follows {changing[0]!r}, as a video's points or a log do, not one photo")
        if (image := column_named(self.headings, IMAGE)) and self._varies(image):
            raise OtherData("the file lists the points of several photos")
        if self._ragged:
            raise InputError(f"line {self._ragged[0]} has more cells than the header")
        return self._a_row_a_face() if len(self.pairs) > 1 else self._a_row_a_point()

    def _counts_time(self, heading: str) -> bool:
        """OpenFace may give a still photo one frame. facespace gives frames only to a video."""
        return self._varies(heading) or (plain(heading) == "frame" and len(self.pairs) == 1)

    def _varies(self, heading: str) -> bool:
        return len({cells.get(heading) for _, cells in self.rows}) > 1

    def _numbers(self, row: Row, headings: Sequence[str]) -> list[float]:
        number, cells = row
        try:
            return [coordinate(cells[heading]) for heading in headings]
        except (KeyError, ValueError):
            raise InputError(f"line {number} should give a number for {' and '.join(headings)}") from None

    def _confidence(self, row: Row) -> float:
        heading = column_named(self.headings, ["confidence"])
        return float(np.nan_to_num(self._numbers(row, [heading])[0], nan=1)) if heading else 1.0

    def _a_row_a_face(self) -> list[Face]:
        success = column_named(self.headings, ["success"])  # OpenFace keeps a row where it found nothing
        rows = [row for row in self.rows if not success or row[1].get(success) != "0"]
        shapes = [as_labels([self._numbers(row, pair) for pair in self.pairs]) for row in rows]
        return [Face(points, self._confidence(row)) for points, row in zip(shapes, rows, strict=True)]

    def _a_row_a_point(self) -> list[Face]:
        face, groups = column_named(self.headings, FACE), dict[str, list[Row]]()
        for row in self.rows:
            groups.setdefault(row[1].get(face, "") if face else "", []).append(row)
        point = column_named(self.headings, POINT) or self._other_names(groups)
        named = [
            by_name(
                (row[1].get(point) if point else index, self._numbers(row, self.pairs[0]))
                for index, row in enumerate(rows)
            )
            for rows in groups.values()
        ]
        confidences = [self._confidence(rows[0]) for rows in groups.values()]
        faces = zip(named_faces(named), confidences, strict=True)
        return [replace(face, confidence=confidence, names=face.names if point else None) for face, confidence in faces]

    def _other_names(self, groups: Mapping[str, list[Row]]) -> str | None:
        """A column such as `name`, if it tells each face's points apart."""
        heading = column_named(self.headings, ["name", "label", "id", "index"])
        if heading and all(len({cells.get(heading) for _, cells in rows}) == len(rows) for rows in groups.values()):
            return heading
        return None


def csv_rows(faces: Mapping[int, Face], prefix: str = "") -> str:
    """The rows under `CSV_HEADER` for faces by number, each after `prefix`. An unlabelled point has empty cells."""
    text = io.StringIO()
    for number, face in faces.items():
        names = [csv_text([[name]]).strip() for name in face.names] if face.names else range(len(face.points))
        for name, (x, y) in zip(names, face.points.tolist(), strict=True):
            place = f"{x:.3f},{y:.3f}".replace("nan", "")
            text.write(f"{prefix}{number},{name},{place},{face.confidence:.4f}\n")
    return text.getvalue()


def format_csv(faces: Sequence[Face]) -> str:
    """A row a point."""
    return CSV_HEADER + csv_rows(dict(enumerate(faces, 1)))
