"""Directions in the decoder's space that are equally long, at right angles, and near to ones that have names."""

import numpy as np

from facespace.chernoff.space import ShapeSpace
from facespace.geometry.schemes import scheme_for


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


def named_directions(space: ShapeSpace) -> dict[str, np.ndarray]:
    """Orthonormal movements `(194, 2)` that the decoder can make, together as near as possible to the sketches."""
    drafts = dict(list(sketches(space.decode(space.centre)).items())[: len(space.centre)])
    wanted = np.array([draft.ravel() / np.linalg.norm(draft) for draft in drafts.values()])
    span = np.linalg.qr(space.up)[0]
    pull = np.zeros_like(wanted)
    for _ in range(60):  # directions that are spread thinly over the face are drawn toward their strongest part
        left, _, right = np.linalg.svd((wanted + pull) @ span, full_matrices=False)  # orthogonal Procrustes
        directions = (left @ right @ span.T).reshape(len(drafts), -1, 2)
        reach = np.array([part_movement(direction) for direction in directions])
        for row in np.flatnonzero(reach < 1.03 * reach.min()):
            part = _strongest_part(directions[row])
            units = directions[row, part] / np.linalg.norm(directions[row, part], axis=1, keepdims=True)
            pull[row].reshape(-1, 2)[part] += 0.06 * units / np.sqrt(len(part))
    return dict(zip(drafts, directions, strict=True))


def _strongest_part(movement: np.ndarray) -> list[int]:
    return max(scheme_for(194).parts.values(), key=lambda part: np.linalg.norm(movement[part], axis=1).mean())


def part_movement(movement: np.ndarray) -> float:
    """How far a movement `(194, 2)` takes the points of the part that it moves most, on average."""
    return float(np.linalg.norm(movement[_strongest_part(movement)], axis=1).mean())
