"""Feature extractors. Each maps images `(B, C, H, W)` to one map, and states its `channels`, `width` and `stride`.

timm and torchvision take seconds to import, so only the networks that use them do.
"""

import logging
from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from facespace.errors import InputError

FINEST_STRIDE = 8  # a head's votes place points within a cell, so a finer map would only cost time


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

    A network of the MobileNet family keeps only `last_blocks` of its last stage, if that is given. With `freeze_stem`,
    a pretrained first convolution stays as it is: edge filters need no retraining, and their gradient is costly.
    """

    def __init__(
        self,
        name: str,
        pretrained: bool,
        width: int,
        separable: bool,
        last_blocks: int | None = None,
        freeze_stem: bool = False,
    ) -> None:
        super().__init__()
        self.name, self.channels, self.width = name, 3, width
        self.trunk = trunk = _timm_features(name, pretrained)
        self.stride = trunk.feature_info.reduction()[0]
        if pretrained:
            licence = trunk.pretrained_cfg.get("license", "not stated")
            self.credit = f"Started from timm's {name} (licence: {licence}), which its own training data's terms bind."
        widths = trunk.feature_info.channels()
        widths[-1] = _trim(trunk, last_blocks) or widths[-1]
        if pretrained and freeze_stem:
            for layer in [layer for layer in trunk.modules() if hasattr(layer, "weight")][:2]:  # with its normalisation
                layer.requires_grad_(False)
        self.lateral = nn.ModuleList(_block(before, width, 1)[:-1] for before in widths)
        self.smooth = nn.ModuleList(_smoothing(width, separable) for _ in widths[1:])

    def forward(self, images: Tensor) -> Tensor:
        *shallow, merged = (side(features) for side, features in zip(self.lateral, self.trunk(images), strict=True))
        for features, smooth in zip(reversed(shallow), self.smooth, strict=True):
            merged = smooth(features + F.interpolate(merged, features.shape[2:]))
        return merged


def _timm_features(name: str, pretrained: bool) -> Any:
    """The timm network `name`, giving each of its maps from `FINEST_STRIDE` on."""
    import timm

    logging.getLogger("timm").setLevel(logging.ERROR)  # it warns that the classifier's weights go unused
    try:
        with torch.device("meta"):  # only to ask what it offers
            offered = timm.create_model(name, features_only=True).feature_info
    except RuntimeError as error:
        raise InputError(f"network.backbone.name: timm gives no feature maps for {name}: {error}") from None
    deep = [index for index in offered.out_indices if offered.reduction(index) >= FINEST_STRIDE]  # type: ignore[union-attr, operator]
    if not deep:
        raise InputError(f"network.backbone.name: {name} has no feature map of stride {FINEST_STRIDE} or more")
    try:
        return timm.create_model(name, pretrained=pretrained, features_only=True, out_indices=tuple(deep))
    except (OSError, RuntimeError) as error:
        advice = "network.backbone.pretrained=false starts from random weights"
        raise InputError(f"the weights of {name} cannot be had ({advice}): {error}") from None


def _trim(trunk: Any, last_blocks: int | None) -> int | None:
    """Drop a last stage that only widens the features for a classifier, and return their width without it."""
    stages = getattr(trunk, "blocks", None)
    last = stages[-1] if isinstance(stages, nn.Sequential) else None
    if not (isinstance(last, nn.Sequential) and len(last) == 1 and type(last[0]).__name__ == "ConvBnAct"):
        if last_blocks is not None:
            raise InputError(
                "network.backbone.last_blocks is for the MobileNet family; set it to null for this network"
            )
        return None
    trunk.blocks[-2], trunk.blocks[-1] = trunk.blocks[-2][:last_blocks], nn.Identity()
    return last[0].get_submodule("conv").in_channels  # type: ignore[return-value]


def _smoothing(width: int, separable: bool) -> nn.Sequential:
    if separable:
        return nn.Sequential(_block(width, width, 3, groups=width), _block(width, width, 1))
    return _block(width, width, 3)


def _block(before: int, after: int, kernel: int, groups: int = 1) -> nn.Sequential:
    convolution = nn.Conv2d(before, after, kernel, padding=kernel // 2, groups=groups, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(after), nn.ReLU(True))
