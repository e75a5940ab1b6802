"""Feature extractors. Each maps images `(B, C, H, W)` to one map, and states its `width` and `stride`.

timm and torchvision take seconds to import, so only the networks that use them do.
"""

import logging
from collections.abc import Sequence
from typing import Any

from torch import Tensor, nn
from torch.nn import functional as F


class ConvStack(nn.Sequential):
    """One convolution, ReLU and max-pool for each of `widths`."""

    def __init__(self, channels: int, widths: Sequence[int], kernels: Sequence[int], normalise: bool) -> None:
        layers: list[nn.Module] = []
        for before, after, kernel in zip([channels, *widths[:-1]], widths, kernels, strict=True):
            layers.append(nn.Conv2d(before, after, kernel, padding=kernel // 2, bias=not normalise))
            layers += [nn.BatchNorm2d(after) if normalise else nn.Identity(), nn.ReLU(True), nn.MaxPool2d(2)]
        super().__init__(*layers)
        self.channels, self.width, self.stride = channels, widths[-1], 2 ** len(widths)


class ClassicResNet(nn.Sequential):
    """torchvision's ResNet18 from random weights, with a one-channel input, pooled to a single cell."""

    def __init__(self) -> None:
        import torchvision

        resnet = torchvision.models.resnet18()
        resnet.conv1 = nn.Conv2d(1, 64, 7, 2, 3, bias=False)
        super().__init__(*list(resnet.children())[:-1])
        self.channels, self.width, self.stride = 1, 512, 2**16  # one cell, whatever the input's size


class Pyramid(nn.Module):
    """A timm network with a top-down path that brings its deep features back to stride 8.

    A MobileNetV4 keeps only `last_blocks` of its last stage, if that is given.
    """

    def __init__(self, name: str, pretrained: bool, width: int, separable: bool, last_blocks: int | None = None):
        import timm

        super().__init__()
        logging.getLogger("timm").setLevel(logging.ERROR)  # it warns that the classifier's weights go unused
        trunk: Any = timm.create_model(name, pretrained=pretrained, features_only=True, out_indices=(2, 3, 4))
        self.trunk, self.channels, self.width, self.stride = trunk, 3, width, 8
        widths = trunk.feature_info.channels()
        if name.startswith("mobilenetv4"):  # its last block only widens the features for a classifier
            stages = trunk.blocks
            stages[-2], stages[-1] = stages[-2][:last_blocks], nn.Identity()
            widths[-1] = stages[-2][-1].pw_proj.conv.out_channels
        if pretrained and name.startswith("resnet"):  # edge filters need no retraining, and their gradient is costly
            for stem in (trunk.conv1, trunk.bn1):
                stem.requires_grad_(False)
        self.lateral = nn.ModuleList(_block(before, width, 1)[:-1] for before in widths)
        self.smooth = nn.ModuleList(
            nn.Sequential(_block(width, width, 3, width), _block(width, width, 1))
            if separable
            else _block(width, width, 3)
            for _ in widths[1:]
        )

    def forward(self, images: Tensor) -> Tensor:
        *shallow, merged = (side(features) for side, features in zip(self.lateral, self.trunk(images), strict=True))
        for features, smooth in zip(reversed(shallow), self.smooth, strict=True):
            merged = smooth(features + F.interpolate(merged, features.shape[2:]))
        return merged


def _block(before: int, after: int, kernel: int, groups: int = 1) -> nn.Sequential:
    convolution = nn.Conv2d(before, after, kernel, padding=kernel // 2, groups=groups, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(after), nn.ReLU(True))
