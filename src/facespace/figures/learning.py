"""Figures of a training: its curves, what it was fed, and the filters that it learned."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, MaxNLocator, NullLocator

from facespace.figures.canvas import TRUTH, mark, pictures, plots
from facespace.figures.wording import heading, plain_number


def curves(history: Sequence[dict[str, float]]) -> Figure:
    """The training loss and the first validation score, by epoch. An epoch may lack either."""
    logged = dict.fromkeys(name for row in history for name in row)
    names = ["train_loss", *[name for name in logged if name.startswith("val_")][:1]]
    figure, axes = plots(len(names), height=2.1)
    for axis, name in zip(axes, names, strict=True):
        table = np.array([(row["epoch"], row.get(name, np.nan)) for row in history], float)
        epochs, values = table[np.isfinite(table[:, 1])].T
        axis.plot(epochs, values, marker=".", markersize=3 if len(values) > 5 else 7)
        axis.set_ylabel(heading(name))
        _plain_scale(axis, values)
    axes[-1].set_xlabel("epoch")
    axes[-1].xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    return figure


def _plain_scale(axis: Axes, values: np.ndarray) -> None:
    """Logarithmic if the values span a decade, and either way labelled 0.02 and 300, not with powers of ten."""
    if len(values) and 0 < 10 * values.min() < values.max():
        axis.set_yscale("log")
        axis.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5) if values.max() < 300 * values.min() else (1,)))
        axis.yaxis.set_minor_locator(NullLocator())
    axis.yaxis.set_major_formatter(lambda value, _: plain_number(value, 6))


def batch(images: Sequence[np.ndarray], points: Sequence[np.ndarray]) -> Figure:
    """Augmented samples with their labels, of which any may be NaN."""
    figure, axes = pictures(images, columns=6)
    for axis, labels in zip(axes, points, strict=True):
        mark(axis, labels, TRUTH)
    return figure


def filters(kernels: np.ndarray) -> Figure:
    """A first layer's kernels `(out, in, k, k)`, each stretched to the full range of levels."""
    images = kernels[:64].transpose(0, 2, 3, 1)
    images = 127.5 + 127.5 * images / np.abs(images).max((1, 2, 3), keepdims=True).clip(1e-12)
    return pictures(images[..., 0] if images.shape[-1] == 1 else images, columns=16, width=0.6)[0]
