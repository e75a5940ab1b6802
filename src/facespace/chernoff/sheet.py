"""Laying out faces, their titles and the legend on a page, for any of the output formats."""

import math
import textwrap
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from facespace.chernoff.pictures import CELL
from facespace.chernoff.strokes import INK, PLAIN, STYLE, VIEW, Style, vertices

FACE_HEIGHT = round(CELL * VIEW[3] / VIEW[2])
LINE, MARGIN, FONT_SIZE = 16, 12, 12
WARNING = "#b42318"


@dataclass(frozen=True)
class Text:
    """A line of text, centred on `x` unless `left`, with its middle at `y`."""

    x: float
    y: float
    text: str
    colour: str = INK
    left: bool = False


@dataclass(frozen=True, eq=False)
class LegendEntry:
    """One column: what it moves, and the faces `(3, 194, 2)` at its low, middle and high `values`."""

    column: str
    feature: str
    values: list[float]
    points: np.ndarray


def _brief(value: float) -> str:
    return f"{value:.0f}" if 100 <= abs(value) < 1e6 else f"{value:.3g}"


def shortened(text: str, room: int, lines: int = 1) -> list[str]:
    """`text` on at most so many lines of `room` Latin characters."""
    text = " ".join("".join(c if unicodedata.category(c) not in ("Cc", "Cs", "Cn") else " " for c in text).split())
    room = room * 10 // 18 if any(unicodedata.east_asian_width(c) in "WF" for c in text) else room
    return [text] if len(text) <= room else textwrap.wrap(text, room, max_lines=lines, placeholder="…")


@dataclass
class Sheet:
    """A page that grows downward. `curves` are `(V, 2)` drawings in pixels, each with its entry in `colours`."""

    columns: int
    style: Style = STYLE
    height: int = MARGIN
    curves: list[np.ndarray] = field(default_factory=list)
    colours: list[str] = field(default_factory=list)
    texts: list[Text] = field(default_factory=list)

    @property
    def size(self) -> tuple[int, int]:
        """(width, height)."""
        return self.columns * CELL + 2 * MARGIN, self.height + MARGIN

    def _place(self, points: np.ndarray, corners: np.ndarray, width: float, colours: Sequence[str]) -> None:
        drawn = vertices(points, self.style) - VIEW[:2]
        overflow = np.abs(drawn / VIEW[2:] - 0.5).max((1, 2), keepdims=True) / 0.53
        middle = np.array(VIEW[2:]) / 2  # a face that would reach far into its neighbours is shrunk to its cell
        self.curves += list(((drawn - middle) / overflow.clip(1) + middle) * (width / VIEW[2]) + corners[:, None])
        self.colours += colours

    def add_faces(
        self, points: np.ndarray, labels: Sequence[str], colours: Sequence[str], missing: Sequence[int]
    ) -> None:
        """A grid of faces under which stand their labels and a count of missing values."""
        titles = [shortened(label, 19, 3) for label in labels]
        step = FACE_HEIGHT + LINE * (max(map(len, titles)) + any(missing)) + 4
        rows, columns = np.divmod(np.arange(len(points)), self.columns)
        corners = np.column_stack([MARGIN + columns * CELL, self.height + rows * step])
        self._place(points, corners, CELL, colours)
        for (x, y), title, gaps in zip(corners.tolist(), titles, missing, strict=True):
            lines = [(line, INK) for line in title] + [(f"? {gaps} missing", WARNING)] * bool(gaps)
            self.texts += [
                Text(x + CELL / 2, y + FACE_HEIGHT + LINE * (i + 0.3), *line) for i, line in enumerate(lines)
            ]
        self.height += step * math.ceil(len(points) / self.columns)

    def add_lines(self, lines: Sequence[str], colours: Sequence[str] = ()) -> None:
        """Lines of text, wrapped to the page."""
        for index, line in enumerate(lines):
            for piece in shortened(line, self.columns * 19, 8):
                self.texts.append(Text(MARGIN, self.height + LINE / 2, piece, colours[index] if colours else INK, True))
                self.height += LINE

    def add_legend(self, entries: Sequence[LegendEntry]) -> None:
        """Each column at low, middle and high, in two cells' width."""
        across, width = max(1, self.columns // 2), 0.62 * CELL
        step = round(0.62 * FACE_HEIGHT) + 4 * LINE
        for index, entry in enumerate(entries):
            x, y = MARGIN + index % across * 2 * CELL, self.height + index // across * step + LINE
            lefts = x + width * np.arange(3)
            self._place(entry.points, np.column_stack([lefts, np.full(3, y + 1.5 * LINE)]), width, [PLAIN] * 3)
            self.texts.append(Text(x + 1.5 * width, y, shortened(entry.column, 36)[0]))
            self.texts.append(Text(x + 1.5 * width, y + LINE, entry.feature, "#667085"))
            for left, value in zip(lefts.tolist(), entry.values, strict=True):
                self.texts.append(Text(left + width / 2, y + step - 2.3 * LINE, _brief(value)))
        self.height += step * math.ceil(len(entries) / across)
