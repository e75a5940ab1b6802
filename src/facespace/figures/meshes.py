"""The warp's mesh, drawn over a face."""

from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from numpy import ndarray

from facespace.figures.canvas import TRUTH, mark
from facespace.geometry.warp import Warp


def draw_mesh(axis: Axes, warp: Warp, points: ndarray) -> None:
    """The triangles of `warp` on a face with these points."""
    axis.add_collection(LineCollection(list(warp.vertices(points)[warp.edges]), colors="#ffd43b", linewidths=0.5))
    mark(axis, points, TRUTH)
