"""Drawing what people have in front of their faces: a hand, something held to the mouth, and hair."""

from typing import Any

import cv2
import numpy as np

from facespace.training.masks import OnFace

# Sizes are shares of the face's, and like the shares of the kinds they are judged from photos.
HAND_SHARE, HELD_SHARE = 0.5, 0.25  # the rest is hair
FINGER_WIDTH, FINGER_LENGTH = (0.08, 0.13), (0.3, 0.5)
HELD_WIDTH, HELD_LENGTH = (0.04, 0.35), 1.2
LOCK_LENGTH, STRANDS = (0.6, 1.3), (30, 120)
BLUR = (0.3, 1.6)  # pixels; a sharp, flat thing would be too easy to tell from a face
CHEEKS = ([2, 14], [31, 35])  # skin shows halfway between these points of the jaw and of the nose
MOUTH, BROWS, BELOW_BROWS = slice(48, 68), slice(17, 27), np.r_[0:17, 27:68]


def _toward(angle: float) -> np.ndarray:
    """A unit step, straight down at 0."""
    return np.array([np.sin(angle), np.cos(angle)])


def _rod(image: np.ndarray, start: np.ndarray, end: np.ndarray, width: float, colour: np.ndarray) -> None:
    """A line with round ends, darker at its edges, so that it looks solid."""
    ends = start.round().astype(int).tolist(), end.round().astype(int).tolist()
    for share, shade in ((1, 0.7), (0.85, 0.87), (0.6, 1), (0.3, 1.06)):
        cv2.line(image, *ends, (shade * colour).tolist(), max(1, round(share * width)), cv2.LINE_AA)


def _colour_at(image: np.ndarray, places: np.ndarray) -> np.ndarray:
    columns, rows = places.clip(0, np.subtract(image.shape[1::-1], 1)).astype(int).T
    return image[rows, columns].mean(0)


def _hand(image: np.ndarray, face: np.ndarray, side: float, random: np.random.Generator) -> None:
    skin = _colour_at(image, (face[CHEEKS[0]] + face[CHEEKS[1]]) / 2) * random.uniform(0.8, 1.15)
    tip = face[random.choice(BELOW_BROWS)] + random.normal(0, 0.05 * side, 2)
    angle, fingers = random.normal(0, 0.9), random.integers(1, 5)
    along, across = _toward(angle), _toward(angle + np.pi / 2)
    width, length = side * random.uniform(*FINGER_WIDTH), side * random.uniform(*FINGER_LENGTH)
    knuckles = tip + length * along
    _rod(image, knuckles + 1.5 * width * along, knuckles + side * along, 4 * width, skin)
    spread = random.uniform(0.9, 1.7)
    for place in (np.arange(fingers) - (fingers - 1) / 2) * width:
        end = tip + spread * place * across + random.uniform(0, 0.3) * length * along
        _rod(image, knuckles + place * across + width * along, end, width, skin * random.uniform(0.94, 1.06))


def _held(image: np.ndarray, face: np.ndarray, side: float, random: np.random.Generator) -> None:
    """A cigarette, a microphone or a cup, by its width."""
    start = face[MOUTH].mean(0) + random.normal(0, 0.08 * side, 2)
    colour = random.uniform(0, 255) * random.uniform(0.6, 1, 3)
    end = start + HELD_LENGTH * side * _toward(random.normal(0, 0.8))
    _rod(image, start, end, side * random.uniform(*HELD_WIDTH), colour)


def _hair(image: np.ndarray, face: np.ndarray, side: float, random: np.random.Generator) -> None:
    root = random.choice(face[BROWS]) - (0, 0.45 * side)
    colour, angle, curl = _colour_at(image, root[None]), random.normal(0, 0.5), random.normal(0, 0.08)
    length, width = side * random.uniform(*LOCK_LENGTH), side * random.uniform(0.03, 0.14)
    for _ in range(random.integers(*STRANDS)):
        steps = _toward(angle + random.normal(0, 0.08) + curl * np.arange(8)).T * length * random.uniform(0.7, 1) / 7  # type: ignore[arg-type]
        strand = root + random.normal(0, width, 2) + steps.cumsum(0)
        shade = colour * random.uniform(0.6, 1.25)
        cv2.polylines(image, [strand.round().astype(np.int32)], False, shade.tolist(), 1, cv2.LINE_AA)


def obstructed(image: np.ndarray, face: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """`image` with one thing in front of the roughly upright `face` `(68, 2)`."""
    kind, covered = random.random(), image.copy()
    draw = _hand if kind < HAND_SHARE else _held if kind < HAND_SHARE + HELD_SHARE else _hair
    draw(covered, face, np.ptp(face, axis=0).max(), random)
    focus = random.uniform(*BLUR)
    cover = cv2.GaussianBlur((cv2.absdiff(covered, image).max(2) > 0).astype(np.float32), (0, 0), focus)
    return cv2.blendLinear(np.ascontiguousarray(image), cv2.GaussianBlur(covered, (0, 0), focus), 1 - cover, cover)


class Obstacles(OnFace):
    """A hand, a held thing or a lock of hair before a share `p` of the faces. The points behind it stay labelled."""

    def apply(self, img: np.ndarray, face: np.ndarray, **_: Any) -> np.ndarray:
        return obstructed(img, face, self.random_generator)
