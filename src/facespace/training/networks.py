"""Landmark networks: a backbone and a head, from `uint8` images to points in those images' pixels."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from matplotlib.figure import Figure
from torch import Tensor, nn

from facespace.figures import learning
from facespace.training.export import export_onnx
from facespace.training.quantise import GREY_LEVEL, GREY_SPREAD
from facespace.training.samples import Crops, Samples

Tensors = dict[str, Tensor]
CALIBRATION_IMAGES = 128


class Network(nn.Module):
    """What the Lightning module trains: `forward` takes the batch's entry `reads` and returns named tensors."""

    reads = "image"
    exports: tuple[str, ...]
    int8 = False  # whether the exported backbone runs on integers

    def measure(self, output: Tensors, batch: Tensors) -> Tensors:
        """Errors with one value a sample. The first is the one that sweeps minimise."""
        raise NotImplementedError

    def export(self, samples: Samples, header: dict[str, Any], folder: Path) -> Path:
        """Save the trained network in `folder`, checked against torch on validation images, and return the file."""
        images = np.array([samples[row, None]["image"] for row in samples.cache.rows("val")[:8]])
        keys = enumerate(np.random.default_rng(0).choice(samples.cache.rows("train"), CALIBRATION_IMAGES))
        calibration = np.array([samples[row, draw]["image"] for draw, row in keys]) if self.int8 else None
        export_onnx(self, self.exports, torch.from_numpy(images), header, folder / "model.onnx", calibration)
        return folder / "model.onnx"

    def figures(self, samples: Samples) -> dict[str, Figure]:
        """An augmented batch and the first layer's filters."""
        items = [samples[row, 0] for row in np.random.default_rng(0).choice(samples.cache.rows("train"), 12)]
        kernels = next(weight for weight in self.parameters() if weight.ndim == 4).detach().numpy()
        batch = learning.batch([item["image"] for item in items], [samples.marks(item) for item in items])
        return {"batch": batch, "filters": learning.filters(kernels)}


def normalised(images: Tensor, channels: int) -> Tensor:
    """`uint8` RGB `(B, H, W, 3)` as floats `(B, channels, H, W)` around zero, in channels-last memory."""
    levels = (images.permute(0, 3, 1, 2).float() - GREY_LEVEL) / GREY_SPREAD
    return levels if channels == 3 else levels.mean(1, keepdim=True)


def cell_centres(rows: int, columns: int, stride: int) -> Tensor:
    """The pixel `(x, y)` in the middle of each cell of a feature map, as `(2, rows * columns)`."""
    y, x = torch.meshgrid(torch.arange(rows), torch.arange(columns), indexing="ij")
    return (torch.stack([x, y]).flatten(1) + 0.5) * stride - 0.5


class LinearHead(nn.Module):
    """Linear layers over the flattened features that give each coordinate as a fraction of the image."""

    size: Tensor

    def __init__(self, width: int, stride: int, size: Sequence[int], points: int, hidden: int | None) -> None:
        super().__init__()
        inputs = width * max(1, size[0] // stride) * max(1, size[1] // stride)
        first = [nn.Linear(inputs, hidden), nn.ReLU()] if hidden else []
        self.layers = nn.Sequential(nn.Flatten(), *first, nn.Linear(hidden or inputs, 2 * points))
        self.register_buffer("size", torch.tensor(size), persistent=False)

    def forward(self, features: Tensor) -> Tensors:
        return {"points": (self.layers(features).unflatten(1, (-1, 2)) + 0.5) * self.size - 0.5}


class VoteHead(nn.Module):
    """Linear layers at each cell. For each point, a softmax over the cells weighs where each cell says it is.

    A small side branch predicts the logarithm of the face's own NME from how sharp those softmaxes are.
    """

    centres: Tensor

    def __init__(self, width: int, stride: int, size: Sequence[int], points: int, hidden: int | None) -> None:
        super().__init__()
        first = [nn.Conv2d(width, hidden, 1), nn.ReLU(True)] if hidden else []
        last = nn.Conv2d(hidden or width, 3 * points, 1, bias=False)
        nn.init.normal_(last.weight, std=0.01)
        self.layers, self.stride = nn.Sequential(*first, last), stride
        self.doubt = nn.Sequential(nn.Linear(points + width, 64), nn.ReLU(), nn.Linear(64, 1))
        self.register_buffer("centres", cell_centres(size[1] // stride, size[0] // stride, stride), persistent=False)

    def forward(self, features: Tensor) -> Tensors:
        cells, last = self.layers[:-1](features), self.layers[-1]
        with torch.autocast(cells.device.type, enabled=False):  # bf16 cannot place a point within a pixel
            cells = cells.float().flatten(2)
            scorers, voters = last.get_parameter("weight").view(-1, 3, cells.shape[1]).split([1, 2], 1)
            logits = scorers.flatten(1) @ cells
            weights = logits.softmax(-1)
            # Votes are linear, so the mean cell casts the mean vote. Only the loss needs each cell's own.
            votes = ((weights @ cells.transpose(1, 2))[:, :, None] * (voters * self.stride)).sum(-1)
            offsets = (voters.flatten(0, 1) @ cells).unflatten(1, (-1, 2))
            clues = torch.cat([4 * weights.amax(-1), features.mean((2, 3)).float()], 1).detach()
            output = {"points": votes + weights @ self.centres.T, "log_nme": self.doubt(clues)[:, 0] + 1.5}
        return output | {"logits": logits[:, :, None], "offsets": offsets, "centres": self.centres}


class LandmarkNet(Network):
    """A backbone and a head for the points and the image size of `samples`."""

    def __init__(self, samples: Crops, backbone: Any, head: Callable[..., nn.Module], int8: bool = False) -> None:
        super().__init__()
        self.int8 = int8
        self.backbone, self.head = backbone, head(backbone.width, backbone.stride, samples.size, samples.points)
        self.exports = ("points", "log_nme") if isinstance(self.head, VoteHead) else ("points",)

    def forward(self, images: Tensor) -> Tensors:
        return self.head(self.backbone(normalised(images, self.backbone.channels)))

    def measure(self, output: Tensors, batch: Tensors) -> Tensors:
        distance = (output["points"] - batch["points"]).norm(dim=-1).mean(-1)
        return {"nme": 100 * distance / batch["scale"], "pixels": distance * batch["unit"]}
