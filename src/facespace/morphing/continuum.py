"""A numbered run of morphs through two or more faces."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from facespace.errors import InputError
from facespace.geometry.align import move
from facespace.geometry.resample import size_of
from facespace.geometry.schemes import Scheme
from facespace.morphing.luminance import luminance, set_luminance
from facespace.morphing.masks import face_mask, lay_over
from facespace.morphing.morph import Morph
from facespace.morphing.placing import Portrait, Size, fitting, place
from facespace.parallel import in_parallel

MAX_FRAMES = 100_000


@dataclass(frozen=True)
class Step:
    """One frame: between the faces `pair` and `pair + 1`, by these amounts."""

    pair: int
    shape: float
    colour: float


def steps(
    faces: int, frames: int, shape: tuple[float, float] = (0, 1), colour: tuple[float, float] | None = None
) -> list[Step]:
    """`frames` steps for each pair of neighbours. A frame that ends one pair and starts the next comes once."""
    if faces < 2 or not 1 <= frames <= MAX_FRAMES // (faces - 1):
        raise InputError(f"a morph needs at least 2 photos, and from 1 to {MAX_FRAMES:,} frames in all")
    along = np.linspace(0, 1, frames) if frames > 1 else np.array([0.5])
    shapes = np.interp(along, (0, 1), shape)
    colours = shapes.clip(0, 1) if colour is None else np.interp(along, (0, 1), colour)
    joined = (shapes[0], colours[0], shapes[-1], colours[-1]) == (0, 0, 1, 1)
    amounts = list(zip(shapes.tolist(), colours.tolist(), strict=True))
    return [Step(pair, *both) for pair in range(faces - 1) for both in amounts[bool(pair and joined) :]]


@dataclass(frozen=True)
class Look:
    """How a continuum is rendered."""

    align: str = "procrustes"
    smooth: bool = False
    face_only: bool = False
    mask: str | None = None
    match_luminance: bool = False


def render(
    faces: Sequence[tuple[np.ndarray, np.ndarray]],
    plan: Sequence[Step],
    look: Look,
    size: Size | None = None,
    scheme: Scheme | None = None,
) -> Iterator[np.ndarray]:
    """The frames of `plan` for (image, points) pairs, on the first image's canvas or on one of `size`."""
    own = size_of(faces[0][0])
    size = size or own
    onto = move(fitting(own, size), faces[0][1])
    placed = [place(image, points, onto, size, look.align, scheme) for image, points in faces]
    if look.face_only:  # every face goes into the first one's head, so that the pairs join without a jump
        swaps = [Morph(*placed[0], *face, align="none", smooth=look.smooth, face_only=True) for face in placed]
        placed = [Portrait(swap.frame(1), swap.shape(1)) for swap in swaps]
    morphs = [Morph(*a, *b, align="none", smooth=look.smooth) for a, b in pairwise(placed)]

    def mask_of(points: np.ndarray) -> np.ndarray | None:
        return face_mask(points, size, look.mask) if look.mask else None

    target = (
        np.mean([luminance(image, mask_of(points)) for image, points in placed], 0) if look.match_luminance else None
    )

    def frame(step: Step) -> np.ndarray:
        image, mask = morphs[step.pair].frame(step.shape, step.colour), mask_of(morphs[step.pair].shape(step.shape))
        image = image if target is None else set_luminance(image, target, mask)
        return image if mask is None else lay_over(image, (128, 128, 128), mask)

    return in_parallel(frame, plan)
