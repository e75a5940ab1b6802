"""The one finishing step of every stimulus: frame it, mask it, and set its levels."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from facespace.errors import InputError, check_choice
from facespace.formats.images import as_image, check_size, to_uint8
from facespace.geometry.align import as_points, similarity
from facespace.geometry.recognise import scheme_of
from facespace.geometry.resample import GREY, size_of
from facespace.geometry.schemes import Scheme
from facespace.morphing.levelling import Levels, Targets, Zones, levelled, levels_of
from facespace.morphing.luminance import luma
from facespace.morphing.masks import FEATHER, MASKS, face_mask, lay_over, polygon_mask, skin_continued, skin_outline
from facespace.morphing.outline import Oval, oval_for_eyes, oval_within
from facespace.morphing.placing import Portrait, Size, fitting, moved, standard_eyes

STANDARD = "standard"
TRANSPARENT = "transparent"
WITH_ALPHA = (".png", ".webp", ".tif", ".tiff")
MAX_CONTRAST = 127.5  # of a picture that is half black and half white
MOST_SHARPENING = 2.5  # a morph's middle needs up to this; a smooth average would turn grainy with more
EYE_TOLERANCE = 0.05  # pixels: eyes that are this near their places are not worth another resampling


class Stimulus(NamedTuple):
    """A finished picture, RGB or RGBA, with its points, its measured levels, and the targets that it misses."""

    image: np.ndarray
    points: np.ndarray
    levels: Levels | None = None
    missed: str = ""


class _Prepared(NamedTuple):
    """A face that is framed and made grey, its mask, and where its levels are measured."""

    face: Portrait
    mask: np.ndarray | None
    zones: Zones


@dataclass(frozen=True)
class Finish:
    """Absolute settings for stimuli. What is left out stays as it is in each picture.

    `size` is the canvas (width, height). `eyes` is (x1, y1, x2, y2), where the centres of the left and right eye go,
    or "standard". `mask` is "oval" or "outline"; `oval` is (x, y, width, height), and otherwise goes with the eyes.
    `background` is (red, green, blue) or "transparent". The levels are measured where the mask hides nothing. Without
    a mask, `sharpness` is that of the face, and `outer_sharpness` that of all around it.
    """

    size: Size | None = None
    eyes: Sequence[float] | str | None = None
    mask: str | None = None
    oval: Sequence[float] | None = None
    background: Sequence[float] | str | None = None
    grey: bool = False
    luminance: float | None = None
    contrast: float | None = None
    sharpness: float | None = None
    outer_sharpness: float | None = None

    def __post_init__(self) -> None:
        if self.mask is None and (self.oval is not None or self.background is not None):
            object.__setattr__(self, "mask", "outline" if self.oval is None else "oval")
        if self.size is not None:
            check_size(self.size)
        if self.mask is not None:
            check_choice("mask", self.mask, MASKS)
        _check_eyes(self.eyes)
        _check_oval(self.oval, self.mask)
        _check_background(self.background)
        for name, most in zip(Levels._fields, (255, MAX_CONTRAST, 255, 255), strict=True):
            if (value := getattr(self, name)) is not None and not 0 <= value <= most:
                raise InputError(f"{name} must be from 0 to {most} grey levels, not {value:g}")

    @property
    def transparent(self) -> bool:
        """Whether its pictures are RGBA."""
        return isinstance(self.background, str)

    @property
    def only_frames(self) -> bool:
        """Whether it leaves the framed picture as it is."""
        return not self.grey and self.mask is None and set(self._targets) == {None}

    def check_format(self, path: Path) -> None:
        """Refuse a file that cannot hold these pictures."""
        if self.transparent and path.suffix.lower() not in WITH_ALPHA:
            raise InputError(f"{path}: a transparent background needs one of {', '.join(WITH_ALPHA)}")

    def apply(self, image: np.ndarray, points: np.ndarray, scheme: Scheme | None = None) -> Stimulus:
        """The finished picture of a face with these `points` `(N, 2)`."""
        scheme = scheme or scheme_of(as_points(points))
        (image, points), mask, zones = self._prepared(image, points, scheme)
        image, levels = levelled(image, self._targets, zones)
        if self.grey:  # equal channels can round apart in the last bit of a float
            image = cv2.merge([image[..., 1]] * 3)
        background = GREY if self.background is None else self.background
        if mask is not None and isinstance(background, str):
            image[mask == 0] = GREY  # what is hidden does not travel with the file
            image = np.dstack([image, to_uint8(255 * mask)])
        elif mask is not None:
            image = lay_over(image, tuple(map(float, background)), mask)
        missed = self._targets.missed(levels) + self._missed_oval(points, size_of(image), scheme)
        return Stimulus(image, points, levels, "; ".join(missed))

    def measure(self, image: np.ndarray, points: np.ndarray, scheme: Scheme | None = None) -> Levels:
        """A face's levels once it is framed and masked, before any is set."""
        face, _, zones = self._prepared(image, points, scheme or scheme_of(as_points(points)))
        return levels_of(face.image, zones)

    def aligned(self, align: str | None) -> "Finish":
        """These settings, with the standard places for the eyes if `align` is "eyes" and they give none."""
        return replace(self, eyes=STANDARD) if align == "eyes" and self.eyes is None else self

    def matching(self, measured: Iterable[Levels]) -> "Finish":
        """These settings, with the mean luminance and contrast of `measured` where they have none."""
        mean = Levels(*np.mean(list(measured), 0).round(2).tolist())
        return replace(
            self,
            luminance=mean.luminance if self.luminance is None else self.luminance,
            contrast=mean.contrast if self.contrast is None else self.contrast,
        )

    def evening(self, measured: Iterable[Levels]) -> "Finish":
        """These settings with one sharpness, if they have none: the first of `measured`, or as near as all can come."""
        if self.sharpness is not None:
            return self
        each = np.array([np.multiply(levels[2:], self._targets.gain(levels.contrast)) for levels in measured])
        inner, outer = np.minimum(each[0], MOST_SHARPENING * each.min(0)).clip(0, 255).round(3).tolist()
        return replace(self, sharpness=inner, outer_sharpness=None if self.mask else outer)

    def with_one_oval(self, shapes: Iterable[np.ndarray], scheme: Scheme | None = None) -> "Finish":
        """These settings, with an oval that fits all the aligned `shapes`, if they need an oval and fix none."""
        if self.mask != "oval" or self.oval is not None or self.eyes is not None:
            return self
        oval = oval_within([skin_outline(shape, scheme) for shape in shapes])
        return replace(self, oval=Oval(*np.round(oval, 2).tolist()))

    def eye_places(self, own: Size) -> np.ndarray | None:
        """Where the eyes `(2, 2)` of a photo of size `own` go, if they are fixed."""
        if self.eyes is None:
            return None
        width, height = size = self.size or own
        eyes = standard_eyes(size) if isinstance(self.eyes, str) else np.reshape(self.eyes, (2, 2)).astype(float)
        if eyes.min() < 0 or (eyes >= size).any():
            raise InputError(f"the eyes at {_listed(eyes.ravel())} lie outside the canvas of {width}x{height} pixels")
        return eyes

    def placement(self, points: np.ndarray, own: Size, scheme: Scheme | None = None) -> np.ndarray:
        """The transform from a photo of size `own` to the canvas: by its eyes if they are fixed, or else to fill it."""
        wanted, size = self.eye_places(own), self.size or own
        if wanted is None:
            return fitting(own, size)
        eyes = (scheme or scheme_of(points)).eyes(points)
        already_there = size == own and np.abs(eyes - wanted).max() < EYE_TOLERANCE
        return np.eye(2, 3) if already_there else similarity(eyes, wanted)

    def frame(self, image: np.ndarray, points: np.ndarray, scheme: Scheme | None = None) -> Portrait:
        """The face after its `placement`."""
        image, points = as_image(image), as_points(points)
        own = size_of(image)
        return moved(image, points, self.placement(points, own, scheme), self.size or own)

    def record(self, size: Size) -> dict[str, object]:
        """Every setting for a picture of `size`, written as the command's options take it."""
        eyes, oval = self.eye_places(size), self._fixed_oval(size)
        background = GREY if self.mask and self.background is None else self.background
        return {field.name: getattr(self, field.name) for field in fields(self)} | {
            "size": f"{size[0]}x{size[1]}",
            "eyes": None if eyes is None else _listed(eyes.ravel()),
            "oval": None if oval is None else _listed(oval),
            "background": background if background is None or isinstance(background, str) else _listed(background),
        }

    def _fixed_oval(self, size: Size) -> Oval | None:
        if self.oval is not None:
            return Oval(*self.oval)
        eyes = self.eye_places(size)
        return oval_for_eyes(eyes) if self.mask == "oval" and eyes is not None else None

    @property
    def _targets(self) -> Targets:
        return Targets(self.luminance, self.contrast, self.sharpness, None if self.mask else self.outer_sharpness)

    def _prepared(self, image: np.ndarray, points: np.ndarray, scheme: Scheme) -> _Prepared:
        image, points = self.frame(image, points, scheme)
        if self.grey:
            image = cv2.cvtColor(to_uint8(luma(image)), cv2.COLOR_GRAY2RGB)
        size = size_of(image)
        if self.oval is None and self._oval_passes_jaw(points, size, scheme):
            image = skin_continued(image, points, scheme)
        if oval := self._fixed_oval(size):
            mask = polygon_mask(oval.curve(), size, FEATHER * oval.width)
        else:
            mask = face_mask(points, size, self.mask or "outline", scheme=scheme)
        face = mask == 1
        if self.mask is None:
            everything = np.ones_like(face)
            return _Prepared(Portrait(image, points), None, Zones(everything, face if face.any() else everything))
        if not face.any():
            raise InputError(f"the mask leaves nothing of the face on the canvas of {size[0]}x{size[1]} pixels")
        return _Prepared(Portrait(image, points), mask, Zones(face, face))

    def _oval_passes_jaw(self, points: np.ndarray, size: Size, scheme: Scheme) -> bool:
        """A fixed oval may be too large for a narrow or turned face."""
        oval, jaw = self._fixed_oval(size), scheme.parts.get("jaw")
        return bool(oval and jaw and oval.reach(points[jaw]).min() < 1)

    def _missed_oval(self, points: np.ndarray, size: Size, scheme: Scheme) -> list[str]:
        if not self._oval_passes_jaw(points, size, scheme):
            return []
        outcome = "skin colour is continued there" if self.oval is None else "background may show"
        return [f"the oval reaches past the jaw, so {outcome}; give a smaller oval, or mask by the outline"]


