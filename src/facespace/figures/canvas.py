"""The look that all figures share, and a grid of pictures."""

import io
import math
from collections.abc import Sequence
from itertools import chain, repeat
from pathlib import Path

import numpy as np
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from facespace.formats.files import staged
from facespace.formats.images import to_uint8
from facespace.geometry.schemes import Scheme

TRUTH, PREDICTED = "#12d34b", "#ff2b2b"
DPI = 110

# What Matplotlib would add to each format: its version and the date, which make equal figures differ.
_UNSIGNED: dict[str, dict[str, None]] = {
    ".png": {"Software": None},
    ".pdf": {"Creator": None, "Producer": None, "CreationDate": None},
    ".svg": {"Creator": None, "Date": None},
}


def plots(count: int = 1, height: float = 3.3) -> tuple[Figure, list[Axes]]:
    """A column of plain axes that share their x, narrow enough to read on a phone."""
    figure = Figure((4.6, height * count), layout="constrained")
    axes = list(figure.subplots(count, squeeze=False, sharex=True)[:, 0])
    for axis in axes:
        axis.spines[["top", "right"]].set_visible(False)
        axis.grid(alpha=0.25)
    return figure, axes


def grid(count: int, columns: int, width: float = 1.6, aspect: float = 1.15) -> tuple[Figure, list[Axes]]:
    """`count` bare axes, each `width` inches wide and `aspect` times as high."""
    columns = min(columns, count)
    rows = math.ceil(count / columns)
    figure = Figure((width * columns, width * aspect * rows))
    axes = []
    for index in range(count):
        row, column = divmod(index, columns)
        top = 1 - (row + 0.2 / (width * aspect)) / rows  # room for one line of title
        bottom = 1 - (row + 0.98) / rows
        axes.append(figure.add_axes(((column + 0.02) / columns, bottom, 0.96 / columns, top - bottom)))
        axes[-1].set_axis_off()
    return figure, axes


def show(axis: Axes, image: np.ndarray, title: str = "") -> None:
    """An image with levels from 0 to 255, under a title that is plain text."""
    axis.imshow(to_uint8(image), cmap="gray", vmin=0, vmax=255)
    axis.autoscale(False)
    axis.set_axis_off()
    axis.set_title(title, size=8, pad=3, y=1, parse_math=False)


def pictures(
    images: Sequence[np.ndarray] | np.ndarray, titles: Sequence[str] = (), columns: int = 8, width: float = 1.6
) -> tuple[Figure, list[Axes]]:
    """A grid of images with levels from 0 to 255, each under its title."""
    aspect = max(image.shape[0] / image.shape[1] for image in images) + 0.2 / width
    figure, axes = grid(len(images), columns, width, aspect)
    for axis, image, title in zip(axes, images, chain(titles, repeat("")), strict=False):
        show(axis, image, title)
    return figure, axes


def mark(axis: Axes, points: np.ndarray, colour: str, scheme: Scheme | None = None) -> None:
    """Dots at the points, joined by the scheme's lines if one is given."""
    for line in scheme.lines if scheme else []:
        axis.plot(*points[line].T, color=colour, linewidth=0.6)
    axis.plot(*points.T, ".", color=colour, markersize=2.2 if len(points) > 5 else 6)


def save_figure(figure: Figure, path: str | Path, synthetic: bool = False) -> None:
    """Write a figure in the format of the extension, stamped if its data is `synthetic`."""
    if synthetic:
        paper = {"facecolor": "white", "edgecolor": "none", "alpha": 0.85, "pad": 1.5}
        figure.text(0.997, 0.005, "synthetic data", size=7, color="#9a3412", ha="right", va="bottom", bbox=paper)
    content, suffix = io.BytesIO(), Path(path).suffix.lower()  # the PDF writer cannot survive a full disk
    with rc_context({"svg.hashsalt": "facespace"}):  # or an SVG's ids are random
        figure.savefig(content, format=suffix[1:], dpi=DPI, metadata=_UNSIGNED.get(suffix))
    with staged(path) as draft:
        draft.write_bytes(content.getvalue())
