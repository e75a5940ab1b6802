"""From a photo to its faces."""

from functools import lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from facespace.errors import InputError
from facespace.formats.face import Face
from facespace.formats.images import as_image
from facespace.geometry.align import invert, move, similarity
from facespace.geometry.correspondence import corresponding
from facespace.geometry.regions import is_among, region_of, region_to_crop
from facespace.geometry.resample import size_of
from facespace.landmarks.model import HOPELESS, MIN_CONFIDENCE, LandmarkModel, Sighting
from facespace.landmarks.proposer import Proposer
from facespace.landmarks.scouting import any_way_up, framed
from facespace.landmarks.shipped import FINDER, model_path
from facespace.landmarks.yunet import Yunet

SMALLEST_FACE = 32  # pixels
SMALLEST_SHARE = 1 / 60  # of a large photo's longer side
LEAST_MIN_FACE = 12  # pixels; no finder sees a smaller face
FAR_FACE = 36  # pixels; what a second search looks for in a large photo where the first found nothing
SURE_SCORE = 0.7  # a proposal that the finder scores lower needs more confidence, by half the shortfall
UNPROPOSED_CONFIDENCE = 0.75  # what the weakest proposal needs
SCOUTS_LEEWAY = 0.3  # the scout passes on a proposal that falls this far short of the confidence that it needs
WORTH_TURNING = 0.4  # a proposal with a lower score is not tried the other ways up
PATIENCE = 40  # once so many proposals in a row are no face, the weaker ones are not looked at
HARD_FACE = (0.3, 0.75)  # with such a confidence, the scout may have framed it badly, so it is measured again
LONGEST_CROP = 1.5  # the sides of a box around one face differ by less than this


def smallest_face(image: np.ndarray) -> float:
    """The smallest face that a search looks for by default, in pixels."""
    return max(SMALLEST_FACE, SMALLEST_SHARE * max(image.shape))


class FaceFinder:
    """Three networks, loaded once and safe to share by threads.

    The `proposer` says where faces may be. The `scout`, a small 68-point network, frames each and turns away what is
    plainly no face. The `model` then places its points. Unless one is given, the scout is the shipped `fast`.
    """

    def __init__(
        self,
        model: str | Path = "accurate",
        proposer: str | Path = "small",
        threads: int | None = None,
        scout: str | Path | None = None,
    ) -> None:
        path = model_path(model)
        self.model = LandmarkModel(path, threads)
        self.proposer: Proposer | Yunet
        if proposer == "yunet":
            self.proposer = Yunet()
        else:
            self.proposer = Proposer(FINDER if proposer == "small" else model_path(proposer), threads)
        variant, has_68 = self.model.header["source"]["variant"], self.model.scheme.name == "ibug68"
        self._is_own = variant == "own"
        self._judges = has_68 and not self._is_own  # any other has seen too few faces to say what is one
        usual_scout = path if has_68 and variant == "synthetic" else "fast"  # `fast` knows no drawings
        scout_path = model_path(scout or usual_scout)
        self.scout = self.model if scout_path.samefile(path) else LandmarkModel(scout_path, threads)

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
        whole = [(width - 1) / 2, (height - 1) / 2, min(width, height), 0, 0]
        return self.confirm(image, np.array([whole]), UNPROPOSED_CONFIDENCE)

    def _search(self, image: np.ndarray, smallest: float) -> list[Face]:
        proposals = self.proposer.regions(image, smallest)
        return self.confirm(image, proposals, MIN_CONFIDENCE + (SURE_SCORE - proposals[:, 4]).clip(0) / 2)

    def confirm(self, image: np.ndarray, proposals: np.ndarray, least: ArrayLike = MIN_CONFIDENCE) -> list[Face]:
        """The distinct faces, largest first, that reach their confidence `least` in the proposer's rows."""
        found: list[tuple[np.ndarray, Face]] = []
        for seen, confidence in self._scouted(image, proposals, np.broadcast_to(least, len(proposals))):
            taken = [region for region, _ in found]
            if is_among(seen.region, taken):
                continue
            verdict = self._verdict(image, seen)
            region = self.scout.region(verdict.points)
            if verdict.confidence >= confidence and not is_among(region, taken):
                found.append((region, verdict if self._judges else self._measured(image, verdict.points)))
        return [face for _, face in sorted(found, key=lambda pair: -pair[0][2])]

    def _scouted(self, image: np.ndarray, proposals: np.ndarray, needed: np.ndarray) -> list[tuple[Sighting, float]]:
        """What the scout passes on, surest first, each with the confidence that it needs."""
        scouted, refusals = [], 0
        for row in np.argsort(-proposals[:, 4], kind="stable"):
            look = any_way_up if proposals[row, 4] >= WORTH_TURNING else framed
            seen = look(self.scout, image, proposals[row, :4])
            if seen.confidence >= needed[row] - SCOUTS_LEEWAY:
                scouted.append((seen, needed[row]))
                refusals = 0
            elif (refusals := refusals + 1) == PATIENCE:
                break
        return sorted(scouted, key=lambda pair: -pair[0].confidence)

    def _verdict(self, image: np.ndarray, seen: Sighting) -> Face:
        """The 68 points whose confidence says whether this is a face. If they are the scout's, its pass counts."""
        if self.model is self.scout or not self._judges:
            return self.scout.seconded(image, seen)
        return self._judged(image, seen)

    def _judged(self, image: np.ndarray, seen: Sighting) -> Face:
        face = self.model.measure(image, self.model.region(seen.points), seen.points)
        if HARD_FACE[0] <= face.confidence < HARD_FACE[1]:
            return self.model.measure(image, self.model.region(face.points), seen.points)
        return face

    def _measured(self, image: np.ndarray, scouted: np.ndarray) -> Face:
        """The points of a model that is not the judge. A user's first frames the face in its own way."""
        place = self.model.locate if self._is_own else self.model.measure
        return place(image, self._own_region(scouted))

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
        region = region_of(box.reshape(2, 2))
        if self._is_own or not self.model.frames_itself:  # its subject may be no face, or its box must be exact
            return self.model.locate(image, region)
        seen = any_way_up(self.scout, image, region)
        if seen.confidence < (MIN_CONFIDENCE if self._judges else HOPELESS):  # the model may yet make something of it
            return self.model.locate(image, region)
        return self._judged(image, seen) if self._judges else self._measured(image, seen.points)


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

    `model` is `accurate`, `fast`, `portrait` or an exported model.
    `detector` is `small`, `yunet` or an exported finder.
    """
    return face_finder(model, detector).find(image, boxes, min_face)
