"""Comparing aligned faces patch by patch, where each patch may shift a little and only visible pixels count."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from facespace.geometry.pca import PCA
from facespace.identify.gradients import CHANNELS, VALUES, Window, strengths
from facespace.parallel import in_parallel

# Chosen on FEI and IMM.
SPACING, REACH = 3, 6  # in nodes of the grid: a gallery's patches are SPACING apart, and a probe's may shift by REACH
SHIFT_COST = 0.02  # of the cosine, at a shift of REACH
DIMENSIONS = 64
NOISE = 0.1  # the share of the mean variance that whitening adds to each, so that it does not blow up the weakest
LEAST_SHOWN = 0.45  # of a patch, for it to count
ROUGH_PATCHES = 64  # at most, in the rough comparison

FITTED_ON = 100  # pictures, at most
LEVELS = 127  # a gallery's patches are unit vectors, kept as 8-bit integers
BLOCK = 2**18  # values that are worked on at a time, so that they stay in the cache
SIDE = 2 * REACH + 1
SHIFTS = np.indices((SIDE, SIDE)).reshape(2, -1) - REACH  # down and across
COSTS = SHIFT_COST * np.square(SHIFTS / REACH).sum(0, np.float32)
ROUGH_SHIFTS = SHIFTS[:, (SHIFTS.sum(0) % 3 == 0) & (np.hypot(*SHIFTS) <= REACH)]  # every third, within a circle
FIXED = (slice(SPACING // 2, None, SPACING),) * 2  # the nodes at which a gallery keeps its patches


def _unit(vectors: np.ndarray) -> np.ndarray:
    lengths = np.sqrt(np.einsum("...i,...i->...", vectors, vectors))
    return vectors * (1 / lengths.clip(1e-6))[..., None]


@dataclass(frozen=True, eq=False)
class Patches:
    """Whole pictures' patches as `codes` `(N, rows, columns, dimensions)`.

    They are centred on `mean` and multiplied by `whiten`, so that what all faces share counts little.
    """

    mean: np.ndarray
    whiten: np.ndarray
    codes: np.ndarray

    @classmethod
    def fit(cls, pictures: np.ndarray) -> "Patches":
        """The patches of pictures `(N, H, W, 3)`."""
        whole = Window(np.ones(pictures.shape[1:3], bool))
        shown = np.repeat(whole.shown[FIXED], CHANNELS, 2)
        counts = shown.sum(2)

        def patches(picture: np.ndarray) -> np.ndarray:
            values = whole.cells(picture)[FIXED].reshape(shown.shape)
            return values / strengths(values, counts) - shown

        stride = 1 + len(pictures) // FITTED_ON
        sample = np.array(list(in_parallel(patches, pictures[::stride])))
        pca = PCA.fit(sample.reshape(-1, VALUES), DIMENSIONS)
        whiten = (pca.components.T / np.sqrt(pca.variances + NOISE * pca.total / VALUES)).astype(np.float32)

        def code(row: int) -> np.ndarray:
            values = patches(pictures[row]) if row % stride else sample[row // stride]
            return np.rint(LEVELS * _unit((values - pca.mean) @ whiten)).astype(np.int8)

        return cls(pca.mean, whiten, np.array(list(in_parallel(code, range(len(pictures))))))


class Comparison:
    """A gallery's `patches` against any picture seen through one `window`.

    `shares` and `rough_shares` say how much is visible of each patch that `cosines` and `rough_cosines` use.
    """

    def __init__(self, patches: Patches, window: Window) -> None:
        self.patches, self.window = patches, window
        shown = np.repeat(window.shown[window.box], CHANNELS, 2)
        self._counts, self._offsets = shown.sum(2), ((1 + patches.mean) * shown) @ patches.whiten
        shares = window.shown[FIXED].mean(2)
        used = shares > min(LEAST_SHOWN, 0.9 * shares.max())
        self.shares, self._used = shares[used], np.argwhere(used).T
        few = np.linspace(0, len(self.shares) - 1, min(ROUGH_PATCHES, len(self.shares))).astype(int)
        self.rough_shares, self._roughly_used = self.shares[few], self._used[:, few]

    def probe(self, cells: np.ndarray) -> np.ndarray:
        """What `Window.cells` gave, as unit vectors at every node, with a margin of `REACH` nodes all round."""
        values = cells[self.window.box].reshape(-1, VALUES)
        codes = values @ self.patches.whiten
        codes /= strengths(values, self._counts.ravel())
        codes -= self._offsets.reshape(codes.shape)
        grid = np.zeros((cells.shape[0] + 2 * REACH, cells.shape[1] + 2 * REACH, codes.shape[1]), np.float32)
        grid[REACH:-REACH, REACH:-REACH][self.window.box] = _unit(codes).reshape(self._offsets.shape)
        return grid

    def cosines(self, probe: np.ndarray, pictures: np.ndarray) -> np.ndarray:
        """Each visible patch's best cosine `(patches, pictures)` with the gallery's pictures of these numbers."""
        reachable = np.moveaxis(sliding_window_view(probe, (SIDE, SIDE), (0, 1))[FIXED], 2, -1)
        best = []
        for block in _blocks(len(self.shares), SIDE * SIDE * (len(pictures) + probe.shape[2])):
            rows, columns = self._used[:, block]
            shifted = reachable[rows, columns].reshape(len(rows), SIDE * SIDE, -1)
            cosines = _products(shifted, self._vectors(pictures, rows, columns))
            cosines -= COSTS[:, None, None]
            best.append(cosines.max(0))
        return np.concatenate(best)

    def rough_cosines(self, probe: np.ndarray) -> np.ndarray:
        """Nearly what `cosines` gives for all the pictures, from fewer patches and shifts."""
        gallery, rows, columns = self._rough
        blocks = _blocks(len(rows), rows.shape[1] * gallery.shape[2])
        return np.concatenate([_products(probe[rows[at], columns[at]], gallery[at]).max(0) for at in blocks])

    @cached_property
    def _rough(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The gallery's patches for the rough comparison, and the rows and columns of a probe that each meets."""
        nodes = self._roughly_used * SPACING + SPACING // 2 + REACH
        rows, columns = nodes[:, :, None] + ROUGH_SHIFTS[:, None]
        everyone = np.arange(len(self.patches.codes))
        return np.ascontiguousarray(self._vectors(everyone, *self._roughly_used)), rows, columns

    def _vectors(self, pictures: np.ndarray, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        """The gallery's patches at these places, as unit vectors `(places, dimensions, pictures)`."""
        codes = self.patches.codes[pictures, rows[:, None], columns[:, None]]
        return (codes * np.float32(1 / LEVELS)).transpose(0, 2, 1)


def _blocks(patches: int, values_each: int) -> Iterator[slice]:
    step = max(1, BLOCK // values_each)
    return (slice(start, start + step) for start in range(0, patches, step))


def _products(shifted: np.ndarray, gallery: np.ndarray) -> np.ndarray:
    """`(patches, shifts, D) @ (patches, D, N)` as `(shifts, patches, N)`: a maximum is quickest over the first axis."""
    products = np.empty((shifted.shape[1], len(shifted), gallery.shape[2]), np.float32)
    np.matmul(shifted, gallery, out=products.transpose(1, 0, 2))
    return products
