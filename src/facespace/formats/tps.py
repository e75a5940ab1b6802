"""TPS, the format of tpsDig and geomorph: specimens one after another, with y counted upward from the bottom row."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from facespace.errors import InputError
from facespace.formats.face import Face, as_labels
from facespace.formats.point_lists import Rows, coordinates, rows_of

MISSING = -1.0  # both coordinates of a landmark that tpsDig was told to skip


@dataclass
class Specimen:
    """One `LM=` block: its landmarks, followed by the points of its curves, and its other lines, such as `IMAGE=`."""

    count: int = 0
    rows: Rows = field(default_factory=list)
    keys: dict[str, str] = field(default_factory=dict)

    def points(self, height: int) -> np.ndarray:
        """The points `(N, 2)` in a picture of that height. They are pixels: `SCALE` only says how long a pixel is."""
        points = coordinates(self.rows, self.count)
        points[(points == MISSING).all(1)] = np.nan
        return as_labels(_turned_over(points, height))


def _turned_over(points: np.ndarray, height: int) -> np.ndarray:
    return points * (1, -1) + (0, height - 1)


def specimens(text: str) -> list[Specimen]:
    """The blocks of a file."""
    found: list[Specimen] = []
    for number, words in rows_of(text):
        line = " ".join(words)
        entry = re.fullmatch(r"(\w+) ?= ?(.*)", line)
        key, value = (entry[1].upper(), entry[2]) if entry else ("", "")
        if key == "LM3":
            raise InputError("the landmarks are in three dimensions (LM3), not points of a picture")
        if key == "LM":
            found.append(Specimen())
        if not found or (key in ("LM", "POINTS") and not value.isdecimal()):
            raise InputError(f"line {number} should give the number of points, as in LM=68, not {line[:40]!r}")
        if key in ("LM", "POINTS"):
            found[-1].count += int(value)
        elif not key:
            found[-1].rows.append((number, words))
        elif key not in ("CURVES", "OUTLINES"):
            found[-1].keys[key] = value
    return found


def format_tps(faces: Sequence[Face], height: int, image: str | None, earlier: Sequence[Specimen] = ()) -> str:
    """A block for each face, which keeps the `ID`, `SCALE` and other lines of the `earlier` block in its place."""
    lines = []
    for index, face in enumerate(faces):
        points = np.nan_to_num(_turned_over(face.points, height), nan=MISSING)
        keys = ({"IMAGE": image} if image else {}) | {"ID": str(index)}
        keys |= earlier[index].keys if index < len(earlier) else {}
        lines += [f"LM={len(points)}", *(f"{x:.3f} {y:.3f}" for x, y in points.tolist())]
        lines += [f"{key}={value}" for key, value in keys.items()]
    return "".join(f"{line}\n" for line in lines)
