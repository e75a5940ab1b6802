"""Landmark networks: a backbone and a head, from `uint8` images to points in those images' pixels."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor, nn

from facespace.errors import InputError
from facespace.training.heads import Tensors, VoteHead
from facespace.training.losses import mean_over_labelled, misses
from facespace.training.samples import Crops

GREY_LEVEL, GREY_SPREAD = 115, 58  # ImageNet's mean and deviation. A network sees (level - GREY_LEVEL) / GREY_SPREAD


class Network(nn.Module):
    """What the Lightning module trains: `forward` takes the batch's entry `reads` and returns named tensors."""

    reads = "image"
    exports: tuple[str, ...]

    def measure(self, output: Tensors, batch: Tensors) -> Tensors:
        """Errors with one value a sample. The first is the one that sweeps minimise."""
        raise NotImplementedError


def normalised(images: Tensor, channels: int) -> Tensor:
    """`uint8` RGB `(B, H, W, 3)` as floats `(B, channels, H, W)` around zero, in channels-last memory."""
    levels = (images.permute(0, 3, 1, 2).float() - GREY_LEVEL) / GREY_SPREAD
    return levels if channels == 3 else levels.mean(1, keepdim=True)


@torch.no_grad()
def check_backbone(backbone: Any, size: tuple[int, int]) -> None:
    """Refuse a backbone that does not turn an image of `size` into the map that it promises."""
    name, (width, height) = getattr(backbone, "name", type(backbone).__name__), size
    if lacking := [key for key in ("channels", "width", "stride") if not hasattr(backbone, key)]:
        raise InputError(f"network.backbone: {name} must state its `{'`, `'.join(lacking)}`")
    try:
        features = backbone.eval()(torch.zeros(1, backbone.channels, height, width))
    except (RuntimeError, AssertionError) as error:
        cause = str(error).partition("\n")[0]
        raise InputError(
            f"network.backbone: {name} makes no feature maps of a {width}x{height} image: {cause}"
        ) from None
    backbone.train()
    expected = (backbone.width, max(1, height // backbone.stride), max(1, width // backbone.stride))
    if features.shape[1:] != expected:
        shapes = f"a map of {tuple(features.shape[1:])}, not {expected}"
        raise InputError(f"network.backbone: {name} gives {shapes}; make samples.size a multiple of {backbone.stride}")


class LandmarkNet(Network):
    """A backbone and a head for the points and the image size of `samples`."""

    def __init__(self, samples: Crops, backbone: Any, head: Callable[..., nn.Module]) -> None:
        super().__init__()
        check_backbone(backbone, samples.size)
        self.backbone = backbone
        self.head = head(backbone.width, backbone.stride, samples.size, samples.points)
        self.exports = ("points", "log_nme") if isinstance(self.head, VoteHead) else ("points",)
        self.scored = torch.tensor(samples.scored)

    def features(self, images: Tensor) -> Tensor:
        """The backbone's map `(B, width, rows, columns)`."""
        return self.backbone(normalised(images, self.backbone.channels))

    def forward(self, images: Tensor) -> Tensors:
        return self.head(self.features(images))

    def measure(self, output: Tensors, batch: Tensors) -> Tensors:
        miss, labelled = misses(output, batch)
        distance = mean_over_labelled(miss.norm(dim=-1), labelled & self.scored.to(labelled.device))
        return {"nme": 100 * distance / batch["scale"], "pixels": distance * batch["unit"]}
