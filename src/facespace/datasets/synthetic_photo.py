"""Painting a made-up face."""

from dataclasses import dataclass

import cv2
import numpy as np

from facespace.datasets.synthetic_shape import Head
from facespace.geometry.align import move

SKIN = np.array([(92, 58, 42), (150, 100, 70), (206, 156, 116), (244, 204, 180)])
HAIR = np.array([(24, 20, 20), (58, 38, 26), (110, 66, 34), (196, 158, 92), (150, 150, 154)])
IRIS = np.array([(52, 32, 20), (96, 62, 30), (70, 110, 76), (72, 112, 152)])
_LOOP, _BITS = np.linspace(0, 1, 49), 4


@dataclass(frozen=True, eq=False)
class Person:
    """What stays the same from one picture of someone to the next."""

    build: dict[str, float]
    skin: np.ndarray
    hair: np.ndarray
    iris: np.ndarray
    shirt: np.ndarray
    hair_length: float
    parting: float

    @classmethod
    def random(cls, random: np.random.Generator) -> "Person":
        """Someone new."""
        tone = random.uniform(0, len(SKIN) - 1)
        skin = np.array([np.interp(tone, range(len(SKIN)), channel) for channel in SKIN.T])
        hair, iris = HAIR[random.integers(2 + int(tone * 1.3))], IRIS[random.integers(2 + int(tone))]
        length = random.choice([0.5, 0.55, 0.8, 1.0])
        return cls(
            Head.random_build(random), skin, hair, iris, random.uniform(30, 190, 3), length, random.normal(0, 0.1)
        )


class _Brush:
    """Draws outlines given in face units."""

    def __init__(self, image: np.ndarray, view: np.ndarray) -> None:
        self.image, self.view, self.unit = image, view, float(np.hypot(*view[0, :2]))

    def _fixed(self, outline: np.ndarray) -> list[np.ndarray]:
        return [np.rint(move(self.view, outline) * 2**_BITS).astype(np.int32)]

    def fill(self, outline: np.ndarray, colour: np.ndarray) -> None:
        cv2.fillPoly(self.image, self._fixed(outline), colour.tolist(), cv2.LINE_AA, _BITS)

    def line(self, outline: np.ndarray, colour: np.ndarray, width: float) -> None:
        thickness = max(1, round(width * self.unit))
        cv2.polylines(self.image, self._fixed(outline), False, colour.tolist(), thickness, cv2.LINE_AA, _BITS)

    def layer(self) -> "_Brush":
        return _Brush(self.image.copy(), self.view)

    def show(self, layer: "_Brush", inside: np.ndarray) -> None:
        """Copy the part of `layer` that lies within an outline."""
        mask = _Brush(np.zeros(self.image.shape[:2], np.uint8), self.view)
        mask.fill(inside, np.array([255]))
        cv2.copyTo(layer.image, cv2.inRange(mask.image, 128, 255), self.image)


def _oval(centre: np.ndarray | tuple[float, float], width: float, height: float) -> np.ndarray:
    return centre + np.column_stack([width * np.cos(2 * np.pi * _LOOP), height * np.sin(2 * np.pi * _LOOP)])


def paint(background: np.ndarray, person: Person, head: Head, view: np.ndarray, light: float) -> np.ndarray:
    """The person on `background`, placed by the transform `view` and lit from the left (-1) to the right (1)."""
    brush, skin, width = _Brush(background.copy(), view), person.skin, head.build["width"]
    half = width * np.cos(head.turn)
    brush.fill(_oval((0, person.hair_length - 0.75), half + 0.1, person.hair_length), person.hair * 0.8)
    brush.fill(_oval((0, 1.75), 1.05, 0.85), person.shirt)
    brush.fill(_oval((0, 0.68), 0.28, 0.42), skin * 0.74)
    for side in (-1, 1):
        brush.fill(_oval((side * half - 0.05 * head.turn, 0.1), 0.06, 0.125), skin * 0.84)
    outline = np.vstack([head.curve("jaw", _LOOP), _oval((0, 0), half, -0.62)[:25]])
    brush.show(_complexion(brush.layer(), person, head, outline), outline)
    x = np.linspace(-1, 1, 25)
    fringe = -0.47 + 0.42 * np.abs(x) ** 4 + 0.07 * np.abs(x - 3 * person.parting - head.turn)
    brush.fill(np.vstack([np.column_stack([half * x, fringe]), _oval((0, 0), half + 0.06, -0.74)[1:24]]), person.hair)
    _features(brush, person, head)
    across = (np.arange(background.shape[1], dtype=np.float32) - view[0, 2]) / brush.unit
    return (brush.image * (0.94 + 0.3 * light * np.tanh(2 * across))[:, None]).clip(0, 255).astype(np.uint8)


def _complexion(layer: _Brush, person: Person, head: Head, outline: np.ndarray) -> _Brush:
    """Soft shading: painted in hard strokes, then blurred."""
    skin, nose = person.skin, head.curve("nose", _LOOP)
    layer.image[:] = cv2.merge([np.full(layer.image.shape[:2], level, np.uint8) for level in skin.astype(int)])
    layer.line(outline, skin * 0.8, 0.09)
    for side, eye in ((-1, "left_eye"), (1, "right_eye")):
        centre = head.curve(eye, _LOOP).mean(0)
        layer.fill(_oval(centre - (0, 0.02), 0.125, 0.065), skin * 0.82)
        layer.fill(_oval(centre + (0.05 * side, 0.24 - 0.04 * head.smile), 0.09, 0.06), skin * (1.03, 0.93, 0.92))
    layer.line(nose, skin * 0.78, 0.035)
    layer.line(head.curve("bridge", _LOOP), np.minimum(skin * 1.1, 255), 0.05)
    layer.image[:] = cv2.stackBlur(layer.image, (2 * round(0.045 * layer.unit) + 1,) * 2)
    return layer


def _features(brush: _Brush, person: Person, head: Head) -> None:
    skin, white, dark = person.skin, np.array([238, 234, 228]), np.array([28, 20, 20])
    eyes, mouth = brush.layer(), brush.layer()
    for side in ("left", "right"):
        lids = head.curve(f"{side}_eye", _LOOP)
        eyes.fill(lids, white)
        for radius, colour, offset in ((0.039, person.iris, 0), (0.018, dark, 0), (0.004, white, -0.012)):
            eyes.fill(_oval(lids[:-1].mean(0) + offset, radius, radius), colour)
        brush.show(eyes, lids)
        brush.line(lids[24:], skin * 0.62, 0.005)
        brush.line(lids[:25], dark, 0.011)
        brush.fill(head.curve(f"{side}_brow", _LOOP), person.hair * 0.7)
    brush.line(head.curve("nose", np.linspace(0.27, 0.73, 25)), skin * 0.68, 0.007)
    for nostril in head.curve("nose", np.array([0.42, 0.58])):
        brush.fill(_oval(nostril - (0, 0.008), 0.019, 0.009), skin * 0.4)
    opening = head.curve("opening", _LOOP)
    brush.fill(head.curve("lips", _LOOP), skin * (0.88, 0.58, 0.62))
    mouth.fill(opening, np.array([70, 24, 28]))
    if head.smile > 0.25:
        mouth.line(opening[4:21] + (0, 0.018), white, 0.036)
    brush.show(mouth, opening)
    brush.line(opening, skin * (0.5, 0.28, 0.3), 0.005)
