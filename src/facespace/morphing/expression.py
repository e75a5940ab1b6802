"""Scoring a transform on people whose real photo in the target expression is known."""

import cv2
import numpy as np

from facespace.geometry.resample import size_of
from facespace.morphing.masks import face_mask
from facespace.morphing.transforms import Transform

WAYS = {"zero vector": (0, 0), "appearance": (0, 1), "geometry": (1, 0), "both": (1, 1)}  # shape, colour


def score_transform(transform: Transform, images: np.ndarray, points: np.ndarray) -> dict[str, dict[str, float]]:
    """For people's registered photos `(P, 2, H, W, 3)`, before and after: how near each way comes to the real one.

    Distance is the RMS difference of grey levels within the mean face's outline.
    """
    inside = face_mask(transform.target.points, size_of(images[0, 0])) > 0.5

    def levels(image: np.ndarray) -> np.ndarray:
        return cv2.cvtColor(image, cv2.COLOR_RGB2GRAY)[inside].astype(np.float32)

    real, own, scores = np.array([levels(image) for image in images[:, 1]]), {}, {}
    for way, amounts in WAYS.items():
        made = [levels(transform.apply(*face, *amounts).image) for face in zip(images[:, 0], points[:, 0], strict=True)]
        distances = np.array([np.sqrt(np.square(real - one).mean(1)) for one in made])
        own[way] = distances.diagonal()
        scores[way] = {
            "distance_to_own": own[way].mean(),
            "nearer_than_zero_percent": 100 * (own[way] < own["zero vector"]).mean(),
            "own_is_nearest_percent": 100 * (distances.argmin(1) == np.arange(len(real))).mean(),
        }
    return scores
