"""Directions in the decoder's space that lie near to movements that have names."""

from collections.abc import Callable
from functools import cache

import numpy as np

from facespace.geometry.schemes import scheme_for

THIN = 1.03  # directions whose strongest part moves less than this many times the weakest direction's are pulled
PULL, PULL_ROUNDS = 0.06, 60  # small steps, as a share of a sketch's length, and enough of them to even out the parts


def sketches(face: np.ndarray) -> dict[str, np.ndarray]:
    """For each name, a rough movement `(194, 2)` of `face` that it would describe; the most noticeable come first."""
    parts, (x, y) = scheme_for(194).parts, face.T

    def within(*names: str) -> np.ndarray:
        return np.isin(np.arange(194), np.concatenate([parts[name] for name in names]))

    def move(where: np.ndarray, right: np.ndarray | float = 0, down: np.ndarray | float = 0) -> np.ndarray:
        return np.column_stack([where * right, where * down])

    jaw, nose, mouth = within("jaw"), within("nose"), within("mouth")
    eyes, brows = within("left_eye", "right_eye"), within("left_brow", "right_brow")
    lower_lip = np.isin(np.arange(194), np.r_[72:86, 100:114])
    middle = 1 - np.square(x / np.abs(x[mouth]).max())
    upper_brow = np.sin(2 * np.pi * (np.arange(194) - 154) / 20)
    return {
        "mouth opening": move(mouth, down=middle * (2 * lower_lip - 1)),
        "jaw width": move(jaw, right=x),
        "brow height": move(brows, down=-1),
        "mouth width": move(mouth, right=x),
        "eye spacing": move(eyes | brows, right=x),
        "nose length": move(nose, down=-1),
        "chin length": move(jaw, down=y - y[jaw].min()),
        "brow size": move(brows, right=x - np.sign(x) * np.abs(x[brows]).mean(), down=-0.05 * upper_brow),
        "mouth height": move(mouth, down=-1),
        "eye height": move(eyes, down=-1),
        "cheek height": move(jaw, down=y - y[jaw].max()),
        "jaw shift": move(jaw, right=1),
        "brow tilt": move(brows | eyes, down=x),
        "mouth shift": move(mouth, right=1),
        "nose shift": move(nose, right=1),
        "jaw tilt": move(jaw, down=x),
    }


@cache
def _parts() -> np.ndarray:
    """Which points `(parts, 194)` each part has. A pair counts as one, so that its two sides are treated alike."""
    parts = scheme_for(194).parts
    singles = [parts[name] for name in ("jaw", "nose", "outer_lips", "inner_lips")]
    pairs = [[*parts[f"left_{name}"], *parts[f"right_{name}"]] for name in ("eye", "brow")]
    return np.array([np.isin(np.arange(194), part) for part in singles + pairs])


def _by_part(movements: np.ndarray) -> np.ndarray:
    return np.linalg.norm(movements, axis=-1) @ _parts().T / _parts().sum(1)


def part_movement(movements: np.ndarray) -> np.ndarray:
    """How far each movement `(..., 194, 2)` takes the points of the part that it moves most, on average."""
    return _by_part(movements).max(-1)


def named_directions(drafts: np.ndarray, basis: np.ndarray, strength: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
    """A rotation of the movements `basis` `(K, 194, 2)` that lies as near as possible to at most K `drafts`.

    Each comes out at a `strength` of 1. One that is spread so thinly that no part moves far is drawn toward its
    strongest part.
    """
    flat = basis.reshape(len(basis), -1)
    wanted = drafts / np.linalg.norm(drafts, axis=(1, 2), keepdims=True)
    for _ in range(PULL_ROUNDS):
        left, _, right = np.linalg.svd(wanted.reshape(len(drafts), -1) @ flat.T, full_matrices=False)
        directions = (left @ right @ flat).reshape(drafts.shape)  # orthogonal Procrustes
        directions /= strength(directions)[:, None, None]
        reach = part_movement(directions)
        for row in np.flatnonzero(reach < THIN * reach.min()):
            part = _parts()[_by_part(directions[row]).argmax()]
            units = directions[row, part] / np.linalg.norm(directions[row, part], axis=1, keepdims=True)
            wanted[row, part] += PULL * units / np.sqrt(part.sum())
    return directions
