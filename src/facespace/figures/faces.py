"""Figures of learned Chernoff faces."""

from collections.abc import Sequence

import numpy as np
from matplotlib.figure import Figure

from facespace.chernoff.render import draw_curves, draw_sheet
from facespace.chernoff.sheet import Sheet
from facespace.chernoff.strokes import PALETTE, VIEW, vertices
from facespace.chernoff.wrapping import shortened
from facespace.figures.canvas import grid


def sheet_figure(sheet: Sheet) -> Figure:
    """A sheet at its own size."""
    figure = Figure((sheet.size[0] / 110, sheet.size[1] / 110))
    draw_sheet(sheet, figure.add_axes((0, 0, 1, 1)))
    return figure


def rows_of_faces(rows: Sequence[np.ndarray], titles: Sequence[str] = ()) -> Figure:
    """Rows of faces `(M, 194, 2)`, each under its title if there are titles."""
    sheet = Sheet(len(rows[0]))
    for index, row in enumerate(rows):
        sheet.add_lines(titles[index : index + 1])
        sheet.add_faces(row, [""] * len(row), [PALETTE[index if titles else 0]] * len(row), [0] * len(row))
    return sheet_figure(sheet)


def beside_scatter(points: np.ndarray, names: Sequence[str], places: np.ndarray, everyone: np.ndarray) -> Figure:
    """Each face beside a scatter plot of `everyone` `(N, 2)` with its own place marked."""
    figure, axes = grid(2 * len(points), 8, 1.25, 1.3)
    for face, name, place, left, right in zip(points, names, places, axes[::2], axes[1::2], strict=True):
        draw_curves(left, vertices(face[None]), [PALETTE[0]], 0.8)
        left.set(xlim=(VIEW[0], VIEW[0] + VIEW[2]), ylim=(VIEW[1] + VIEW[3], VIEW[1]), aspect="equal")
        left.set_title(shortened(name, 44)[0], size=7, loc="left", pad=0, y=1, parse_math=False)
        right.plot(*everyone.T, ".", color="#b6bfcc", markersize=1.5)
        right.plot(*place, "o", color=PALETTE[4], markersize=5)
    return figure
