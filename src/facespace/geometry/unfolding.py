"""Moving a mesh's points a little, so that none of its triangles folds over or is drawn out into a spike.

A triangle's affine map is `z -> a z + b conj(z)` in complex numbers. It stretches a length by at most `|a| + |b|`, and
keeps at least `Re(a) - |b|` of it along its own direction, which is positive only if the triangle does not fold. The
meshes that keep both within limits form a convex set, so pushing each failing triangle's corners along the gradient
leads into it. Lipman, "Bounded distortion mapping spaces for triangular meshes" (2012), uses the same `a` and `b`.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from facespace.geometry.align import as_complex

ROUNDS = 60  # most faces take under 20
OVERSHOOT = 0.04  # each push aims this far past its limit, so that neighbouring pushes settle soon
RETREAT = 0.95  # if the pushes do not settle, the mesh keeps this share of its change at each step back


@dataclass(frozen=True)
class Limits:
    """How far `triangles` `(T, 3)` may depart from their shapes in the mesh `rest` `(N, 2)`.

    Each keeps at least the share `least` `(T,)` of any length, and stretches none more than `most` `(T,)` times.
    """

    rest: np.ndarray
    triangles: np.ndarray
    least: np.ndarray
    most: np.ndarray

    def allowing(self, mesh: np.ndarray, room: float) -> "Limits":
        """These limits, widened where `mesh` comes within `room` of them."""
        kept, stretch = _extremes(*self.maps(as_complex(mesh)))
        return replace(self, least=np.minimum(self.least, kept - room), most=np.maximum(self.most, stretch + room))

    def maps(self, mesh: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each triangle's `a` and `b` `(T,)` in a complex `mesh` `(N,)`."""
        to_a, to_b = self._weights
        corners = mesh[self.triangles]
        return (to_a * corners).sum(1), (to_b * corners).sum(1)

    def failures(self, mesh: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The corners `(F, 3)`, gap `(F,)` and gradient `(F, 3)` of each limit that a complex `mesh` breaks."""
        (to_a, to_b), (a, b) = self._weights, self.maps(mesh)
        kept, stretch = _extremes(a, b)
        along_a = to_a.conj() * np.exp(1j * np.angle(a))[:, None]
        along_b = to_b.conj() * np.exp(1j * np.angle(b))[:, None]
        squeezed, spiked = kept < self.least, stretch > self.most
        corners = np.vstack([self.triangles[squeezed], self.triangles[spiked]])
        too_short = self.least[squeezed] + OVERSHOOT - kept[squeezed]
        too_long = stretch[spiked] - (self.most[spiked] - OVERSHOOT)
        gradients = np.vstack([(to_a.conj() - along_b)[squeezed], -(along_a + along_b)[spiked]])
        return corners, np.concatenate([too_short, too_long]), gradients

    @cached_property
    def _weights(self) -> tuple[np.ndarray, np.ndarray]:
        """`a` and `b` are sums of a triangle's corners, with these weights `(T, 3)`."""
        corners = as_complex(self.rest)[self.triangles]
        opposite = np.roll(corners, -1, 1) - np.roll(corners, 1, 1)
        determinant = (opposite.conj() * corners).sum(1, keepdims=True)
        return opposite.conj() / determinant, -opposite / determinant


def eased(mesh: np.ndarray, limits: Sequence[Limits], freedom: np.ndarray) -> np.ndarray:
    """`mesh` `(N, 2)`, pushed toward all the `limits`. Slivers whose limits conflict may stay outside them.

    Of the points that could move, each does so in proportion to its `freedom` `(N,)`.
    """
    placed = as_complex(mesh).copy()
    for _ in range(ROUNDS):
        corners, gaps, gradients = map(np.concatenate, zip(*(each.failures(placed) for each in limits), strict=True))
        if not len(corners):
            break
        placed += _push(corners, gaps, gradients, freedom)
    return np.column_stack([placed.real, placed.imag])


def unfolded(mesh: np.ndarray, limits: Limits, freedom: np.ndarray) -> np.ndarray:
    """The `eased` mesh, taken back toward the limits' `rest` if any triangle is still near folding."""
    mesh = eased(mesh, [limits], freedom)
    while (_extremes(*limits.maps(as_complex(mesh)))[0] < limits.least / 2).any():
        mesh = RETREAT * mesh + (1 - RETREAT) * limits.rest
    return mesh


def _push(corners: np.ndarray, gaps: np.ndarray, gradients: np.ndarray, freedom: np.ndarray) -> np.ndarray:
    """The move of each point `(N,)`: the mean of the moves that would close each of its gaps alone."""
    directions = freedom[corners] * gradients
    distances = gaps / (directions * gradients.conj()).real.sum(1)
    total = np.zeros(len(freedom), complex)
    np.add.at(total, corners, distances[:, None] * directions)
    return total / np.maximum(np.bincount(corners.ravel(), minlength=len(freedom)), 1)


def _extremes(a: np.ndarray, b: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return a.real - np.abs(b), np.abs(a) + np.abs(b)
