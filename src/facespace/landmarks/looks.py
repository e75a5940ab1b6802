"""Whether two frames of a video show the same face, judged by its colours with the pose taken out."""

import cv2
import numpy as np

from facespace.geometry.align import as_complex

KNOTS = 8  # a side of the grid that the points carry along
CELLS = 16  # a side of a look; each cell averages four samples
REACH = 1.15  # the grid's half-width in the points' RMS radius: of 68 points, brows to chin and cheek to cheek
PULL = 0.4  # how far from a point the grid still follows it, in the same unit
SLACK = 0.1  # keeps the grid from following every point exactly, and so the points' jitter
IGNORED = 0.3  # of a look, this share may be background, a hand or an opening mouth
DARK = 32  # grey levels added to a face's brightness, so that a dim face's noise is not taken for change


class Looks:
    """Samples faces on a grid that bends with their points. `upright` `(N, 2)` is a frontal face of their scheme."""

    def __init__(self, upright: np.ndarray) -> None:
        centred = as_complex(upright - upright.mean(0))
        shape = centred / max(centred.std(), 1e-6)
        steps = np.linspace(-REACH, REACH, KNOTS)
        knots = (steps[None, :] + 1j * steps[:, None]).ravel()

        def basis(places: np.ndarray) -> np.ndarray:
            bumps = np.exp(-(np.abs(places[:, None] - shape) ** 2) / (2 * PULL**2))
            return np.column_stack([bumps, np.ones(len(places)), places.real, places.imag])

        count, fitted = len(shape), basis(shape)
        system = np.vstack([fitted, np.column_stack([fitted[:, count:].T, np.zeros((3, 3))])])
        system[:count, :count] += SLACK * np.eye(count)
        self._weights = (basis(knots) @ np.linalg.pinv(system))[:, :count]

    def of(self, image: np.ndarray, points: np.ndarray) -> np.ndarray:
        """A face's look: `(CELLS, CELLS, 3)` departures from its brightness, as shares of it."""
        knots = (self._weights @ points).astype(np.float32).reshape(KNOTS, KNOTS, 2)
        places = cv2.resize(knots, (2 * CELLS, 2 * CELLS))
        samples = cv2.remap(image, places, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        cells = cv2.resize(samples, (CELLS, CELLS), interpolation=cv2.INTER_AREA)
        brightness = sum(cv2.mean(cells)) / 3
        gain = 1 / (brightness + DARK)
        return cv2.addWeighted(cells, gain, cells, 0, -brightness * gain, dtype=cv2.CV_32F)


def change(before: np.ndarray, after: np.ndarray) -> float:
    """How far two looks differ, but for the part that differs most."""
    rank = int((1 - IGNORED) * before.size)
    differences = cv2.absdiff(before, after).ravel()
    differences.partition(rank)
    return float(differences[rank])
