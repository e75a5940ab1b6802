"""Training the face finder, on mosaics of photos at many scales."""

import math
from collections.abc import Sequence
from itertools import pairwise, product
from typing import Any

import albumentations as A
import cv2
import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from facespace.datasets.cache import Cache
from facespace.geometry.align import move
from facespace.geometry.regions import region_to_crop
from facespace.geometry.resample import GREY, network_input
from facespace.landmarks.finder import STRIDE, encode
from facespace.training.augment import appearance, drawing_from
from facespace.training.networks import Network, Tensors, normalised
from facespace.training.samples import Item, Samples

SIDES = (11, 200)  # faces outside this range belong to another scale of the photo


class Mosaics(Samples):
    """One, four or nine tiles, each a face of any size, a face that fills its frame, or background."""

    def __init__(self, cache: Cache, seed: int, augment: dict[str, Any], size: Sequence[int], background: float):
        super().__init__(cache, seed)
        self.side, self.background, self.rotate = size[0], background, math.radians(augment["geometry"]["rotate"])
        self.appearance = A.Compose(appearance(**augment["appearance"]))
        self.cells = np.indices((self.side // STRIDE,) * 2)[::-1].reshape(2, -1).T
        self.peers = {split: cache.rows(split) for split in set(cache.splits)}

    def item(self, row: int, random: np.random.Generator | None) -> Item:
        draw = random or np.random.default_rng(row)
        across = draw.choice([1, 2, 3], p=[0.25, 0.4, 0.35])
        cuts = [np.arange(across + 1) + np.r_[0, draw.uniform(-0.2, 0.2, across - 1), 0] for _ in "xy"]
        spans = [pairwise((self.side * cut / across).astype(int).tolist()) for cut in cuts]
        image, regions = np.empty((self.side, self.side, 3), np.uint8), []
        for (left, right), (top, bottom) in product(*spans):
            image[top:bottom, left:right], found = self._tile(row, (right - left, bottom - top), draw)
            regions += list(found + (left, top, 0, 0))
            row = draw.choice(self.peers[self.cache.splits[row]])
        if random is not None:
            image = drawing_from(random, self.appearance)(image=image)["image"]
        return {"image": image} | self._targets(regions)

    def _tile(self, row: int, size: tuple[int, int], draw: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
        image, regions = self.cache.image(row), self.cache.labels[row]
        regions = regions[np.isfinite(regions[:, 0])]
        x, y, side, _ = regions[0]
        if draw.random() < self.background / 2:
            return self._backdrop(row, size, draw), regions[:0]
        if draw.random() < self.background / 2:  # hair, ears and parts of faces
            span, turn = side * math.exp(draw.uniform(-1.2, 0.4)), draw.uniform(-np.pi, np.pi)
            centre = np.array([x, y]) + side * draw.uniform(0.8, 1.4) * np.array([math.cos(turn), math.sin(turn)])
            centre, tilt = centre.clip(0, image.shape[1::-1]), draw.uniform(-np.pi, np.pi)
        else:
            span = side * math.exp(draw.uniform(0, 1.6))
            centre = (x, y) + draw.triangular(-0.48, 0, 0.48, 2) * span
            tilt = draw.normal(0, self.rotate * (3 if draw.random() < 0.15 else 1))
            if draw.random() < 0.2:  # the photo ends close to the face, or inside it
                reach = side * draw.uniform(0.15 if draw.random() < 0.3 else 0.42, 0.75, 4)
                left, top, right, bottom = np.maximum((x, y, x, y) + reach * (-1, -1, 1, 1), 0).astype(int)
                image, centre = image[top : bottom + 1, left : right + 1], centre - (left, top)
                regions = regions[:1] - (left, top, 0, 0)
        view = region_to_crop(np.array([*centre, span, tilt]), size)
        tile = network_input(image, view, size)
        if draw.random() < 0.75:  # else the grey beyond a photo's edge would give every small face away
            tile = cv2.copyTo(self._backdrop(row, size, draw), cv2.inRange(tile, GREY, GREY), tile)
        found = np.column_stack([move(view, regions[:, :2]), regions[:, 2] * min(size) / span, regions[:, 3] - tilt])
        if draw.random() < 0.5:
            tile, found = tile[:, ::-1], found * (-1, 1, 1, -1) + (size[0] - 1, 0, 0, 0)
        inside = ((found[:, :2] >= 0) & (found[:, :2] < size)).all(1) & (abs(found[:, 3]) < 1.8)
        return tile, found[inside & (found[:, 2] > SIDES[0]) & (found[:, 2] < SIDES[1])]

    def _backdrop(self, row: int, size: tuple[int, int], draw: np.random.Generator) -> np.ndarray:
        """A face-free strip of some photo, repeated in mirror images, whose symmetry makes good false faces."""
        row = draw.choice(self.peers[self.cache.splits[row]])
        image, regions = self.cache.image(row), self.cache.labels[row]
        left, top = np.nanmin(regions[:, :2] - 0.55 * regions[:, 2:3], 0).clip(0).astype(int)
        right, bottom = np.nanmax(regions[:, :2] + 0.55 * regions[:, 2:3], 0).astype(int)
        strips = [s for s in (image[:top], image[bottom:], image[:, :left], image[:, right:]) if min(s.shape[:2]) > 20]
        strip = strips[draw.integers(len(strips))] if strips else draw.integers(0, 256, (16, 16, 3), np.uint8)
        region = [
            *draw.uniform(0, strip.shape[1::-1]),
            min(size) * math.exp(draw.uniform(-0.6, 0.9)),
            draw.normal(0, 1),
        ]
        return cv2.warpAffine(strip, region_to_crop(np.array(region), size), size, borderMode=cv2.BORDER_REFLECT)

    def _targets(self, regions: list[np.ndarray]) -> Item:
        heat, values, share = np.zeros(len(self.cells)), np.zeros((len(self.cells), 4)), np.zeros(len(self.cells))
        for region in regions:
            wanted = encode(region, self.cells)
            squared = np.square(wanted[:, :2] * region[2] / 4).sum(1)
            bump = np.exp((squared.min() - squared) / (2 * max(0.11 * region[2], 4) ** 2))
            own = bump > np.maximum(heat, 0.05)
            heat[own], values[own], share[own] = bump[own], wanted[own], bump[own] / bump.sum()
        return {"heat": np.float32(heat), "values": np.float32(values.T), "share": np.float32(share)}

    def marks(self, item: Item) -> np.ndarray:
        return (self.cells[item["heat"] == 1] + 0.5) * STRIDE - 0.5

    def header(self) -> dict[str, Any]:
        return {"kind": "finder"}


class FinderNet(Network):
    """At each cell: is a face centred here, and where exactly, how large and how tilted is it?"""

    exports = ("maps",)

    def __init__(self, samples: Mosaics, backbone: Any, int8: bool = False) -> None:
        super().__init__()
        self.backbone, self.head, self.int8 = backbone, nn.Conv2d(backbone.width, 5, 1), int8
        nn.init.normal_(self.head.weight, std=0.01)
        self.head.bias = nn.Parameter(torch.tensor([-3.0, 0, 0, 0, 0]))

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
