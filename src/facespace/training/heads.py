"""Heads: from a backbone's feature map to points, in the pixels of the image."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

Tensors = dict[str, Tensor]
USUAL_LOG_NME = 1.5  # where an untrained head's guess of its own error starts: an NME of 4.5


def cell_centres(rows: int, columns: int, stride: int) -> Tensor:
    """The pixel `(x, y)` in the middle of each cell of a feature map, as `(2, rows * columns)`."""
    y, x = torch.meshgrid(torch.arange(rows), torch.arange(columns), indexing="ij")
    return (torch.stack([x, y]).flatten(1) + 0.5) * stride - 0.5


class LinearHead(nn.Module):
    """Linear layers over the flattened features that give each coordinate as a fraction of the image."""

    def __init__(self, width: int, stride: int, size: Sequence[int], points: int, hidden: int | None) -> None:
        super().__init__()
        inputs = width * max(1, size[0] // stride) * max(1, size[1] // stride)
        first = [nn.Linear(inputs, hidden), nn.ReLU()] if hidden else []
        self.layers = nn.Sequential(nn.Flatten(), *first, nn.Linear(hidden or inputs, 2 * points))
        self.size = tuple(size)

    def forward(self, features: Tensor) -> Tensors:
        return {
            "points": (self.layers(features).unflatten(1, (-1, 2)) + 0.5)
            * torch.tensor(self.size, device=features.device)
            - 0.5
        }


class VoteHead(nn.Module):
    """Linear layers at each cell. For each point, a softmax over the cells weighs where each cell says it is.

    A small side branch predicts the logarithm of the face's own NME from how sharp those softmaxes are.
    """

    def __init__(self, width: int, stride: int, size: Sequence[int], points: int, hidden: int | None) -> None:
        super().__init__()
        first = [nn.Conv2d(width, hidden, 1), nn.ReLU(True)] if hidden else []
        last = nn.Conv2d(hidden or width, 3 * points, 1, bias=False)
        nn.init.normal_(last.weight, std=0.01)
        self.layers, self.stride = nn.Sequential(*first, last), stride
        self.doubt = nn.Sequential(nn.Linear(points + width, 64), nn.ReLU(), nn.Linear(64, 1))
        self.centres = cell_centres(size[1] // stride, size[0] // stride, stride)  # averaging would blur a buffer

    def cells(self, features: Tensor) -> Tensor:
        """What the last layer reads: `(B, width, cells)`."""
        return self.layers[:-1](features).float().flatten(2)

    @property
    def last(self) -> Tensor:
        """The last layer's weights, `(N, 3, width)`: for each point, those of its score and of its vote's x and y."""
        weight = self.layers[-1].get_parameter("weight")
        return weight.view(-1, 3, weight.shape[1])

    def forward(self, features: Tensor) -> Tensors:
        cells, centres = self.cells(features), self.centres.to(features.device)
        with torch.autocast(cells.device.type, enabled=False):  # bf16 cannot place a point within a pixel
            scorers, voters = self.last.split([1, 2], 1)
            logits = scorers.flatten(1) @ cells
            weights = logits.softmax(-1)
            # Votes are linear, so the mean cell casts the mean vote. Only the loss needs each cell's own.
            votes = ((weights @ cells.transpose(1, 2))[:, :, None] * (voters * self.stride)).sum(-1)
            offsets = (voters.flatten(0, 1) @ cells).unflatten(1, (-1, 2))
            clues = torch.cat([4 * weights.amax(-1), features.mean((2, 3)).float()], 1).detach()
            log_nme = self.doubt(clues)[:, 0] + USUAL_LOG_NME
            output = {"points": votes + weights @ centres.T, "log_nme": log_nme}
        return output | {"logits": logits[:, :, None], "offsets": offsets, "centres": centres}
