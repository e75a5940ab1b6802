"""From a photo to its faces."""

from functools import lru_cache
from itertools import compress
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from facespace.errors import InputError
from facespace.formats.face import Face
from facespace.formats.images import as_image
from facespace.geometry.align import invert, move, similarity
from facespace.geometry.correspondence import corresponding
from facespace.geometry.regions import distinct, region_of, region_to_crop
from facespace.geometry.resample import size_of
from facespace.landmarks.model import MIN_CONFIDENCE, LandmarkModel
from facespace.landmarks.proposer import Proposer
from facespace.landmarks.shipped import FINDER, model_path
from facespace.landmarks.yunet import Yunet

SMALLEST_FACE = 32  # pixels
SMALLEST_SHARE = 1 / 60  # of a large photo's longer side
LEAST_MIN_FACE = 12  # pixels; no finder sees a smaller face
FAR_FACE = 36  # pixels; what a second search looks for in a large photo where the first found nothing
SURE_SCORE = 0.7  # a proposal that the finder scores lower needs more confidence, by half the shortfall
UNPROPOSED_CONFIDENCE = 0.75  # what the weakest proposal needs
LONGEST_CROP = 1.5  # the sides of a box around one face differ by less than this


def smallest_face(image: np.ndarray) -> float:
    """The smallest face that a search looks for by default, in pixels."""
    return max(SMALLEST_FACE, SMALLEST_SHARE * max(image.shape))


class FaceFinder:
    """A `proposer` of regions and the landmark `model` that looks at each, loaded once and safe to share by threads."""

    def __init__(self, model: str | Path = "accurate", proposer: str | Path = "small", threads: int | None = None):
        self.model = LandmarkModel(model_path(model), threads)
        self.proposer: Proposer | Yunet
        if proposer == "yunet":
            self.proposer = Yunet()
        else:
            self.proposer = Proposer(FINDER if proposer == "small" else model_path(proposer), threads)
        # A user's network has seen few faces and frames them its own way, so a shipped one confirms each find first.
        own = self.model.header["source"]["variant"] == "own" or self.model.scheme.name != "ibug68"
        self.scout = LandmarkModel(model_path("fast"), threads) if own else self.model

    def find(self, image: np.ndarray, boxes: ArrayLike | None = None, min_face: float | None = None) -> list[Face]:
        """See `find_faces`."""
        image = as_image(image)
        if boxes is not None:
            return [self._in_box(image, box) for box in _as_boxes(boxes)]
        if self.model.sees_whole:
            return [self.model.whole(image)]
        if min_face is not None and not min_face >= LEAST_MIN_FACE:
            raise InputError(f"the smallest face must be at least {LEAST_MIN_FACE} pixels, not {min_face}")
        smallest = min_face or smallest_face(image)
        faces = self._search(image, smallest)
        if not faces and not min_face and smallest > 1.1 * FAR_FACE:
            faces = self._search(image, FAR_FACE)
        return faces or self._filling(image, smallest)

    def _filling(self, image: np.ndarray, smallest: float) -> list[Face]:
        """The face of a tight crop. With no surroundings to go by, the proposer may see only a part of it, or none."""
        width, height = size_of(image)
        if min(width, height) < smallest or max(width, height) > LONGEST_CROP * min(width, height):
            return []
        whole = [(width - 1) / 2, (height - 1) / 2, min(width, height), 0]
        return self.confirm(image, np.array([whole]), UNPROPOSED_CONFIDENCE)

    def _search(self, image: np.ndarray, smallest: float) -> list[Face]:
        regions = self.proposer.regions(image, smallest)
        return self.confirm(image, regions, MIN_CONFIDENCE + (SURE_SCORE - regions[:, 4]).clip(0) / 2)

    def confirm(self, image: np.ndarray, regions: np.ndarray, least: ArrayLike = MIN_CONFIDENCE) -> list[Face]:
        """The distinct faces in proposed regions that reach their confidence `least`, largest first."""
        seen = [self.scout.sight(image, row[:4]) for row in regions]
        sure = list(compress(seen, np.greater_equal([sighting.confidence for sighting in seen], least)))
        sure.sort(key=lambda sighting: -sighting.confidence)
        settled = np.array([self.scout.region(sighting.points) for sighting in sure]).reshape(-1, 4)
        kept = sorted(distinct(settled), key=lambda index: -settled[index, 2])
        if self.scout is self.model:
            return [self.model.refine(image, sure[index]) for index in kept]
        return [self.model.locate(image, self._own_region(sure[index].points)) for index in kept]

    def _own_region(self, scouted: np.ndarray) -> np.ndarray:
        """Where the model's points should lie, on a face with the scout's points."""
        region = self.scout.region(scouted)
        if start := self.model.header["source"].get("start"):  # where they lay in its training faces' regions
            return self.model.region(move(invert(region_to_crop(region, (1, 1))), np.array(start)))
        own, scouts = corresponding(self.model.scheme, self.scout.scheme)
        if len(own) < 2:
            return region
        upright = np.array(self.model.header["upright"])
        return self.model.region(move(similarity(upright[own], scouted[scouts]), upright))

    def _in_box(self, image: np.ndarray, box: np.ndarray) -> Face:
        if self.model.sees_whole:
            raise InputError("this model was trained on whole pictures, so it takes no boxes")
        return self.model.locate(image, region_of(box.reshape(2, 2)))


def _as_boxes(boxes: ArrayLike) -> np.ndarray:
    array = np.atleast_2d(np.asarray(boxes, float)) if np.size(boxes) else np.empty((0, 4))
    if array.shape[1:] != (4,) or not np.isfinite(array).all() or (array[:, 2:] <= array[:, :2]).any():
        raise InputError(f"boxes must be rows of (left, top, right, bottom) with some area, not {array.tolist()}")
    return array


@lru_cache(maxsize=6)
def _loaded(path: Path, modified: int, proposer: str | Path, threads: int | None) -> FaceFinder:
    return FaceFinder(path, proposer, threads)


def face_finder(
    model: str | Path = "accurate", proposer: str | Path = "small", threads: int | None = None
) -> FaceFinder:
    """A `FaceFinder`, reused until its model's file changes."""
    path = model_path(model).absolute()
    return _loaded(path, path.stat().st_mtime_ns, proposer, threads)


def find_faces(
    image: np.ndarray,
    model: str | Path = "accurate",
    *,
    boxes: ArrayLike | None = None,
    detector: str | Path = "small",
    min_face: float | None = None,
) -> list[Face]:
    """Every face of a `uint8` RGB image, largest first, or one face for each of `boxes` (left, top, right, bottom).

    `model` is `accurate`, `fast` or an exported model; `detector` is `small`, `yunet` or an exported finder.
    """
    return face_finder(model, detector).find(image, boxes, min_face)
