"""Figures of an eigenface model."""

from collections.abc import Callable

import numpy as np
from matplotlib.figure import Figure

from facespace.eigenfaces.model import Eigenfaces
from facespace.figures.canvas import pictures, show


def components(model: Eigenfaces, count: int = 15) -> Figure:
    """The mean face, then the leading components around mid grey."""
    faces = [127.5 + 42 * face / face.std() for face in model.components[:count]]
    titles = [f"{number}: {share:.1%}" for number, share in enumerate(model.explained[:count], 1)]
    return pictures([model.mean, *faces], ["mean", *titles], width=1.25)[0]


def reconstruction(model: Eigenfaces, picture: np.ndarray) -> Figure:
    """A face beside its reconstruction, the error against the number of components, and a strip of the steps."""
    errors = model.errors(picture)
    counts = np.unique(np.geomspace(1, len(errors), 8).round().astype(int) - 1)
    figure = Figure((10, 5.2), layout="constrained")
    top, bottom = figure.subfigures(2, squeeze=False, height_ratios=(1.8, 1))[:, 0]
    original, rebuilt, curve = top.subplots(1, 3, width_ratios=(1, 1, 1.7))
    show(original, picture, "original")
    show(rebuilt, model.reconstruct(picture), f"from {len(errors) - 1} components")
    curve.plot(errors)
    curve.set(xlabel="components", ylabel="RMS error (levels of 255)", ylim=(0, None))
    for axis, count in zip(bottom.subplots(1, len(counts)), counts, strict=True):
        show(axis, model.reconstruct(picture, count), f"{count or 'mean'}")
    return figure


def ingredients(
    model: Eigenfaces, picture: np.ndarray, training: Callable[[int], np.ndarray], count: int = 10
) -> Figure:
    """A face, and the training pictures with the largest weights in it."""
    weights, labels = model.weights(picture), model.labels
    rows = np.argsort(-weights)[:count].tolist()
    titles = [f"{weights[row]:+.2f}  {labels[row][-20:]}" for row in rows]
    images = [picture, model.reconstruct(picture), *map(training, rows)]
    return pictures(images, ["the face", "all combined", *titles], columns=6, width=1.7)[0]
