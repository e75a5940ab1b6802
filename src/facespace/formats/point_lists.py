"""Landmark files that list one face's points a line at a time: `.pts`, `.tem` and `.asf`."""

import re
from dataclasses import dataclass, fields
from typing import Any

import numpy as np

from facespace.errors import InputError
from facespace.formats.face import Face, as_labels
from facespace.geometry.recognise import scheme_of
from facespace.geometry.schemes import Scheme

Rows = list[tuple[int, list[str]]]  # each line's number and words


@dataclass(frozen=True, eq=False, kw_only=True)
class Template(Scheme):
    """The scheme of a `.tem` file. `listing` is the file's own list of lines, which is written back as it came."""

    listing: str

    @classmethod
    def over(cls, scheme: Scheme, lines: list[list[int]], listing: str) -> "Template":
        """`scheme`, with a file's lines in place of its own."""
        known: dict[str, Any] = {field.name: getattr(scheme, field.name) for field in fields(Scheme)}
        known.update(lines=lines, listing=listing)
        return cls(**known)


def rows_of(text: str) -> Rows:
    """The lines that are neither blank nor comments."""
    lines = enumerate(text.splitlines(), 1)
    rows = [(number, line.split()) for number, line in lines if line.strip() and line.strip()[0] != "#"]
    if not rows:
        raise InputError("the file holds no points")
    return rows


def coordinate(word: str) -> float:
    """A number with either decimal mark, or NaN for one that is marked as missing."""
    return np.nan if word.lower() in ("", "na", "n/a", "null") else float(word.replace(",", "."))


def coordinates(rows: Rows, count: int, columns: slice = slice(None)) -> np.ndarray:
    """The `count` points of `rows`."""
    if len(rows) != count:
        raise InputError(f"the file announces {count} points and holds {len(rows)}")
    points = []
    for number, words in rows:
        pair = words[0].split(",") if len(words) == 1 and "." in words[0] else words[columns]
        try:
            x, y = (coordinate(word.rstrip(",")) for word in pair)
        except ValueError:
            raise InputError(f"line {number} should give x and y, not {' '.join(words)[:40]!r}") from None
        points.append((x, y))
    return as_labels(points)


def _counted(rows: Rows, columns: slice = slice(None)) -> np.ndarray:
    number, words = rows[0]
    if len(words) != 1 or not words[0].isdecimal():
        raise InputError(f"line {number} should give the number of points, not {' '.join(words)[:40]!r}")
    return coordinates(rows[1 : 1 + int(words[0])], int(words[0]), columns)


def parse_pts(text: str) -> Face:
    """300-W's format, which counts pixels from 1."""
    announced = re.search(r"n_points\s*:?\s*(\d+)", text, re.I)
    headings = ("version", "n_points", "image_size", "{", "}")
    body = [row for row in rows_of(text) if not row[1][0].lower().startswith(headings)]
    if not announced:
        raise InputError("the line 'n_points: N' is missing")
    return Face(coordinates(body, int(announced[1])) - 1)


def format_pts(face: Face) -> str:
    """Undo `parse_pts`."""
    body = "".join(f"{x:.3f} {y:.3f}\n" for x, y in (face.points + 1).tolist())
    return f"version: 1\nn_points: {len(face.points)}\n{{\n{body}}}\n"


def parse_asf(text: str, size: tuple[int, int] | None) -> Face:
    """IMM's format, which holds fractions of the image."""
    if size is None:
        raise InputError("an .asf file holds fractions of its image, so it needs the image's size")
    return Face(_counted(rows_of(text), slice(2, 4)) * size - 0.5)


def parse_tem(text: str) -> Face:
    """WebMorph's and Psychomorph's template: the points, then the lines through them."""
    rows = rows_of(re.sub(r"[^\t\n\r -~]", "", text))  # desktop Psychomorph ends its files with a stray byte
    points = _counted(rows)
    rest, scheme = rows[1 + len(points) :], scheme_of(points)
    if rest and len(rest[0][1]) == 2:
        raise InputError(f"the file announces {len(points)} points, and line {rest[0][0]} holds another")
    if lines := _lines(rest, len(points)):
        scheme = Template.over(scheme, lines, "".join(" ".join(words) + "\n" for _, words in rest))
    return Face(points, scheme=scheme)


def _lines(rows: Rows, count: int) -> list[list[int]]:
    """After their number, each line is a flag for being closed, a length, and that many points."""
    numbers = [int(word) for _, words in rows for word in words if word.isdecimal()]
    lines, at = list[list[int]](), 1
    while numbers and len(lines) < numbers[0] and at + 2 < len(numbers):
        closed, length = numbers[at : at + 2]
        line = [index for index in numbers[at + 2 : at + 2 + length] if index < count]
        lines.append(line + line[:1] if closed and line[:1] != line[-1:] else line)
        at += 2 + length
    return [line for line in lines if line]


def format_tem(face: Face) -> str:
    """Undo `parse_tem`. An unlabelled point is spelt as Java and JavaScript read it."""
    rows: list[object] = [len(face.points)]
    rows += [f"{x:.3f}\t{y:.3f}".replace("nan", "NaN") for x, y in face.points.tolist()]
    if isinstance(face.scheme, Template):
        rows += face.scheme.listing.splitlines()
    else:
        rows.append(len(face.scheme.lines))
        for line in face.scheme.lines:
            closed = len(line) > 2 and line[0] == line[-1]
            rows += [int(closed), len(line) - closed, " ".join(map(str, line[: len(line) - closed]))]
    return "".join(f"{row}\n" for row in rows)
