"""A numbered run of morphs through two or more faces."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise

import numpy as np

from facespace.errors import InputError, check_choice
from facespace.geometry.align import move
from facespace.geometry.resample import size_of
from facespace.geometry.schemes import Scheme
from facespace.morphing.finishing import Finish, Stimulus
from facespace.morphing.morph import Morph
from facespace.morphing.passage import check_amounts
from facespace.morphing.placing import ALIGNMENTS, Portrait, fitting, place
from facespace.parallel import in_parallel

PROBES = 5  # frames of each pair that are drawn beforehand, to choose the oval and the sharpness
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
    check_amounts(*shape, *(colour or ()))
    along = np.linspace(0, 1, frames) if frames > 1 else np.array([0.5])
    shapes = np.interp(along, (0, 1), shape)
    colours = shapes.clip(0, 1) if colour is None else np.interp(along, (0, 1), colour)
    joined = (shapes[0], colours[0], shapes[-1], colours[-1]) == (0, 0, 1, 1)
    amounts = list(zip(shapes.tolist(), colours.tolist(), strict=True))
    return [Step(pair, *both) for pair in range(faces - 1) for both in amounts[bool(pair and joined) :]]


@dataclass(frozen=True)
class Look:
    """How faces are brought together and warped, and in which ways the results are made alike."""

    align: str = "procrustes"
    smooth: bool = False
    face_only: bool = False
    match_luminance: bool = False
    match_sharpness: bool = True

    def __post_init__(self) -> None:
        check_choice("alignment", self.align, ALIGNMENTS)


class Continuum:
    """The frames of `plan` for (image, points) pairs, on the first image's canvas unless `finish` gives one.

    Its own `finish` has every setting that the frames share, including those that were chosen to suit them.
    """

    def __init__(
        self,
        faces: Sequence[tuple[np.ndarray, np.ndarray]],
        plan: Sequence[Step],
        look: Look,
        finish: Finish,
        scheme: Scheme | None = None,
    ) -> None:
        self.plan, self.scheme = plan, scheme
        finish = replace(finish.aligned(look.align), size=finish.size or size_of(faces[0][0]))
        placed = _placed(faces, look.align, finish, scheme)
        if look.face_only:  # every face goes into the first one's head, so that the pairs join without a jump
            swaps = [
                Morph(*placed[0], *face, align="none", smooth=look.smooth, face_only=True, scheme=scheme)
                for face in placed
            ]
            placed = [swap.portrait(1) for swap in swaps]
        self._morphs = [Morph(*a, *b, align="none", smooth=look.smooth, scheme=scheme) for a, b in pairwise(placed)]

        probes = _probes(plan)
        if look.align != "none":
            finish = finish.with_one_oval((self._morphs[step.pair].shape(step.shape) for step in probes), scheme)
        if look.match_luminance:
            finish = finish.matching(finish.measure(*face, scheme) for face in placed)
        if look.match_sharpness:
            finish = finish.evening(in_parallel(lambda step: finish.measure(*self._portrait(step), scheme), probes))
        self.finish = finish

    def __iter__(self) -> Iterator[Stimulus]:
        return in_parallel(self.frame, self.plan)

    def frame(self, step: Step) -> Stimulus:
        """One finished frame."""
        return self.finish.apply(*self._portrait(step), self.scheme)

    def film(self) -> Iterator[Stimulus]:
        """The frames for a video, where those that need no finishing are not measured either."""
        if not self.finish.only_frames:
            return iter(self)
        return in_parallel(lambda step: Stimulus(*self.finish.frame(*self._portrait(step), self.scheme)), self.plan)

    def _portrait(self, step: Step) -> Portrait:
        return self._morphs[step.pair].portrait(step.shape, step.colour)


def _placed(
    faces: Sequence[tuple[np.ndarray, np.ndarray]], align: str, finish: Finish, scheme: Scheme | None
) -> list[Portrait]:
    if finish.eyes is not None:
        return [finish.frame(*face, scheme) for face in faces]
    own = size_of(faces[0][0])
    size = finish.size or own
    onto = move(fitting(own, size), faces[0][1])
    return [place(*face, onto, size, align, scheme) for face in faces]


def _probes(plan: Sequence[Step]) -> list[Step]:
    """Evenly spread steps of each pair, starting with the plan's first."""
    chosen = []
    for _, group in groupby(plan, lambda step: step.pair):
        own = list(group)
        chosen += [own[index] for index in np.unique(np.linspace(0, len(own) - 1, PROBES).round().astype(int))]
    return chosen
