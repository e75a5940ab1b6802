"""Placing the inner ones of WebMorph's 189 points on a face that has iBUG's 68."""

import numpy as np

from facespace.geometry.align import move, similarity
from facespace.geometry.schemes import built_in

UNKNOWABLE = ("left_iris", "right_iris", "left_ear", "right_ear", "hairline", "ring")  # the 68 say nothing of these
# Which of the 68 carry each group of the 189. Closed lips lie on each other, so nearness alone cannot tell.
CARRIERS = (
    ([*range(18, 28)], [36, 37, 38, 39, 42, 43, 44, 45]),  # upper lids
    ([*range(28, 34)], [36, 39, 40, 41, 42, 45, 46, 47]),  # lower lids
    ([*range(34, 50)], [36, 39, 42, 45]),  # creases above and below the eyes, which a blink does not move
    ([*range(50, 71), *range(179, 183)], [*range(27, 36), 39, 42]),  # the nose
    ([*range(71, 87)], [*range(17, 27)]),  # brows
    ([*range(87, 94)], [*range(48, 55)]),  # the upper lip's outer edge
    ([*range(94, 99)], [*range(60, 65)]),
    ([*range(99, 104)], [60, *range(64, 68)]),
    ([*range(104, 109)], [48, *range(54, 60)]),
    ([*range(109, 115), *range(125, 134), *range(185, 189)], [*range(17)]),  # the outline
)
FALL_OFF = 3  # a carrier's weight falls with this power of its distance, so that the nearest two decide


class Transfer:
    """Learnt from faces that have both schemes' points, `(M, 68, 2)` and `(M, 189, 2)`.

    The mean face is stretched onto the 68 points, and each of the 189 then follows what its carriers are still off by.
    """

    def __init__(self, few: np.ndarray, many: np.ndarray) -> None:
        views = [similarity(points, few[0]) for points in few]
        self.few, self.many = (
            np.mean([move(view, points) for view, points in zip(views, faces, strict=True)], 0) for faces in (few, many)
        )
        carries = np.ones((len(self.many), len(self.few)), bool)
        for points, carriers in CARRIERS:
            carries[points] = np.isin(np.arange(len(self.few)), carriers)
        distances = np.linalg.norm(self.many[:, None] - self.few, axis=-1) / np.ptp(self.few[:, 0])
        weights = carries / (distances + 1e-3) ** FALL_OFF
        self.weights = weights / weights.sum(1, keepdims=True)

    def __call__(self, face: np.ndarray) -> np.ndarray:
        """The 189 points of a `face` `(68, 2)`, with NaN for the `UNKNOWABLE` ones."""
        stretch = np.linalg.lstsq(np.column_stack([self.few, np.ones(len(self.few))]), face, rcond=None)[0].T
        points = move(stretch, self.many) + self.weights @ (face - move(stretch, self.few))
        for part in UNKNOWABLE:
            points[built_in("frl189").parts[part]] = np.nan
        return points
