"""Laying out faces, their titles and the legend on a page, for any of the output formats."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from facespace.chernoff.legend import LegendEntry
from facespace.chernoff.pictures import CELL
from facespace.chernoff.strokes import INK, PLAIN, STYLE, VIEW, Style, vertices
from facespace.chernoff.wrapping import shortened

FACE_HEIGHT = round(CELL * VIEW[3] / VIEW[2])
LINE, MARGIN, FONT_SIZE = 16, 12, 12
WARNING, FAINT = "#b42318", "#667085"
LETTERS = 19  # that fit a cell's width
SMALL = 0.62  # a face in the legend, in cells: three of them and a gap take two cells
LEGEND_LETTERS, LEGEND_LINES = 34, 6


@dataclass(frozen=True)
class Text:
    """A line of text, centred on `x` unless `left`, with its middle at `y`."""

    x: float
    y: float
    text: str
    colour: str = INK
    left: bool = False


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
        titles = [shortened(label, LETTERS, 3) for label in labels]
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

    def add_lines(self, lines: Sequence[str], indent: int = 0) -> None:
        """Lines of text, wrapped to the page."""
        for line in lines:
            for piece in shortened(line, self.columns * LETTERS, 8):
                self.texts.append(Text(MARGIN + indent, self.height + LINE / 2, piece, left=True))
                self.height += LINE

    def add_key(self, colours: Mapping[str, str]) -> None:
        """Each group's name after a dot of its colour. Most colours are too light for text."""
        for name, colour in colours.items():
            dots = (("●", colour), ("○", INK))
            self.texts += [Text(MARGIN, self.height + LINE / 2, *dot, left=True) for dot in dots]
            self.add_lines([name], indent=LINE)

    def add_legend(self, entries: Sequence[LegendEntry], points_of: Callable[[np.ndarray], np.ndarray]) -> None:
        """Each entry's three faces in two cells' width, under its name and caption."""
        across, width = max(1, self.columns // 2), SMALL * CELL
        for start in range(0, len(entries), across):
            row = entries[start : start + across]
            headings = [_heading(entry) for entry in row]
            top = self.height + LINE * (max(map(len, headings)) + 0.5)
            below = top + SMALL * FACE_HEIGHT + 0.2 * LINE
            for index, (entry, heading) in enumerate(zip(row, headings, strict=True)):
                lefts = MARGIN + index * 2 * CELL + width * np.arange(3)
                middles = (lefts + width / 2).tolist()
                self._place(points_of(entry.inputs), np.column_stack([lefts, np.full(3, top)]), width, [PLAIN] * 3)
                self.texts += [Text(middles[1], self.height + LINE * (i + 1), *line) for i, line in enumerate(heading)]
                self.texts += [Text(x, below, value) for x, value in zip(middles, entry.shown, strict=True)]
            self.height = round(below + 1.3 * LINE)


def _heading(entry: LegendEntry) -> list[tuple[str, str]]:
    """Its lines, each with a colour."""
    texts = [(entry.name, INK), *((caption, FAINT) for caption in entry.caption)]
    return [(line, colour) for text, colour in texts for line in shortened(text, LEGEND_LETTERS, LEGEND_LINES)]
