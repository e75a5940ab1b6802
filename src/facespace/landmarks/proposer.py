"""Proposing faces with the network `finder`: a score and a region at each cell of a few scales of the photo."""

import math
from pathlib import Path

import cv2
import numpy as np

from facespace.formats.onnx_model import OnnxModel
from facespace.geometry.align import chain, invert, move, scaling
from facespace.geometry.regions import distinct
from facespace.geometry.resample import GREY, resize

SMALLEST, LARGEST = 16, 130  # the faces that the network sees well, in its own pixels
STRIDE, TYPICAL_SIDE = 8, 48
THRESHOLD = 0.2
LIKE_SIZE = 1.6  # a false proposal of quite another size must not hide a true one at the same place
OUTPUTS = 6  # at each cell: the score, two offsets, the size, and the cosine and sine of the angle


class Proposer:
    """Proposes regions; the landmark network's confidence has the last word on each."""

    def __init__(self, path: str | Path, threads: int | None = None) -> None:
        self.network = OnnxModel(path, "finder", threads)

    def regions(self, image: np.ndarray, smallest: float, threshold: float = THRESHOLD) -> np.ndarray:
        """Rows `(x, y, side, angle, score)`, best first, for faces from `smallest` pixels to the whole picture."""
        factor = SMALLEST / smallest
        level, to_level, found = image, np.eye(2, 3), []
        while True:
            level, step = _resized(level, factor)
            to_level = chain(to_level, step)
            found.append(self._scan(level, invert(to_level), threshold))
            if min(level.shape[:2]) <= LARGEST:
                break
            factor = max(1 / 4, 96 / min(level.shape[:2]))  # the last scale just fits a frame-filling face
        rows = np.vstack(found)
        rows = rows[np.argsort(-rows[:, 4], kind="stable")]
        return rows[distinct(rows[:, :4], LIKE_SIZE)]

    def _scan(self, level: np.ndarray, back: np.ndarray, threshold: float) -> np.ndarray:
        height, width = level.shape[:2]
        padded = cv2.copyMakeBorder(level, 0, -height % 32, 0, -width % 32, cv2.BORDER_CONSTANT, value=GREY)
        maps = self.network.run(padded)[0]
        peaks = (maps[0] > math.log(threshold / (1 - threshold))) & (maps[0] == cv2.dilate(maps[0], None))
        rows = decode(maps[:, peaks].T, np.argwhere(peaks)[:, ::-1])
        return np.column_stack([move(back, rows[:, :2]), rows[:, 2] * back[0, 0], rows[:, 3:]])


def _resized(image: np.ndarray, factor: float) -> tuple[np.ndarray, np.ndarray]:
    """`resize`, by exact halves as far as they go, which OpenCV does many times faster. An odd last row is dropped."""
    halved = 1.0
    while factor <= halved / 2 and min(image.shape[:2]) >= 2:
        rows, columns = image.shape[0] // 2, image.shape[1] // 2
        image = cv2.resize(image[: 2 * rows, : 2 * columns], (columns, rows), interpolation=cv2.INTER_AREA)
        halved /= 2
    image, rest = resize(image, factor / halved)
    return image, chain(scaling(halved, halved), rest)


def decode(values: np.ndarray, cells: np.ndarray) -> np.ndarray:
    """The rows `(x, y, side, angle, score)` that the outputs `(M, OUTPUTS)` at `cells` `(M, 2)` stand for."""
    side = TYPICAL_SIDE * np.exp(values[:, 3])
    centres = (cells + 0.5) * STRIDE - 0.5 + values[:, 1:3] * side[:, None] / 4
    gives_direction = values.shape[1] == OUTPUTS  # a finder that release 0.1 trained gives a small angle itself
    angles = np.arctan2(values[:, 5], values[:, 4]) if gives_direction else values[:, 4]
    return np.column_stack([centres, side, angles, 1 / (1 + np.exp(-values[:, 0]))])


def encode(region: np.ndarray, cells: np.ndarray) -> np.ndarray:
    """The outputs after the score that `cells` `(M, 2)` should give for `region`."""
    offsets = (region[:2] - ((cells + 0.5) * STRIDE - 0.5)) * 4 / region[2]
    alike = [math.log(region[2] / TYPICAL_SIDE), math.cos(region[3]), math.sin(region[3])]
    return np.column_stack([offsets, np.tile(alike, (len(cells), 1))])
