"""The landmark autoencoder: one sigmoid layer down, one linear layer back."""

from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from facespace.geometry.pca import PCA
from facespace.training.heads import Tensors
from facespace.training.networks import Network
from facespace.training.samples import Item, Key, Samples


class Shapes(Samples):
    """Aligned points, one face-width across, with no image."""

    def item(self, row: int, random: np.random.Generator | None) -> Item:
        return {"shape": self.sets.labels[row].astype(np.float32).ravel()}

    def __getitem__(self, key: Key) -> Item:
        return self.item(key[0], None) | {"row": key[0]}  # making a generator would take longer than all the rest

    def header(self) -> dict[str, Any]:
        return {"kind": "shapes"}


class Autoencoder(Network):
    """Starts from the principal components, scaled into the sigmoid's straight part.

    `spread` is the standard deviation of each unit's input at the start.
    """

    reads = "shape"
    mean: Tensor
    axes: Tensor

    def __init__(self, samples: Shapes, latent: int, spread: float) -> None:
        super().__init__()
        width = 2 * samples.points
        self.encoder, self.decoder = nn.Linear(width, latent), nn.Linear(latent, width)
        self.register_buffer("mean", torch.zeros(width))
        self.register_buffer("axes", torch.zeros(latent, width))
        pca = PCA.fit(samples.sets.labels[samples.sets.rows("train")].reshape(-1, width), latent)
        gain = spread / np.sqrt(pca.variances)[:, None]
        encoder, decoder = pca.components * gain, 4 * (pca.components / gain).T
        start = {"mean": pca.mean, "axes": pca.components, "encoder.weight": encoder, "decoder.weight": decoder}
        start |= {"encoder.bias": np.zeros(len(gain)), "decoder.bias": np.zeros(len(decoder))}
        self.load_state_dict({name: torch.tensor(value.copy()) for name, value in start.items()})

    def forward(self, shapes: Tensor) -> Tensors:
        return {"shape": self.decoder(self.encoder(shapes - self.mean).sigmoid() - 0.5) + self.mean}

    def measure(self, output: Tensors, batch: Tensors) -> Tensors:
        centred = batch["shape"] - self.mean
        by_pca = centred - centred @ self.axes.T @ self.axes
        return {"mse": (output["shape"] - batch["shape"]).square().mean(1), "pca_mse": by_pca.square().mean(1)}


def mean_squared(output: Tensors, batch: Tensors) -> Tensor:
    """Squared error, in hundredths of the face's width."""
    return (100 * (output["shape"] - batch["shape"])).square().mean()
