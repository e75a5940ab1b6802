"""Comparing aligned faces patch by patch, where each patch may shift a little and only visible pixels count."""

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from facespace.geometry.pca import PCA
from facespace.parallel import in_parallel

WIDTH = 92  # pictures are compared at this width
BINS, CELL, CELLS = 8, 3, 4  # a patch is CELLS x CELLS histograms of gradient direction, CELL pixels apart
STEP, SPACING, REACH = 2, 3, 6  # on a grid of STEP pixels, patches are SPACING apart and may shift by REACH
SHIFT_COST = 0.02  # of the cosine, at a shift of REACH
TONE = 0.25  # the weight of grey level beside the gradients
DIMENSIONS = 64


def _cells(picture: np.ndarray, visible: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Histograms `(H, W, BINS + 2)` pooled around each pixel, and where enough of that neighbourhood is visible."""
    size = WIDTH, round(WIDTH * picture.shape[0] / picture.shape[1])
    grey = cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY) if picture.ndim == 3 else picture
    grey, seen = (cv2.resize(np.float32(a), size, interpolation=cv2.INTER_AREA) for a in (grey * visible, visible))
    seen = (seen > 0.99).astype(np.float32)

    def pooled(values: np.ndarray, known: np.ndarray, spread: float) -> np.ndarray:
        share = cv2.GaussianBlur(known, (0, 0), spread).clip(1e-3)
        known, share = (a[..., None] if values.ndim == 3 else a for a in (known, share))
        return cv2.GaussianBlur(values * known, (0, 0), spread) / share

    level = np.log(pooled(grey, seen, 0.6) + 24)
    strength, angle = cv2.cartToPolar(*(cv2.Sobel(level, cv2.CV_32F, *order, ksize=1) for order in ((1, 0), (0, 1))))
    away = np.abs(
        (angle[..., None] * np.float32(BINS / 2 / np.pi) - np.arange(BINS, dtype="f") + BINS / 2) % BINS - BINS / 2
    )
    tone = (level - pooled(level, seen, 10))[..., None] * np.array([1, -1], np.float32)
    channels = np.dstack([strength[..., None] * (1 - away).clip(0), TONE * tone.clip(0)])
    inner = cv2.erode(seen, None)
    return np.sqrt(pooled(channels, inner, CELL / 2.5) + 1e-4), cv2.GaussianBlur(inner, (0, 0), CELL / 2.5) > 0.6


def _describe(picture: np.ndarray, visible: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The patch `(rows, columns, values)` at each node of the grid, 0 where hidden, and which values are visible."""
    maps, known = _cells(picture, visible)
    span = CELL * (CELLS - 1) + 1
    cells, shown = (
        sliding_window_view(np.pad(a, [(span // 2,) * 2] * 2 + [(0, 0)]), (span, span), (0, 1))[
            ::STEP, ::STEP, :, ::CELL, ::CELL
        ]
        for a in (maps * known[..., None], np.broadcast_to(known[..., None], maps.shape))
    )
    cells, shown = cells.reshape(*cells.shape[:2], -1), shown.reshape(*shown.shape[:2], -1)
    level = cells.sum(2, keepdims=True) / (shown.sum(2, keepdims=True, dtype=np.float32) + 1e-3)
    return (cells / (level + 0.02) - 1) * shown, shown


def _fixed(grid: np.ndarray) -> np.ndarray:
    """The nodes at which the gallery keeps its patches, in a row."""
    return grid[SPACING // 2 :: SPACING, SPACING // 2 :: SPACING].reshape(-1, *grid.shape[2:])


def _unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(1e-6)


class Patches:
    """The patches of whole pictures `(N, H, W, 3)`, whitened so that what all faces share counts little."""

    def __init__(self, pictures: np.ndarray) -> None:
        whole = np.ones(pictures.shape[1:3], bool)

        def patches(picture: np.ndarray) -> np.ndarray:
            return _fixed(_describe(picture, whole)[0])

        pca = PCA.fit(np.vstack(list(in_parallel(patches, pictures[:: 1 + len(pictures) // 100]))), DIMENSIONS)
        floor = 0.1 * pca.total / len(pca.mean)
        self._mean, self._whiten = pca.mean, np.float32(pca.components.T / np.sqrt(pca.variances + floor))
        self._gallery = np.stack([_unit((p - self._mean) @ self._whiten) for p in in_parallel(patches, pictures)], 2)

    def compare(self, picture: np.ndarray, visible: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each visible patch's best cosine with each picture `(patches, N)`, and how much of the patch is visible."""
        values, shown = _describe(picture, visible)
        share = _fixed(shown).mean(1)
        used = np.flatnonzero(share > min(0.45, 0.9 * share.max()))
        grid = np.pad(_unit((values - self._mean * shown) @ self._whiten), [(REACH, REACH)] * 2 + [(0, 0)])
        rows, columns = _fixed(np.indices(shown.shape[:2]).transpose(1, 2, 0)).T
        shifts = np.indices((2 * REACH + 1,) * 2).reshape(2, -1)
        cost = SHIFT_COST * np.square(shifts / REACH - 1).sum(0, np.float32)[:, None]
        best = [(grid[rows[i] + shifts[0], columns[i] + shifts[1]] @ self._gallery[i] - cost).max(0) for i in used]
        return np.reshape(best, (len(used), self._gallery.shape[2])), share[used]
