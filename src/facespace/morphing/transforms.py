"""Changing one face where it stands in its own photo."""

import cv2
import numpy as np

from facespace.formats.images import as_image
from facespace.geometry.align import align, as_points
from facespace.geometry.recognise import scheme_of
from facespace.geometry.resample import size_of
from facespace.geometry.schemes import Scheme
from facespace.geometry.warp import Warp
from facespace.morphing import mouths
from facespace.morphing.luminance import luma
from facespace.morphing.masks import polygon_mask
from facespace.morphing.morph import Morph
from facespace.morphing.outline import outline_of, width_of
from facespace.morphing.passage import Passage, check_amounts
from facespace.morphing.placing import Portrait, place

FADE = 0.07  # a change of colour fades out over this share of the face's width, each side of its outline
WHITE, SKIN = 95, 75  # the percentiles of a part's levels that stand for its white, and for lit skin
AVERAGING_DULLS = 1.3  # in one light, the whites of a face's eyes may be this much brighter than an average's
LIGHT_RANGE = (0.6, 1.6)  # how far teeth are dimmed or brightened to suit a photo


def reshape(
    image: np.ndarray, points: np.ndarray, shape: np.ndarray, smooth: bool = False, scheme: Scheme | None = None
) -> Portrait:
    """The face given another `shape`, such as the mean's, at its own place and size."""
    return caricature(image, points, shape, -1, smooth, scheme)


def caricature(
    image: np.ndarray,
    points: np.ndarray,
    norm: np.ndarray,
    amount: float,
    smooth: bool = False,
    scheme: Scheme | None = None,
) -> Portrait:
    """The face moved away from the shape `norm` by `amount` times its distance: -1 is the norm, -2 the anti-face."""
    image, points = as_image(image), as_points(points)
    check_amounts(amount)
    passage = Passage(points, align(as_points(norm, points), points), size_of(image), smooth, scheme)
    return _carried(image, passage, -amount)


def symmetrise(
    image: np.ndarray,
    points: np.ndarray,
    smooth: bool = False,
    scheme: Scheme | None = None,
    *,
    shape: float = 1.0,
    colour: float | None = None,
) -> Portrait:
    """The face made symmetric: 0 leaves it, 1 is halfway to its mirror image, and -1 doubles its asymmetry.

    Unless it is given, `colour` follows `shape` from 0 to 1 and stops there.
    """
    image, points = as_image(image), as_points(points)
    colour = min(max(shape, 0), 1) if colour is None else colour
    mirrored = (scheme or scheme_of(points)).flip(points, image.shape[1])
    morph = Morph(image, points, image[:, ::-1], mirrored, smooth=smooth, scheme=scheme)
    return morph.portrait(shape / 2, colour / 2)


def add_change(image: np.ndarray, change: np.ndarray, points: np.ndarray, scheme: Scheme | None = None) -> np.ndarray:
    """`image` plus the float32 `change`, which fades out at the edge of the face."""
    outline = outline_of(points, scheme)
    mask = polygon_mask(outline, size_of(image), FADE * width_of(outline))
    return cv2.add(image, change * mask[..., None], dtype=cv2.CV_8U)


class Transform:
    """The difference between two averages, such as neutral and smiling, ready to add to any face."""

    def __init__(self, source: Portrait, target: Portrait, smooth: bool = False, scheme: Scheme | None = None) -> None:
        as_points(target.points, source.points)
        self.source, self.target, self.smooth = source, target, smooth
        self.scheme = scheme or scheme_of(source.points)

    def apply(self, image: np.ndarray, points: np.ndarray, shape: float = 1.0, colour: float | None = None) -> Portrait:
        """The face moved by `shape` and `colour` times the difference. Colour follows shape unless it is given."""
        image, points = as_image(image), as_points(points, self.source.points)
        colour = shape if colour is None else colour
        check_amounts(shape, colour)
        passage, shows_teeth = self._passage(points, size_of(image))
        result, moved = _carried(image, passage, shape)
        own, now = mouths.gape(points, self.scheme), mouths.gape(moved, self.scheme)
        revealed = mouths.revealed(own, now)
        if not (colour or revealed):
            return Portrait(result, moved)

        warp = Warp(passage.warp.reference, size_of(image), self.smooth)
        placed = [place(mean.image, mean.points, moved, warp.size, "procrustes") for mean in (self.source, self.target)]
        means = [warp.apply(*mean, moved) for mean in placed]
        change = cv2.addWeighted(means[1], colour, means[0], -colour, 0, dtype=cv2.CV_32F)
        changed = add_change(result, change, moved, self.scheme)
        if now and (opening := mouths.opening(moved, self.scheme, warp.size)):
            teeth = means[shows_teeth]
            lit = cv2.convertScaleAbs(teeth[opening.box], alpha=_light(result, teeth, moved, self.scheme))
            opening.fill(changed, result[opening.box], mouths.openness(own))  # teeth take no change of skin colour
            opening.fill(changed, lit, revealed)
        return Portrait(changed, moved)

    def _passage(self, points: np.ndarray, size: tuple[int, int]) -> tuple[Passage, int]:
        """The way from a face to itself with the whole difference, and which average has the wider mouth."""
        start = align(self.source.points, points)
        stop = align(self.target.points, start)
        wider = mouths.wider(start, stop, self.scheme)
        end = mouths.ajar(points + stop - start, (start, stop)[wider], self.scheme)
        return Passage(points, end, size, self.smooth, self.scheme), wider


def _carried(image: np.ndarray, passage: Passage, amount: float) -> Portrait:
    """The image of the passage's first face, at `amount` along it."""
    mesh = passage.mesh(amount)
    return Portrait(passage.warp.apply(image, passage.ends[0], mesh), passage.points(amount, mesh))


def _light(face: np.ndarray, average: np.ndarray, points: np.ndarray, scheme: Scheme) -> float:
    """The gain that puts the teeth of `average` in the light of `face`, which has the same shape.

    Dark skin does not mean dim light, so the eyes are the guide. The teeth are never left darker than the skin.
    """

    def level(image: np.ndarray, part: str, percentile: float) -> float:
        inside = np.zeros(image.shape[:2], np.uint8)
        if part in scheme.parts:
            cv2.fillConvexPoly(inside, cv2.convexHull(np.rint(points[scheme.parts[part]]).astype(np.int32)), 1)
        return max(float(np.percentile(luma(image[inside > 0][None]), percentile)), 1) if inside.any() else 1

    eyes = sum(level(face, eye, WHITE) / level(average, eye, WHITE) for eye in ("left_eye", "right_eye")) / 2
    as_skin = level(face, "nose", SKIN) / level(average, "inner_lips", WHITE)
    return float(np.clip(max(min(eyes, 1), eyes / AVERAGING_DULLS, as_skin), *LIGHT_RANGE))
