"""Following faces through the frames of a video."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from facespace.errors import InputError
from facespace.formats.images import as_image
from facespace.formats.points import Face
from facespace.geometry.regions import distinct, is_among
from facespace.landmarks.find import FaceFinder, face_finder
from facespace.landmarks.looks import Looks, change
from facespace.landmarks.model import MIN_CONFIDENCE

STILL = 0.025  # a point that moves less than this share of the face in a frame is smoothed
LEAST_STEP = 0.2  # of its movement, a smoothed point still makes this share
JUMP = 0.08  # a face that moves more than this share of itself in a frame gets a second pass
HELD_BYTES = 2**29  # the frames kept for tracing a newcomer back: all 15 at 4K, and 5 at 8K
REMEMBERED = 300  # frames for which a lost face can get its number back
# From frame to frame, a talking head's look changed by at most 0.03 ("carphone", a standard test clip), and
# two of the London set's people, who share one studio and pose, differ by 0.13 as a rule and rarely by under 0.06.
OTHER_PERSON = 0.06
RESTLESS = 2.5  # in a jerky or noisy video, another person must differ by this many times a face's usual change
ADAPTING = 0.3  # the latest frame's share in a face's usual change


@dataclass(frozen=True, eq=False)
class _Track:
    """A face as it was last seen, in frame number `seen`."""

    face: Face
    region: np.ndarray
    look: np.ndarray
    seen: int
    usual_change: float = 0.0

    def allows(self, difference: float) -> bool:
        """Whether the same person's look can have changed this much."""
        return difference < max(OTHER_PERSON, RESTLESS * self.usual_change)


def smooth(previous: np.ndarray, points: np.ndarray, side: float) -> np.ndarray:
    """Follow real movement at once and jitter slowly. A point never trails by more than `STILL / 4` of the face."""
    step = points - previous
    return previous + step * (np.hypot(*step.T) / (STILL * side)).clip(LEAST_STEP, 1)[:, None]


class Tracker:
    """One pass a face in each frame, and a search for newcomers every `search_every` frames."""

    def __init__(
        self,
        model: str | Path | FaceFinder = "accurate",
        search_every: int = 15,
        min_face: float | None = None,
    ) -> None:
        if search_every < 1:
            raise InputError(f"`search_every` must be at least 1, not {search_every}")
        self.finder = model if isinstance(model, FaceFinder) else face_finder(model)
        self.search_every, self.min_face = search_every, min_face
        self._tracks: dict[int, _Track] = {}
        self._lost: dict[int, _Track] = {}
        self._looks: Looks | None = None
        self._frame = -1
        self._numbered = 0

    def update(self, frame: np.ndarray) -> dict[int, Face]:
        """The faces of the next frame, by a number from 1 that each keeps for as long as it is followed."""
        frame = as_image(frame)
        if self.finder.model.sees_whole:
            return {1: self.finder.model.whole(frame)}
        self._frame += 1
        strangers = []
        for number, before in list(self._tracks.items()):
            track, same = self._step(frame, before)
            if track and same:
                self._tracks[number] = track
                continue
            self._lost[number] = self._tracks.pop(number)
            strangers += [track] if track else []
        self._lost = {number: old for number, old in self._lost.items() if self._frame - old.seen <= REMEMBERED}
        awaited = any(self._frame - old.seen <= self.search_every for old in self._lost.values())
        if awaited or not self._tracks or self._frame % self.search_every == 0:
            self._search(frame, strangers)
        return {number: track.face for number, track in self._tracks.items()}

    def follow(self, frames: Iterable[np.ndarray]) -> Iterator[dict[int, Face]]:
        """`update` for each frame, but `search_every` frames late: a newcomer is traced back to where it came in."""
        held: deque[tuple[np.ndarray, dict[int, Face]]] = deque()
        for frame in map(as_image, frames):
            known = set(self._tracks)
            faces = self.update(frame)
            self._trace_back(set(self._tracks) - known, held)
            held.append((frame, faces))
            while len(held) > min(self.search_every, HELD_BYTES // frame.nbytes):
                yield held.popleft()[1]
        if held and self._tracks:  # someone may have come in since the last search
            known = set(self._tracks)
            self._search(held[-1][0], [])
            self._trace_back(set(self._tracks) - known, held)
        yield from (faces for _, faces in held)

    def _step(self, frame: np.ndarray, before: _Track) -> tuple[_Track | None, bool]:
        """The face, if any, that a neighbouring frame shows where `before` is, and whether it is the same person's."""
        model = self.finder.model
        seen = model.once(frame, before.region)
        if abs(seen.region[:3] - before.region[:3]).max() > JUMP * seen.region[2]:
            seen = model.once(frame, seen.region)
        if seen.confidence < MIN_CONFIDENCE:
            return None, False
        look, region = self._look(frame, seen.points), seen.region
        difference = change(before.look, look)
        if not before.allows(difference):
            return _Track(model.face(seen), region, look, self._frame), False
        face = Face(smooth(before.face.points, seen.points, region[2]), seen.confidence, model.scheme)
        usual = before.usual_change + ADAPTING * (difference - before.usual_change)
        return _Track(face, region, look, self._frame, usual), True

    def _look(self, frame: np.ndarray, points: np.ndarray) -> np.ndarray:
        if self._looks is None:  # a model that records no typical face makes do with the first that it sees
            self._looks = Looks(np.array(self.finder.model.header.get("upright") or points))
        return self._looks.of(frame, points)

    def _search(self, frame: np.ndarray, strangers: list[_Track]) -> None:
        """Add new faces, and drop tracks that have merged. `strangers` are faces in the places of lost ones."""
        found = []
        for face in self.finder.find(frame, min_face=self.min_face):
            region = self.finder.model.region(face.points)
            found.append(_Track(face, region, self._look(frame, face.points), self._frame))
        numbers, tracks = list(self._tracks), [*self._tracks.values(), *found, *strangers]
        self._tracks = {}
        for index in distinct(np.array([track.region for track in tracks]).reshape(-1, 4)):
            number = numbers[index] if index < len(numbers) else self._number_for(tracks[index])
            self._tracks[number] = tracks[index]

    def _number_for(self, track: _Track) -> int:
        """The number of the lost face that was near and looked most like this one, or else a new one."""
        differences = {}
        for number, old in self._lost.items():
            near = np.hypot(*(old.region - track.region)[:2]) < track.region[2]
            if near and old.allows(difference := change(old.look, track.look)):
                differences[number] = difference
        if differences:
            number = min(differences, key=differences.__getitem__)
            del self._lost[number]
            return number
        self._numbered += 1
        return self._numbered

    def _trace_back(self, numbers: set[int], held: deque[tuple[np.ndarray, dict[int, Face]]]) -> None:
        """Add these faces to the earlier frames that show them."""
        for number in sorted(numbers):
            later = self._tracks[number]
            for frame, faces in reversed(held):
                track, same = (None, False) if number in faces else self._step(frame, later)
                if not (track and same) or self._is_among(track, faces):
                    break
                faces[number], later = track.face, track

    def _is_among(self, track: _Track, faces: dict[int, Face]) -> bool:
        return is_among(track.region, [self.finder.model.region(face.points) for face in faces.values()])
