"""What the face finder is trained on: mosaics of photos at many scales."""

import math
from collections.abc import Sequence
from itertools import pairwise, product
from typing import Any

import albumentations as A
import cv2
import numpy as np

from facespace.errors import InputError
from facespace.geometry.align import move
from facespace.geometry.recognise import mean_shapes
from facespace.geometry.regions import centred_in, laid_in, region_to_crop
from facespace.geometry.resample import GREY, network_input, size_of
from facespace.landmarks.proposer import OUTPUTS, STRIDE, encode
from facespace.training.augment import drawing_from, picture_transforms
from facespace.training.building import chosen
from facespace.training.masks import masked
from facespace.training.samples import Item, Samples
from facespace.training.sets import Sets
from facespace.workspace.checks import check_keys

Size = tuple[int, int]

# The shares and ranges below are judgements. None was ablated.
TILES_ACROSS = {1: 0.25, 2: 0.4, 3: 0.35}  # how often a mosaic has so many tiles each way
UNEVEN = 0.2  # how far a cut between tiles strays, in tiles
SIDES = (11, 200)  # faces outside this range belong to another scale of the photo
MOST_ENLARGED = 2.5  # a face that is enlarged more is only a blur
MASKED_SHARE = 0.06
CUT_SHARE = 0.2  # of the faces have the photo end close by
FILLED_SHARE = 0.75  # of the tiles have background beyond the photo's edge, or its grey would give small faces away
FACE_REACH = 0.55  # from a face's centre to where background begins, in its sides
THINNEST_STRIP = 20  # pixels
PEAK_WIDTH, LEAST_PEAK_WIDTH = 0.11, 4  # the deviation of a face's peak of heat: in its sides, and in pixels
LEAST_HEAT = 0.05  # a colder cell belongs to no face


