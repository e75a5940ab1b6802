"""Finding where a partly covered face lies in its photo."""

import cv2
import numpy as np

from facespace.errors import InputError
from facespace.formats.face import Face
from facespace.geometry.align import chain, from_complex, invert, similarity
from facespace.geometry.resample import resize, size_of
from facespace.identify.parts import FEATURES, PARTS, part_mask, placeable
from facespace.landmarks.find import FaceFinder, face_finder
from facespace.landmarks.proposer import SMALLEST

SURE = 0.85  # a confidence from which the landmarks alone place the face
MAX_FRAMES_ACROSS = 7  # the search by template assumes a face of at least a seventh of the photo
FAINT_ACROSS, FAINT_COUNT = 12, 4  # the search for a covered face looks down to a twelfth, at its four best proposals
FAINT_SCORE, FAINT_CONFIDENCE = 0.05, 0.1


def likely_views(
    image: np.ndarray, mean: np.ndarray, shape: np.ndarray, part: np.ndarray, masked: bool
) -> list[np.ndarray]:
    """Transforms that might bring the photo onto a frame, whose `mean` face has the points `shape`."""
    finder = face_finder()
    faces = finder.find(image) or _faint_faces(finder, image)
    views = []
    if faces and len(faces[0].points) == len(shape):
        x, y = np.rint(shape).astype(int).clip(0, np.subtract(size_of(part), 1)).T
        trusted = part[y, x] if part[y, x].sum() >= 25 else slice(None)  # a mouth or nose alone fixes the scale badly
        views.append(similarity(faces[0].points[trusted], shape[trusted]))
        if faces[0].confidence >= SURE:
            return views
    if part.all() and masked:  # a mask does not say which part it shows
        names = [name for name in PARTS if name not in FEATURES or name in placeable(shape)]
        return views + [
            v for name in names for v in _by_template(image, mean, part_mask([name], size_of(part), shape), 2)
        ]
    if part.all() and not faces:
        raise InputError("no face found; if only part of one shows, name that part")
    return views + _by_template(image, mean, part, 5)


def _faint_faces(finder: FaceFinder, image: np.ndarray) -> list[Face]:
    """What a search with lower bars finds. The matching, and not the confidence, has the last word on these."""
    smallest = max(SMALLEST, max(image.shape) / FAINT_ACROSS)
    return finder.confirm(image, finder.proposer.regions(image, smallest, FAINT_SCORE)[:FAINT_COUNT], FAINT_CONFIDENCE)


def _by_template(image: np.ndarray, mean: np.ndarray, part: np.ndarray, count: int) -> list[np.ndarray]:
    """The transforms under which the photo looks most like that part of the mean face, trying every scale."""
    left, top, width, height = cv2.boundingRect(part.astype(np.uint8))
    left, top, width, height = left + width // 10, top + height // 10, width * 8 // 10, height * 8 // 10
    template, shrink = resize(cv2.cvtColor(mean[top : top + height, left : left + width], cv2.COLOR_RGB2GRAY), 0.5)
    template_to_frame = chain(invert(shrink), from_complex(1, complex(left, top)))
    grey, to_grey = resize(cv2.cvtColor(image, cv2.COLOR_RGB2GRAY), min(1, 800 / max(image.shape)))
    filling = 1.01 * max(np.divide(template.shape, grey.shape))  # the scale at which the part is the whole photo
    found = []
    for factor in np.geomspace(filling, max(filling, MAX_FRAMES_ACROSS * 0.5 * part.shape[1] / max(grey.shape)), 40):
        level, to_level = resize(grey, factor)
        _, score, _, corner = cv2.minMaxLoc(cv2.matchTemplate(level, template, cv2.TM_CCOEFF_NORMED))
        to_template = chain(chain(to_grey, to_level), from_complex(1, -complex(*corner)))
        found.append((score, chain(to_template, template_to_frame)))
    return [view for _, view in sorted(found, key=lambda pair: -pair[0])[:count]]
