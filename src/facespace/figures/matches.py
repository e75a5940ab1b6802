"""Figures of identification."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.figure import Figure

from facespace.figures.canvas import pictures, plots
from facespace.identify.photos import Match, PhotoGallery


def match_rows(gallery: PhotoGallery, matches: Sequence[Match], top: int = 5) -> Figure:
    """For each match: the part that counted, the whole face predicted from it, and the best people."""
    images, titles = [], []
    for match in matches:
        best = match.ranking[:top]
        images += [
            np.where(match.visible[..., None], match.picture, 235),
            gallery.predict(match.picture, match.visible),
        ]
        images += [gallery.pictures[gallery.names.index(name)] for name, _ in best]
        titles += ["the part" if match.name else "the part: no match", "predicted"]
        titles += [f"{name[:14]}  {score:.2f}" for name, score in best]
    return pictures(images, titles, len(images) // len(matches), 1.35)[0]


def accuracy_by_visible(curves: Mapping[str, Mapping[float, float]]) -> Figure:
    """Rank-1 accuracy against the percentage of the picture that is visible."""
    figure, (axis,) = plots()
    for name, curve in curves.items():
        axis.plot(list(curve), list(curve.values()), marker="o", label=name)
    axis.set(xlabel="visible (% of the picture)", ylabel="rank 1 (%)", xlim=(0, 102), ylim=(0, 102))
    axis.legend(frameon=False)
    return figure
