"""The one warp behind morphs, averages, transforms and eigenface alignment."""

from collections.abc import Callable, Sequence
from functools import cached_property

import cv2
import numpy as np

from facespace.geometry.align import move, similarity
from facespace.geometry.mesh import Field, edges_of, mesh_field, triangulate
from facespace.geometry.regions import region_of
from facespace.geometry.resample import corners, size_of
from facespace.geometry.spline import spline_field
from facespace.parallel import share_out

BAND_PIXELS = 64_000  # a band stays in the cache, and OpenCV starts no threads of its own for so few


class Warp:
    """Moves faces between shapes on a canvas of `size` (width, height), by triangles or by a `smooth` spline.

    The mesh is the Delaunay triangulation of `reference`, usually a mean shape, with a ring of points that travels
    with each head and carries its hair and ears, and fixed points around the canvas.
    """

    def __init__(self, reference: np.ndarray, size: tuple[int, int], smooth: bool = False) -> None:
        self.reference, self.size, self.smooth = reference, size, smooth
        x, y, side, _ = region_of(reference)
        turn = np.linspace(0, 2 * np.pi, 14, endpoint=False)
        self._ring = (x, y - 0.15 * side) + side * np.column_stack([0.85 * np.sin(turn), 1.05 * np.cos(turn)])
        inside = np.vstack([corners(size), self._ring - 0.1 * side, self._ring + 0.1 * side])
        (left, top), (right, bottom) = inside.min(0), inside.max(0)
        grid = np.stack(np.meshgrid(np.linspace(left, right, 3), np.linspace(top, bottom, 3)), -1)
        self._border = np.delete(grid.reshape(-1, 2), 4, 0)

    def vertices(self, points: np.ndarray) -> np.ndarray:
        """A face's points, then its ring, then the border."""
        return np.vstack([points, move(similarity(self.reference, points), self._ring), self._border])

    @cached_property
    def triangles(self) -> np.ndarray:
        """The mesh, as triples of indices into `vertices`."""
        return triangulate(self.vertices(self.reference))

    @cached_property
    def head_triangles(self) -> np.ndarray:
        """The `triangles` that hold one of the face's points, and travel with it as a whole."""
        on_border = self.triangles >= len(self.reference) + len(self._ring)
        return self.triangles[(self.triangles < len(self.reference)).any(1) & ~on_border.any(1)]

    @cached_property
    def edges(self) -> np.ndarray:
        """The mesh's sides, as pairs of indices into `vertices`."""
        count = len(self.reference) + len(self._ring)
        outline = count + np.array([(0, 3), (3, 5), (2, 4), (4, 7)])  # every row must start and end on an edge
        return np.unique(np.vstack([edges_of(self.triangles), outline]), axis=0)

    @cached_property
    def _grid(self) -> np.ndarray:
        return np.dstack(np.meshgrid(*(np.arange(length, dtype=np.float32) for length in self.size)))

    def apply(self, image: np.ndarray, source: np.ndarray, target: np.ndarray) -> np.ndarray:
        """`image`, whose face has the points `source`, with that face in the shape `target`."""
        image, start, end = padded(image), self.vertices(source), self.vertices(target)
        field = self._field(end, start - end, [1])
        return self._render(field, image, lambda shift, grid: _sample(image, shift + grid))

    def patch(self, image: np.ndarray, source: np.ndarray, target: np.ndarray, box: tuple[slice, slice]) -> np.ndarray:
        """The small part `box` (rows, columns) of what `apply` gives by triangles, with the image's own channels."""
        rows, columns = box
        start, end, grid = self.vertices(source), self.vertices(target), self._grid[box]
        field = mesh_field(end - (columns.start, rows.start), start - end, self.edges, size_of(grid))
        return _sample(image, field(0, len(grid)) + grid)

    def blend(
        self, a: np.ndarray, points_a: np.ndarray, b: np.ndarray, points_b: np.ndarray, shape: float, colour: float
    ) -> np.ndarray:
        """Both images in the shape that lies `shape` of the way from a's to b's, mixed with a share `colour` of b.

        One field serves both: a pixel lies that far along the line from its place in a to its place in b.
        """
        a, b, start = padded(a), padded(b), self.vertices(points_a)
        travel = self.vertices(points_b) - start

        def draw(shift: np.ndarray, grid: np.ndarray) -> np.ndarray:
            places = cv2.scaleAdd(shift, -shape, grid)
            from_a = _sample(a, places)
            from_b = _sample(b, cv2.add(places, shift, places))
            return cv2.addWeighted(from_a, 1 - colour, from_b, colour, 0, from_a)

        return self._render(self._field(start + shape * travel, travel, [-shape, 1 - shape]), a, draw)

    def _field(self, at: np.ndarray, values: np.ndarray, uses: Sequence[float]) -> Field:
        """The field that has `values` at the vertices `at`. Pixels will be fetched from each multiple `uses` of it."""
        if self.smooth:
            return spline_field(at, values, self.edges, self.size, uses)
        return mesh_field(at, values, self.edges, self.size)

    def _render(
        self, field: Field, like: np.ndarray, draw: Callable[[np.ndarray, np.ndarray], np.ndarray]
    ) -> np.ndarray:
        (width, height), is_padded = self.size, like.shape[2:] == (4,)
        out, grid = np.empty((height, width, *((3,) if is_padded else like.shape[2:])), like.dtype), self._grid
        step = max(1, BAND_PIXELS // width)

        def band(top: int) -> None:
            bottom = min(top + step, height)
            drawn = draw(field(top, bottom), grid[top:bottom])
            if is_padded:
                cv2.cvtColor(drawn, cv2.COLOR_RGBA2RGB, out[top:bottom])
            else:
                out[top:bottom] = drawn

        share_out(band, range(0, height, step))
        return out


def padded(image: np.ndarray) -> np.ndarray:
    """An RGB image with a spare fourth channel, which OpenCV samples twice as fast. A `Warp` returns it as RGB."""
    return cv2.cvtColor(image, cv2.COLOR_RGB2RGBA) if image.shape[2:] == (3,) else image


def _sample(image: np.ndarray, places: np.ndarray) -> np.ndarray:
    return cv2.remap(image, places, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