class Mosaics(Samples):
    """One, four or nine tiles, each a face of any size, a face that fills its frame, or background.

    A share `any_angle` of the faces are any way up, and the rest near upright, as most are in photos.
    """

    def __init__(
        self,
        sets: Sets,
        seed: int,
        augment: dict[str, Any],
        size: Sequence[int],
        background: float,
        any_angle: float = 0,
    ) -> None:
        super().__init__(sets, seed)
        if size[0] != size[1]:
            raise InputError(f"samples.size must be square for mosaics, not {list(size)}")
        entries = chosen(augment)
        geometry = entries.pop("geometry", {"rotate": 0})
        check_keys("augment.geometry", geometry, ["rotate"], required=True)  # a mosaic sets its own scale and shift
        self.side, self.background, self.rotate = size[0], background, math.radians(geometry["rotate"])
        self.any_angle = any_angle
        self.appearance = A.Compose(picture_transforms(entries))
        self.cells = np.indices((self.side // STRIDE,) * 2)[::-1].reshape(2, -1).T
        self.peers = {split: sets.rows(split) for split in set(sets.splits)}

    def item(self, row: int, random: np.random.Generator | None) -> Item:
        draw = random or np.random.default_rng(row)
        across = draw.choice(list(TILES_ACROSS), p=list(TILES_ACROSS.values()))
        columns, rows = self._spans(across, draw), self._spans(across, draw)
        image, regions = np.empty((self.side, self.side, 3), np.uint8), []
        for (left, right), (top, bottom) in product(columns, rows):
            image[top:bottom, left:right], found = self._tile(row, (right - left, bottom - top), draw)
            regions += list(found + (left, top, 0, 0))
            row = self._another(row, draw)
        if random is not None:
            image = drawing_from(random, self.appearance)(image=image)["image"]
        return {"image": image} | targets(regions, self.cells)

    def _spans(self, across: int, draw: np.random.Generator) -> list[tuple[int, int]]:
        """Where each tile starts and ends, along one side."""
        cuts = np.arange(across + 1) + np.r_[0, draw.uniform(-UNEVEN, UNEVEN, across - 1), 0]
        return list(pairwise((self.side * cuts / across).astype(int).tolist()))

    def _another(self, row: int, draw: np.random.Generator) -> int:
        """A photo of the same split."""
        return draw.choice(self.peers[self.sets.splits[row]])

    def _photo(self, row: int, draw: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
        """A photo and its faces' regions `(M, 4)`. Any face may come first, as often as its area says."""
        regions = self.sets.labels[row][np.isfinite(self.sets.labels[row, :, 0])]
        areas = np.square(regions[:, 2])
        return self.sets.image(row), np.roll(regions, -draw.choice(len(regions), p=areas / areas.sum()), 0)

    def _tile(self, row: int, size: Size, draw: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
        """A tile and the regions of the faces in it."""
        image, regions = self._photo(row, draw)
        if draw.random() < self.background / 2:
            return self._backdrop(row, size, draw), regions[:0]
        if draw.random() < self.background / 2:
            window = _window_beside(regions[0], image, draw)
        else:
            window = self._window_around(regions[0], min(size) / MOST_ENLARGED, draw)
            if draw.random() < MASKED_SHARE:
                image = masked(image, laid_in(regions[0], mean_shapes()["ibug68"]), draw)
            if draw.random() < CUT_SHARE:
                image, corner = _cut_close(image, regions[0], draw)
                window, regions = window - (*corner, 0, 0), centred_in(regions - (*corner, 0, 0), size_of(image))
        view = region_to_crop(window, size)
        tile = network_input(image, view, size)
        if draw.random() < FILLED_SHARE:
            tile = cv2.copyTo(self._backdrop(row, size, draw), cv2.inRange(tile, GREY, GREY), tile)
        sides, angles = regions[:, 2] * min(size) / window[2], regions[:, 3] - window[3]
        found = np.column_stack([move(view, regions[:, :2]), sides, angles])
        if draw.random() < 0.5:
            tile, found = tile[:, ::-1], found * (-1, 1, 1, -1) + (size[0] - 1, 0, 0, 0)
        return tile, _findable(found, size)

    def _window_around(self, face: np.ndarray, least: float, draw: np.random.Generator) -> np.ndarray:
        """A region of one to five times the face's size, and of `least` pixels, with the face anywhere in it."""
        span = max(face[2] * math.exp(draw.uniform(0, 1.6)), least)
        centre = face[:2] + draw.triangular(-0.48, 0, 0.48, 2) * span
        angle = draw.uniform(-np.pi, np.pi) if draw.random() < self.any_angle else draw.normal(0, self.rotate)
        return np.array([*centre, span, angle])

    def _backdrop(self, row: int, size: Size, draw: np.random.Generator) -> np.ndarray:
        """A face-free strip of some photo, repeated in mirror images, whose symmetry makes good false faces."""
        image, regions = self._photo(self._another(row, draw), draw)
        reach = FACE_REACH * regions[:, 2:3]
        left, top = (regions[:, :2] - reach).min(0).clip(0).astype(int)
        right, bottom = (regions[:, :2] + reach).max(0).astype(int)
        margins = (image[:top], image[bottom:], image[:, :left], image[:, right:])
        strips = [strip for strip in margins if min(strip.shape[:2]) > THINNEST_STRIP]
        strip = strips[draw.integers(len(strips))] if strips else draw.integers(0, 256, (16, 16, 3), np.uint8)
        centre = draw.uniform(0, strip.shape[1::-1])
        span = min(size) * math.exp(draw.uniform(-0.6, 0.9))
        view = region_to_crop(np.array([*centre, span, draw.normal(0, 1)]), size)
        return cv2.warpAffine(strip, view, size, borderMode=cv2.BORDER_REFLECT)

    def marks(self, item: Item) -> np.ndarray:
        return (self.cells[item["heat"] == 1] + 0.5) * STRIDE - 0.5

    def header(self) -> dict[str, Any]:
        return {"kind": "finder"}


def _window_beside(face: np.ndarray, image: np.ndarray, draw: np.random.Generator) -> np.ndarray:
    """A region of hair, an ear or a part of the face, any way up."""
    span = face[2] * math.exp(draw.uniform(-1.2, 0.4))
    direction = draw.uniform(-np.pi, np.pi)
    centre = face[:2] + face[2] * draw.uniform(0.8, 1.4) * np.array([math.cos(direction), math.sin(direction)])
    return np.array([*centre.clip(0, image.shape[1::-1]), span, draw.uniform(-np.pi, np.pi)])


def _cut_close(image: np.ndarray, face: np.ndarray, draw: np.random.Generator) -> tuple[np.ndarray, tuple[int, int]]:
    """The photo cut off close to the face, or inside it, and where that piece starts."""
    nearest = 0.15 if draw.random() < 0.3 else 0.42  # in sides from the centre; the face ends at 0.5
    reach = face[2] * draw.uniform(nearest, 0.75, 4)
    last = np.subtract(size_of(image), 1)  # WIDER's boxes may lie past the edge
    left, top, right, bottom = (np.tile(face[:2], 2) + reach * (-1, -1, 1, 1)).clip(0, np.tile(last, 2)).astype(int)
    return image[top : bottom + 1, left : right + 1], (left, top)


def _findable(regions: np.ndarray, size: Size) -> np.ndarray:
    """The regions of a tile that the finder should report."""
    return centred_in(regions[(regions[:, 2] > SIDES[0]) & (regions[:, 2] < SIDES[1])], size)


def targets(regions: Sequence[np.ndarray], cells: np.ndarray) -> Item:
    """Each cell's `heat`, 1 nearest a face's centre; that face's `values`; and its `share` of their loss."""
    heat, values, share = np.zeros(len(cells)), np.zeros((len(cells), OUTPUTS - 1)), np.zeros(len(cells))
    for region in regions:
        squared_distance = np.square((cells + 0.5) * STRIDE - 0.5 - region[:2]).sum(1)
        width = max(PEAK_WIDTH * region[2], LEAST_PEAK_WIDTH)
        peak = np.exp((squared_distance.min() - squared_distance) / (2 * width**2))
        own = peak > np.maximum(heat, LEAST_HEAT)
        heat[own] = peak[own]
        values[own] = encode(region, cells[own])
        share[own] = peak[own] / peak.sum()
    return {"heat": np.float32(heat), "values": np.float32(values.T), "share": np.float32(share)}
