"""Following faces through the frames of a video."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from facespace.formats.images import as_image
from facespace.formats.points import Face
from facespace.geometry.regions import distinct
from facespace.landmarks.find import FaceFinder, face_finder
from facespace.landmarks.model import MIN_CONFIDENCE, confidence

STILL = 0.025  # a point that moves less than this share of the face in a frame is smoothed


@dataclass
class _Track:
    face: Face
    region: np.ndarray


def smooth(previous: np.ndarray, points: np.ndarray, side: float) -> np.ndarray:
    """Follow real movement at once and jitter slowly. A point never trails by more than `STILL / 4` of the face."""
    step = points - previous
    return previous + step * (np.hypot(*step.T) / (STILL * side)).clip(0.2, 1)[:, None]


class Tracker:
    """One pass a face in each frame, and a search for newcomers every `search_every` frames."""

    def __init__(
        self,
        model: str | Path | FaceFinder = "accurate",
        search_every: int = 15,
        min_face: float | None = None,
    ) -> None:
        self.finder = model if isinstance(model, FaceFinder) else face_finder(model)
        self.search_every, self.min_face = search_every, min_face
        self._tracks: dict[int, _Track] = {}
        self._frames = self._numbered = 0

    def update(self, frame: np.ndarray) -> dict[int, Face]:
        """The faces of the next frame, by a number from 1 that each keeps for as long as it is followed."""
        frame, model = as_image(frame), self.finder.model
        if model.sees_whole:
            return {1: model.whole(frame)}
        lost = {}
        for number, track in list(self._tracks.items()):
            points, expected = model.once(frame, track.region)
            region = model.region(points)
            if abs(region[:3] - track.region[:3]).max() > 0.08 * region[2]:  # it jumped: frame it again
                points, expected = model.once(frame, region)
                region = model.region(points)
            if confidence(expected) < MIN_CONFIDENCE:
                lost[number] = self._tracks.pop(number)
            else:
                track.face = Face(smooth(track.face.points, points, region[2]), confidence(expected))
                track.region = region
        if lost or not self._tracks or self._frames % self.search_every == 0:
            self._search(frame, lost)
        self._frames += 1
        return {number: track.face for number, track in self._tracks.items()}

    def _search(self, frame: np.ndarray, lost: dict[int, _Track]) -> None:
        """Add new faces, give a face that was just lost its number back, and drop tracks that have merged."""
        found = [_Track(f, self.finder.model.region(f.points)) for f in self.finder.find(frame, min_face=self.min_face)]
        numbers, tracks = list(self._tracks), [*self._tracks.values(), *found]
        self._tracks = {}
        for index in distinct(np.array([track.region for track in tracks]).reshape(-1, 4)):
            region = tracks[index].region
            near = [n for n, old in lost.items() if np.hypot(*(old.region - region)[:2]) < region[2]]
            if index < len(numbers):
                number = numbers[index]
            elif near:
                number = near[0]
                del lost[number]
            else:
                number = self._numbered = self._numbered + 1
            self._tracks[number] = tracks[index]
