"""The way from one face's shape to another's and beyond, along which the warp does not fold."""

from functools import cached_property

import numpy as np

from facespace.errors import InputError
from facespace.geometry.align import align, move, similarity
from facespace.geometry.mesh import heights, parted
from facespace.geometry.recognise import scheme_of
from facespace.geometry.regions import region_of
from facespace.geometry.schemes import Scheme
from facespace.geometry.unfolding import Limits, eased, unfolded
from facespace.geometry.warp import Warp
from facespace.morphing import mouths
from facespace.morphing.placing import Size

OPENINGS = ("inner_lips", "left_eye", "right_eye")  # parts that may shut, or open from nothing
LOOSE = (
    "ring",
    "folds",
    "cheekbones",
    "under_eyes",
    "chin",
)  # parts on no sharp feature, whose places are mostly noise
LOOSE_FREEDOM = 20  # how much more readily a loose point gives way than another
LOOSE_REACH = 0.04  # a loose point follows the points within about this share of the face's size

# The shares of a length that a triangle must keep, and the most that it may stretch one. Chosen by eye on the London
# set, as the loosest that leave no spike at the nostrils or ears of an anti-face.
LEAST_AT_ENDS = 0.45  # against the shape midway; it moves few points of a morph, and those by little
SHUT_TO = 0.25  # pixels: how thin an opening's triangles may become, in place of any share
LEAST_BEYOND, MOST_BEYOND = 0.4, 2.2  # against either end
ROOM = 0.15  # a triangle that differs more than that between the ends may go this much further
MAX_AMOUNT = 100


def check_amounts(*amounts: float) -> None:
    """Refuse amounts of a change that are not numbers, or far past any use."""
    for amount in amounts:
        if not abs(amount) <= MAX_AMOUNT:
            raise InputError(f"an amount must be finite and within {MAX_AMOUNT} of 0, where 1 is 100%, not {amount:g}")


class Passage:
    """Shapes from `a` at 0 to `b` at 1, both `(N, 2)` on a canvas of `size`, and the `warp` that draws them.

    Points that people or models have placed often cross: an iris and its lid, or closed lips. Carried past the ends,
    many more would. So the warp runs between `ends` and `mesh(amount)`, in which such points have given way.
    """

    def __init__(
        self, a: np.ndarray, b: np.ndarray, size: Size, smooth: bool = False, scheme: Scheme | None = None
    ) -> None:
        self.a, self.b, self.scheme = a, b, scheme or scheme_of(a)
        open_mouthed = (a, b)[mouths.wider(a, b, self.scheme)]
        self.warp = Warp(mouths.ajar((a + b) / 2, open_mouthed, self.scheme), size, smooth)
        self.ends = self._unfolded_end(a), self._unfolded_end(b)

    def mesh(self, amount: float) -> np.ndarray:
        """Where the points of `ends` go at `amount`."""
        start, stop = self.ends
        straight = start + amount * (stop - start)
        if 0 <= amount <= 1:
            return straight
        near, far = (start, stop) if amount < 0 else (stop, start)
        straight[self._loose] = near[self._loose] + self._following @ (straight - near)[~self._loose]
        return self._unfolded_beyond(straight, near, far)

    def points(self, amount: float, mesh: np.ndarray | None = None) -> np.ndarray:
        """Where the face's own points lie at `amount`, whose `mesh` may be given if it is at hand."""
        straight = self.a + amount * (self.b - self.a)
        if 0 <= amount <= 1:
            return straight
        given_way = self.ends[0] - self.a if amount < 0 else self.ends[1] - self.b
        return (self.mesh(amount) if mesh is None else mesh) - given_way

    def _unfolded_end(self, points: np.ndarray) -> np.ndarray:
        midway = parted(self.warp.vertices(self.warp.reference))
        rest = move(similarity(self.warp.reference, points), midway)
        limits = self._limits(rest, LEAST_AT_ENDS, np.inf)
        return unfolded(self.warp.vertices(points), limits, self._freedom)[: len(points)]

    def _unfolded_beyond(self, points: np.ndarray, near: np.ndarray, far: np.ndarray) -> np.ndarray:
        near, far = (self.warp.vertices(align(end, points)) for end in (near, far))
        wished = [self._limits(end, LEAST_BEYOND, MOST_BEYOND).allowing(near, ROOM) for end in (near, far)]
        mesh = eased(self.warp.vertices(points), wished, self._freedom)
        return unfolded(mesh, self._limits(near, LEAST_BEYOND, np.inf), self._freedom)[: len(points)]

    def _limits(self, rest: np.ndarray, least: float, most: float) -> Limits:
        triangles, opens = self.warp.head_triangles, self._opening_triangles
        when_shut = np.minimum(least, SHUT_TO / heights(rest, triangles))
        return Limits(rest, triangles, np.where(opens, when_shut, least), np.where(opens, np.inf, most))

    @cached_property
    def _opening_triangles(self) -> np.ndarray:
        """Which triangles have a side across an opening: between points of its rim that are not neighbours."""
        across = np.zeros((len(self._freedom),) * 2, bool)
        for rim in (self.scheme.parts.get(part, []) for part in OPENINGS):
            across[np.ix_(rim, rim)] = True
            across[rim, rim[1:] + rim[:1]] = across[rim[1:] + rim[:1], rim] = False
        triangles = self.warp.head_triangles
        return across[triangles, np.roll(triangles, 1, 1)].any(1)

    @cached_property
    def _loose(self) -> np.ndarray:
        listed = [index for part in LOOSE for index in self.scheme.parts.get(part, [])]
        loose = np.isin(np.arange(len(self.a)), listed)
        return loose & ~loose.all()

    @cached_property
    def _freedom(self) -> np.ndarray:
        """How readily each of the warp's vertices gives way. Its own ring and border stay."""
        freedom = np.zeros(len(self.warp.vertices(self.a)))
        freedom[: len(self.a)] = np.where(self._loose, LOOSE_FREEDOM, 1)
        return freedom

    @cached_property
    def _following(self) -> np.ndarray:
        """Weights `(loose, firm)` that give each loose point the move of the firm ones around it."""
        points = self.warp.reference
        squared = np.square(points[self._loose, None] - points[~self._loose]).sum(2)
        weights = 1 / (squared + (LOOSE_REACH * region_of(points)[2]) ** 2) ** 2
        return weights / weights.sum(1, keepdims=True)
