"""The four ways from a row's values to the decoder's input. The decoder is linear, so each is a base and effects."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from facespace.chernoff.anatomy import uncrossed
from facespace.chernoff.calibration import calibrate
from facespace.chernoff.space import ShapeSpace
from facespace.chernoff.strokes import STYLE, Style
from facespace.errors import InputError, check_choice
from facespace.formats.tables import find_column

MAPPINGS = ("calibrated", "clipped", "normal", "raw")
LIMIT = 3.0  # in standard deviations: `clipped` stops here, and `calibrated` slows so that it never passes 4


@dataclass(frozen=True, eq=False)
class FaceMapping:
    """A face is `base` `(194, 2)` plus each value times its entry in `effects`, which `features` names."""

    kind: str
    base: np.ndarray
    effects: np.ndarray
    features: list[str]
    style: Style = STYLE

    @classmethod
    def build(cls, kind: str, space: ShapeSpace, names: Sequence[str], assign: Mapping[str, str]) -> "FaceMapping":
        """For values called `names`. `assign` gives some of them a named feature; the rest take the others in order."""
        check_choice("mapping", kind, MAPPINGS)
        if kind == "calibrated":
            return _calibrated(space, names, assign)
        if assign:
            raise InputError("only the calibrated mapping has named features to assign")
        used = np.arange(len(space.centre)) < len(names)
        effects = (space.up * (1 if kind == "raw" else space.spread)).T[used].reshape(len(names), -1, 2)
        base = space.decode(space.centre * ~used if kind == "raw" else space.centre)
        return cls(kind, base, effects, [f"latent dimension {number + 1}" for number in range(len(names))])

    def points(self, values: np.ndarray) -> np.ndarray:
        """The faces `(M, 194, 2)` of rows of values."""
        if self.kind in ("clipped", "calibrated"):
            within = values.clip(-LIMIT, LIMIT)
            values = within + np.tanh(values - within) * (self.kind == "calibrated")
        points = self.base + np.tensordot(values, self.effects, 1)
        return uncrossed(points) if self.kind == "calibrated" else points


def _calibrated(space: ShapeSpace, names: Sequence[str], assign: Mapping[str, str]) -> FaceMapping:
    (base, directions), chosen = calibrate(space), dict[str, str]()
    for name, asked in assign.items():
        feature = " ".join(asked.casefold().replace("_", " ").replace("-", " ").split())
        check_choice("feature", feature, directions)
        if feature in chosen.values():
            raise InputError(f"two columns are assigned to {feature!r}")
        chosen[find_column(names, name)] = feature
    free = (feature for feature in directions if feature not in chosen.values())
    features = [chosen.get(name) or next(free) for name in names]
    return FaceMapping("calibrated", base, np.array([directions[feature] for feature in features]), features)
