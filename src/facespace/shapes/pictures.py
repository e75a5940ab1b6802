"""What each component of a face space does to a face."""

import cv2
import numpy as np

from facespace.geometry.align import align, move, similarity
from facespace.geometry.resample import resample
from facespace.morphing.placing import Portrait, framed
from facespace.morphing.transforms import reshape
from facespace.shapes.space import FaceSpace

REACH = 3.0  # standard deviations to each side: most components are hard to see at less
PANEL = (360, 450)
TITLE_HEIGHT = 34
BLUE, RED, BLACK = (33, 102, 172), (214, 72, 47), (0, 0, 0)
HEAD_MARGIN, FACE_MARGIN = 1.2, 1.6  # a panel's width over the points' extent, with and without a hairline
_BITS = 4  # OpenCV draws at sub-pixel places given in fixed point


def component_picture(space: FaceSpace, number: int) -> np.ndarray:
    """Component `number`, from 1: the average face at -3, 0 and +3 SD, if there is one, then both ends' outlines."""
    scored = space.scheme.scored
    margin = HEAD_MARGIN if "hairline" in space.scheme.parts else FACE_MARGIN
    home = framed(space.mean[scored] * PANEL[0], PANEL, margin)  # it takes pixels
    mean = move(similarity(space.mean[scored], home), space.mean)
    ends = [space.sample(1, spread=0, fixed={number: amount})[0] for amount in (-REACH, REACH)]
    low, high = (align(space.shape(scores), mean) for scores in ends)
    outlines = np.full((PANEL[1], PANEL[0], 3), 255, np.uint8)
    _draw(outlines, low, space, BLUE)
    _draw(outlines, high, space, RED)
    panels = [_titled(outlines, f"PC {number}: {space.explained[number - 1]:.1%} of the variance", BLACK)]
    if space.face is not None:
        matrix = similarity(space.face.points, mean)
        face = Portrait(resample(space.face.image, matrix, PANEL), move(matrix, space.face.points))
        panels[:0] = [
            _titled(reshape(*face, low, scheme=space.scheme).image, f"-{REACH:g} SD", BLUE),
            _titled(face.image, "mean", BLACK),
            _titled(reshape(*face, high, scheme=space.scheme).image, f"+{REACH:g} SD", RED),
        ]
    return np.hstack(panels)


def _draw(picture: np.ndarray, points: np.ndarray, space: FaceSpace, colour: tuple[int, int, int]) -> None:
    fixed, scheme = np.rint(points * 2**_BITS).astype(np.int32), space.scheme
    lines = [fixed[line] for line in scheme.lines if not set(line) & set(scheme.unscored)]
    cv2.polylines(picture, lines, False, colour, 1, cv2.LINE_AA, _BITS)
    for point in fixed[scheme.scored].tolist():
        cv2.circle(picture, point, 3 * 2**_BITS // 2, colour, -1, cv2.LINE_AA, _BITS)


def _titled(image: np.ndarray, title: str, colour: tuple[int, int, int]) -> np.ndarray:
    strip = np.full((TITLE_HEIGHT, image.shape[1], 3), 255, np.uint8)
    cv2.putText(strip, title, (10, TITLE_HEIGHT - 11), cv2.FONT_HERSHEY_SIMPLEX, 0.65, colour, 1, cv2.LINE_AA)
    return np.vstack([strip, image])
