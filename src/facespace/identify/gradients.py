"""A picture as patches of gradient histograms on a grid, made from its visible pixels alone."""

from functools import lru_cache

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

WIDTH = 92  # pictures are compared at this width
BINS, CELL, CELLS = 8, 3, 4  # a patch is CELLS x CELLS histograms of gradient direction, CELL pixels apart
CHANNELS = BINS + 2  # the last two are how much lighter, and how much darker, a cell is than its surroundings
VALUES = CELLS * CELLS * CHANNELS
SPAN = CELL * (CELLS - 1) + 1
STEP = 2  # pixels between the grid's nodes

# Chosen on FEI and IMM.
TONE = 0.25  # the weight of grey level beside the gradients
DARK = 24  # added to grey levels before their logarithm, so that noise in shadows counts little
FAINT = 0.02  # added to a patch's strength before dividing by it, for the same reason
DENOISE, POOL, SURROUND = 0.6, CELL / 2.5, 10  # Gaussian spreads, in pixels
KNOWN = 0.6  # a cell counts if this share of what it pools is visible


def _blur(values: np.ndarray, spread: float) -> np.ndarray:
    return cv2.GaussianBlur(values, (0, 0), spread)


@lru_cache(8)
def _surround(length: int) -> np.ndarray:
    """The wide blur along one axis as a matrix, which is several times quicker than its 81 taps."""
    return cv2.GaussianBlur(np.eye(length, dtype=np.float32), (1, 0), 0, sigmaY=SURROUND)


def _blur_widely(values: np.ndarray) -> np.ndarray:
    return _surround(values.shape[0]) @ values @ _surround(values.shape[1]).T


def _at_nodes(maps: np.ndarray) -> np.ndarray:
    """A view `(rows, columns, CELLS, CELLS, channels)` of the cells around each node, in maps `(H, W, channels)`."""
    height, width, channels = maps.shape
    padded = np.zeros((height + 2 * (SPAN // 2), width + 2 * (SPAN // 2), channels), np.float32)
    padded[SPAN // 2 : SPAN // 2 + height, SPAN // 2 : SPAN // 2 + width] = maps
    windows = sliding_window_view(padded, (SPAN, SPAN), (0, 1))
    return windows[::STEP, ::STEP, :, ::CELL, ::CELL].transpose(0, 1, 3, 4, 2)


class Window:
    """All that depends on which pixels `(H, W)` are `visible` and not on the picture, worked out once.

    `shown` `(rows, columns, CELLS * CELLS)` says which cells count at each node, and `box` bounds the nodes with any.
    """

    def __init__(self, visible: np.ndarray) -> None:
        self.visible, self._size = visible, (WIDTH, round(WIDTH * visible.shape[0] / visible.shape[1]))
        self._seen = (self._resized(visible) > 0.99).astype(np.float32)
        self._inner = cv2.erode(self._seen, None)  # where a gradient reads only visible pixels
        pooled = _blur(self._inner, POOL)
        known = (pooled > KNOWN).astype(np.float32)
        self._denoised_share = _blur(self._seen, DENOISE).clip(1e-3)
        self._surround_share = _blur_widely(self._seen).clip(1e-3)
        self._scale, self._floor = (
            np.repeat(each[..., None], CHANNELS, 2) for each in (known / pooled.clip(1e-3), known * 1e-4)
        )
        self._first_bins = np.arange(known.size).reshape(known.shape) * CHANNELS
        shown = _at_nodes(known[..., None])
        self.shown = shown.reshape(*shown.shape[:2], -1)
        left, top, width, height = cv2.boundingRect(self.shown.any(2).astype(np.uint8))
        self.box = slice(top, top + height), slice(left, left + width)

    def _resized(self, values: np.ndarray) -> np.ndarray:
        return cv2.resize(values.astype(np.float32), self._size, interpolation=cv2.INTER_AREA)

    def cells(self, picture: np.ndarray) -> np.ndarray:
        """The histograms `(rows, columns, CELLS, CELLS, CHANNELS)` around each node, 0 where hidden."""
        grey = cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY) if picture.ndim == 3 else picture
        grey = self._resized(grey * self.visible) * self._seen
        level = np.log(_blur(grey, DENOISE) / self._denoised_share + DARK)
        across, down = (cv2.Sobel(level, cv2.CV_32F, *order, ksize=1) for order in ((1, 0), (0, 1)))
        strength, angle = cv2.cartToPolar(across * self._inner, down * self._inner)
        tone = (level - _blur_widely(level * self._seen) / self._surround_share) * (TONE * self._inner)

        # Each gradient is shared between the two bins nearest to its direction.
        place = angle * np.float32(BINS / (2 * np.pi))
        lower = np.floor(place)
        upper_part, bins = strength * (place - lower), lower.astype(np.intp)
        channels = np.zeros(self._scale.shape, np.float32)
        channels.reshape(-1)[self._first_bins + (bins & (BINS - 1))] = strength - upper_part
        channels.reshape(-1)[self._first_bins + ((bins + 1) & (BINS - 1))] = upper_part
        channels[..., BINS], channels[..., BINS + 1] = np.maximum(tone, 0), np.maximum(-tone, 0)

        pooled = _blur(channels, POOL)
        pooled *= self._scale
        pooled += self._floor
        return _at_nodes(np.sqrt(pooled, pooled))


def strengths(values: np.ndarray, count: np.ndarray | float) -> np.ndarray:
    """What the patches `(..., VALUES)`, of which `count` values are visible, are divided by to undo their contrast."""
    return (values @ np.ones(VALUES, np.float32) / (count + 1e-3) + FAINT)[..., None]
