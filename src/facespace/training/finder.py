"""The face finder's network and loss."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from facespace.errors import InputError
from facespace.landmarks.proposer import OUTPUTS, STRIDE
from facespace.training.heads import Tensors
from facespace.training.mosaics import Mosaics
from facespace.training.networks import Network, check_backbone, normalised

RARE_LOGIT = -3.0  # few cells hold a face, so an untrained finder starts by giving each 5%


class FinderNet(Network):
    """At each cell: is a face centred here, and where exactly, how large and which way up is it?"""

    exports = ("maps",)

    def __init__(self, samples: Mosaics, backbone: Any) -> None:
        super().__init__()
        check_backbone(backbone, (samples.side, samples.side))
        if backbone.stride != STRIDE:
            raise InputError(f"network.backbone: the finder needs a map of stride {STRIDE}, not {backbone.stride}")
        self.backbone, self.head = backbone, nn.Conv2d(backbone.width, OUTPUTS, 1)
        nn.init.normal_(self.head.weight, std=0.01)
        self.head.bias = nn.Parameter(torch.tensor([RARE_LOGIT, *[0] * (OUTPUTS - 1)]))

    def forward(self, images: Tensor) -> Tensors:
        return {"maps": self.head(self.backbone(normalised(images, self.backbone.channels)))}

    def measure(self, output: Tensors, batch: Tensors) -> Tensors:
        return _losses(output, batch)


def _losses(output: Tensors, batch: Tensors) -> Tensors:
    maps = output["maps"].float().flatten(2)
    logits, heat = maps[:, 0], batch["heat"]
    focal = F.binary_cross_entropy_with_logits(logits, heat, reduction="none") * (logits.sigmoid() - heat).square()
    region = ((maps[:, 1:] - batch["values"]).abs().sum(1) * batch["share"]).sum(1)
    return {"loss": focal.sum(1) + region, "region": region}


def focal_and_region(output: Tensors, batch: Tensors) -> Tensor:
    """A focal loss on the scores, and L1 on the regions near each face's centre."""
    return _losses(output, batch)["loss"].mean()
