"""Measuring identification on sets where everyone is known. Pictures are `(people, photos, H, W, 3)`."""

import numpy as np

from facespace.eigenfaces.model import Eigenfaces
from facespace.identify.photos import PhotoGallery
from facespace.parallel import in_parallel


def enrolled(pictures: np.ndarray) -> PhotoGallery:
    """A gallery of pictures that are framed alike, with people named by their number."""
    return PhotoGallery.enrol(
        np.concatenate(pictures), [str(person) for person, own in enumerate(pictures) for _ in own]
    )


def _scores(gallery: PhotoGallery, probes: np.ndarray, visible: np.ndarray) -> np.ndarray:
    blanked = probes * visible[..., None]  # before anything reads them
    return np.reshape(
        list(in_parallel(lambda p: gallery.scores(p, visible), np.concatenate(blanked))), (*probes.shape[:2], -1)
    )


def rank_one(gallery: PhotoGallery, probes: np.ndarray, visible: np.ndarray) -> float:
    """The percentage of probes whose own person comes first."""
    return 100 * float((np.arange(len(probes)) == _scores(gallery, probes, visible).argmax(2).T).mean())


def eigenface_rank_one(known: np.ndarray, probes: np.ndarray, visible: np.ndarray) -> float:
    """The same for the baseline: the nearest neighbour in 50 eigenfaces of the visible pixels."""
    known_rows, probe_rows = (np.concatenate(pictures)[..., 0] * visible for pictures in (known, probes))
    model = Eigenfaces.fit(known_rows, 50)
    nearest = np.linalg.norm(model.encode(probe_rows)[:, None] - model.pca.codes, axis=2).argmin(1)
    return 100 * float((nearest // known.shape[1] == np.arange(len(probe_rows)) // probes.shape[1]).mean())


def open_set(gallery: PhotoGallery, probes: np.ndarray, visible: np.ndarray) -> dict[str, float]:
    """At the default threshold: the enrolled people, who are the first of `probes`, and the strangers who follow."""
    scores, members = _scores(gallery, probes, visible), len(gallery.people)
    accepted, right = scores.max(2) >= gallery.threshold(visible), (np.arange(len(probes)) == scores.argmax(2).T).T
    return {
        "members_named_percent": 100 * float((accepted & right)[:members].mean()),
        "strangers_accepted_percent": 100 * float(accepted[members:].mean()),
    }
