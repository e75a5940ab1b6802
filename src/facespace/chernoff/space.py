"""The trained autoencoder as plain arrays."""

from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from facespace.formats import saved

KIND = "a shape autoencoder"


@dataclass(frozen=True, eq=False)
class ShapeSpace:
    """Two layers between 194 points and a latent code, with the mean and spread of the encoded training faces."""

    down: np.ndarray
    down_bias: np.ndarray
    up: np.ndarray
    up_bias: np.ndarray
    centre: np.ndarray
    spread: np.ndarray

    @classmethod
    def of(
        cls, down: np.ndarray, down_bias: np.ndarray, up: np.ndarray, up_bias: np.ndarray, shapes: np.ndarray
    ) -> "ShapeSpace":
        """The space of these layers, measured on the training `shapes`."""
        layers = cls(down, down_bias, up, up_bias, np.empty(0), np.empty(0))
        codes = layers.encode(shapes)
        return replace(layers, centre=codes.mean(0), spread=codes.std(0))

    def encode(self, shapes: np.ndarray) -> np.ndarray:
        """Aligned shapes `(M, N, 2)` to codes `(M, latent)`."""
        return 1 / (1 + np.exp(-(shapes.reshape(len(shapes), -1) @ self.down.T + self.down_bias)))

    def decode(self, codes: np.ndarray) -> np.ndarray:
        """Codes `(..., latent)` to shapes `(..., N, 2)`, about one unit wide and centred."""
        return (codes @ self.up.T + self.up_bias).reshape(*codes.shape[:-1], len(self.up) // 2, 2)

    def save(self, path: str | Path, source: dict[str, Any]) -> None:
        """Write an `.npz`, with the record of the training data."""
        saved.save(path, KIND, {"source": source}, **asdict(self))

    @classmethod
    def load(cls, path: str | Path) -> "ShapeSpace":
        """Read what `save` wrote."""
        return cls(**saved.load(path, KIND)[1])
