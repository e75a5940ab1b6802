"""Drawing a cloth mask over a face's nose and mouth."""

from typing import Any

import albumentations as A
import cv2
import numpy as np

from facespace.errors import InputError

# The colours and shares are judged from photos of masks.
USUAL_COLOURS = ((150, 195, 225), (235, 235, 235), (25, 25, 28), (130, 190, 180))
USUAL_SHARE, PATTERNED_SHARE = 0.7, 0.2
PLEAT_SHADES = 6  # bands of light and shade from the top of the mask to its bottom
NOSE_ROOT, NOSE_TIP = 27, 30


def masked(image: np.ndarray, face: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """`image` with a mask on the `face` `(68, 2)`, from somewhere along the nose to below the chin."""
    first = random.integers(1, 4)
    top = face[NOSE_ROOT] + random.uniform(0.15, 0.85) * (face[NOSE_TIP] - face[NOSE_ROOT])
    outline = np.vstack([face[first : 17 - first], top, face[NOSE_TIP]])
    outline = outline.mean(0) + (outline - outline.mean(0)) * random.uniform(0.97, 1.1)
    outline += random.normal(0, 0.012 * np.ptp(face, axis=0).max(), outline.shape)
    corners = cv2.convexHull(outline.round().astype(np.int32))
    cover = cv2.fillConvexPoly(np.zeros(image.shape[:2], np.uint8), corners, 255, cv2.LINE_AA) / np.float32(255)

    cloth = _cloth(image.shape[1::-1], random)
    worn = cv2.blendLinear(np.ascontiguousarray(image), cloth, 1 - cover, cover)
    straps = np.array([(first, 0), (16 - first, 16)])
    for corner, ear in face[straps].round().astype(int).tolist():
        cv2.line(worn, corner, ear, cloth[0, 0].tolist(), 1, cv2.LINE_AA)
    return worn


def _cloth(size: tuple[int, ...], random: np.random.Generator) -> np.ndarray:
    is_usual = random.random() < USUAL_SHARE
    colour = random.choice(USUAL_COLOURS) + random.normal(0, 10, 3) if is_usual else random.uniform(0, 255, 3)
    shades = random.normal(0.92, 0.05, (3 * PLEAT_SHADES, 1, 1)) * random.normal(1, 0.08, (1, 4, 1))
    pattern = random.normal(0, 45, (3 * PLEAT_SHADES, 20, 3)) if random.random() < PATTERNED_SHARE else 0
    small = cv2.resize(colour * shades, (20, 3 * PLEAT_SHADES)) + pattern
    return cv2.resize(small.clip(0, 255).astype(np.uint8), size)


class OnFace(A.ImageOnlyTransform):
    """A transform that draws on a share `p` of the faces, and whose `apply` is given the 68 points as `face`."""

    def __init__(self, p: float) -> None:
        super().__init__(p=p)

    @property
    def targets_as_params(self) -> list[str]:
        return ["shape"]

    def get_params_dependent_on_data(self, params: dict[str, Any], data: dict[str, Any]) -> dict[str, Any]:
        if len(data["shape"]) != 68:
            name = type(self).__name__.lower()
            raise InputError(f"augment.{name} needs iBUG's 68 points; set it to null for another scheme")
        return {"face": data["shape"]}


class Masks(OnFace):
    """A mask on a share `p` of the faces. The points under it stay labelled."""

    def apply(self, img: np.ndarray, face: np.ndarray, **_: Any) -> np.ndarray:
        return masked(img, face, self.random_generator)