def _listed(numbers: Iterable[float]) -> str:
    return ",".join(f"{number:g}" for number in numbers)


def _check_eyes(eyes: Sequence[float] | str | None) -> None:
    if isinstance(eyes, str):
        check_choice("place for the eyes", eyes, [STANDARD])
    elif eyes is not None:
        places = np.ravel(eyes)
        if len(places) != 4 or not np.isfinite(places).all() or places[0] >= places[2]:
            raise InputError(f"the eyes need X1,Y1,X2,Y2, with the picture's left eye first, not {_listed(places)}")


def _check_oval(oval: Sequence[float] | None, mask: str | None) -> None:
    if oval is None:
        return
    if mask != "oval":
        raise InputError("an oval is given, but the mask is the outline; leave one of them out")
    if len(oval) not in (4, 5) or not np.isfinite(oval).all() or min(oval[2:4]) <= 0:
        raise InputError(f"the oval needs its centre, width and height as X,Y,W,H, not {_listed(oval)}")


def _check_background(background: Sequence[float] | str | None) -> None:
    if isinstance(background, str):
        check_choice("background", background, [TRANSPARENT])
    elif background is not None and (len(background) != 3 or any(level not in range(256) for level in background)):
        raise InputError(f"the background needs three whole levels from 0 to 255, not {_listed(background)}")
