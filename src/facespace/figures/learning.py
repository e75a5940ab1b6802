"""Figures of a training: its curves, what it was fed, and the filters that it learned."""

from collections.abc import Sequence

import numpy as np
from matplotlib.figure import Figure

from facespace.figures.canvas import TRUTH, mark, pictures, plots


def curves(history: Sequence[dict[str, float]]) -> Figure:
    """The training loss and the first validation error, by epoch."""
    names = ["train_loss", next(name for name in history[0] if name.startswith("val_"))]
    figure, axes = plots(2, height=2.8)
    for axis, name in zip(axes, names, strict=True):
        axis.plot([row["epoch"] for row in history], [row[name] for row in history], marker=".", markersize=3)
        axis.set(xlabel="epoch", ylabel=name.replace("_", " "), yscale="log")
    return figure


def batch(images: Sequence[np.ndarray], points: Sequence[np.ndarray]) -> Figure:
    """Augmented samples with their labels."""
    figure, axes = pictures(images, columns=6)
    for axis, labels in zip(axes, points, strict=True):
        mark(axis, labels, TRUTH)
    return figure


def filters(kernels: np.ndarray) -> Figure:
    """A first layer's kernels `(out, in, k, k)`, each stretched to the full range of levels."""
    images = kernels[:64].transpose(0, 2, 3, 1)
    images = 127.5 + 127.5 * images / np.abs(images).max((1, 2, 3), keepdims=True).clip(1e-12)
    return pictures(images[..., 0] if images.shape[-1] == 1 else images, columns=16, width=0.6)[0]
