"""Measuring identification on sets where everyone is known. Pictures are `(people, photos, H, W, 3)`."""

from collections.abc import Callable
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from facespace.eigenfaces.model import Eigenfaces
from facespace.identify.photos import PhotoGallery
from facespace.identify.scoring import Scorer
from facespace.parallel import in_parallel


def enrolled(pictures: np.ndarray) -> PhotoGallery:
    """A gallery of pictures that are framed alike, with people named by their number."""
    return PhotoGallery.enrol(
        np.concatenate(pictures), [str(person) for person, own in enumerate(pictures) for _ in own]
    )


def _for_each(job: Callable[[Scorer, np.ndarray], Any], scorer: Scorer, probes: np.ndarray) -> np.ndarray:
    """`job`'s results `(people, photos, ...)`. Hidden pixels are blanked before anything reads them."""
    shown = np.repeat(scorer.window.visible[..., None], 3, 2)
    with threadpool_limits(1):  # each core takes its own probes; BLAS threads on top of that only wait
        results = in_parallel(lambda own: [job(scorer, scorer.probe(picture * shown)) for picture in own], probes)
        return np.array(list(results))


def _winner(scorer: Scorer, probe: np.ndarray) -> int:
    people = scorer.finalists(probe)
    return people[0] if len(people) == 1 else people[scorer.scores(probe, people).argmax()]


def rank_one(gallery: PhotoGallery, probes: np.ndarray, visible: np.ndarray) -> float:
    """The percentage of probes whose own person comes first."""
    winners = _for_each(_winner, gallery.scorer(visible), probes)
    return 100 * float((winners == np.arange(len(probes))[:, None]).mean())


def eigenface_rank_one(known: np.ndarray, probes: np.ndarray, visible: np.ndarray) -> float:
    """The same for the baseline: the nearest neighbour in 50 eigenfaces of the visible pixels."""
    known_rows, probe_rows = (np.concatenate(pictures)[..., 0] * visible for pictures in (known, probes))
    model = Eigenfaces.fit(known_rows, 50)
    nearest = np.linalg.norm(model.encode(probe_rows)[:, None] - model.pca.codes, axis=2).argmin(1)
    return 100 * float((nearest // known.shape[1] == np.arange(len(probe_rows)) // probes.shape[1]).mean())


def open_set(gallery: PhotoGallery, probes: np.ndarray, visible: np.ndarray) -> dict[str, float]:
    """At the default threshold: the enrolled people, who are the first of `probes`, and the strangers who follow."""
    results, members = _for_each(Scorer.best, gallery.scorer(visible), probes), len(gallery.people)
    right = results[..., 0] == np.arange(len(probes))[:, None]
    accepted = results[..., 1] >= gallery.threshold(visible)
    return {
        "members_named_percent": 100 * float((accepted & right)[:members].mean()),
        "strangers_accepted_percent": 100 * float(accepted[members:].mean()),
    }
