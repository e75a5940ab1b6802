"""Figures of a landmark model's errors."""

from collections.abc import Callable, Mapping

import numpy as np
from matplotlib.figure import Figure

from facespace.figures.canvas import PREDICTED, TRUTH, mark, pictures, plots
from facespace.geometry.align import move
from facespace.geometry.regions import region_of, region_to_crop
from facespace.geometry.resample import GREY, resample


def extremes(
    image: Callable[[int], np.ndarray], faces: np.ndarray, truth: np.ndarray, predicted: np.ndarray, errors: np.ndarray
) -> Figure:
    """The six best cases over the six worst, each framed on its whole face's points."""
    order = np.argsort(errors).tolist()
    rows = order[:6] + order[::-1][:6]
    views = [region_to_crop(region_of(faces[row]), (200, 200), 1.5) for row in rows]
    crops = [resample(image(row), view, (200, 200), GREY) for row, view in zip(rows, views, strict=True)]
    figure, axes = pictures(crops, [f"NME {errors[row]:.1f}" for row in rows], len(rows) // 2)
    for axis, row, view in zip(axes, rows, views, strict=True):
        mark(axis, move(view, truth[row]), TRUTH)
        mark(axis, move(view, predicted[row]), PREDICTED)
    return figure


def cumulative(errors: Mapping[str, np.ndarray], limit: float) -> Figure:
    """The share of faces at or under each error. A missed face (NaN) never counts as under."""
    figure, (axis,) = plots()
    for name, values in errors.items():
        found = np.sort(values[np.isfinite(values)])
        shares = 100 * np.arange(len(found) + 1) / len(values)
        axis.step([0, *found, found.max(initial=limit)], [*shares, shares[-1]], where="post", label=name)
    axis.set(xlim=(0, limit), ylim=(0, 101), xlabel="NME (%)", ylabel="faces at or under it (%)")
    axis.legend(frameon=False)
    return figure


def confidence_against_error(models: Mapping[str, tuple[np.ndarray, np.ndarray]]) -> Figure:
    """For each model's confidences and errors, a dot for each face."""
    figure, (axis,) = plots()
    for name, (confidence, errors) in models.items():
        axis.plot(confidence, errors, ".", markersize=3, alpha=0.6, label=name)
    axis.set(xlabel="confidence", ylabel="NME (%)", ylim=(0, None))
    axis.legend(frameon=False, markerscale=3)
    return figure
