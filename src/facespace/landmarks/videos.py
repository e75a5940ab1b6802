"""The landmarks of a video: each frame's faces, as Python values or as one file and an overlay."""

import json
import tempfile
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO

import numpy as np

from facespace.errors import InputError, blame, check_choice
from facespace.formats import points
from facespace.formats.guarded import Guard
from facespace.formats.playback import Frame
from facespace.formats.points import Face
from facespace.formats.video import DamagedVideo, Video, write_like
from facespace.geometry.resample import size_of
from facespace.geometry.schemes import Scheme, scheme_for
from facespace.landmarks.find import FaceFinder
from facespace.landmarks.marking import with_pupils
from facespace.landmarks.overlay import draw_faces
from facespace.landmarks.tracking import Tracker

TIME_DIGITS = 6


@dataclass(frozen=True, eq=False)
class TrackedFrame(Frame):
    """A frame with its `index` from 0, and its `faces` by their numbers from 1."""

    index: int
    faces: dict[int, Face]


Progress = Callable[[Iterable[TrackedFrame], str, int | None], Iterable[TrackedFrame]]  # frames, name, their number


def track_video(
    path: str | Path, model: str | Path | FaceFinder = "accurate", *, min_face: float | None = None
) -> Iterator[TrackedFrame]:
    """Each frame of a video with its faces. A damaged video raises `InputError` after the frames that can be read."""
    damage: list[DamagedVideo] = []
    yield from _tracked(Video(path), Tracker(model, min_face=min_face), damage)
    if damage:
        raise damage[0]


def _tracked(clip: Video, tracker: Tracker, damage: list[DamagedVideo]) -> Iterator[TrackedFrame]:
    """The error of a damaged video is put in `damage`, so that whatever is being made of its frames is finished."""
    waiting: deque[Frame] = deque()

    def images() -> Iterator[np.ndarray]:
        try:
            for frame in clip.timed():
                waiting.append(frame)
                yield frame.image
        except DamagedVideo as error:
            damage.append(error)

    for index, faces in enumerate(tracker.follow(images())):
        frame = waiting.popleft()
        yield TrackedFrame(frame.image, frame.time, frame.duration, index, dict(sorted(faces.items())))


def mark_video(
    path: str | Path,
    out: str | Path,
    model: str | Path | FaceFinder = "accurate",
    *,
    overlay: str | Path | None = None,
    min_face: float | None = None,
    pupils: bool = False,
    guard: Guard | None = None,
    progress: Progress = lambda frames, name, total: frames,
) -> int:
    """Write every frame's faces to `out`, a `.csv` or `.json`, and return how many faces were followed.

    `overlay` is an `.mp4` to draw them in. Of a damaged video, what can be read is written; then comes `InputError`.
    """
    clip, out, tracker = Video(path), Path(out), Tracker(model, min_face=min_face)
    with blame(out):
        check_choice("extension", out.suffix.lower(), [".csv", ".json"])
    if overlay and Path(overlay).exists() and Path(overlay).samefile(path):
        raise InputError(f"{overlay}: the overlay would replace the video")
    pupils = pupils and tracker.finder.model.scheme.name == "ibug68"
    scheme = scheme_for(70) if pupils else tracker.finder.model.scheme
    damage: list[DamagedVideo] = []
    numbers: set[int] = set()

    def recorded(text: IO[str]) -> Iterator[TrackedFrame]:
        as_json = out.suffix.lower() == ".json"
        for frame in progress(_tracked(clip, tracker, damage), clip.path.name, clip.frames):
            frame = _with_pupils(frame) if pupils else frame
            numbers.update(frame.faces)
            text.write(_json_text(frame, clip.fps, scheme) if as_json else _csv_text(frame))
            yield frame
        if not numbers:
            raise InputError(f"{damage[0]}, and no face found in them" if damage else f"{path}: no face found")
        text.write("\n]}\n" if as_json else "")

    with tempfile.TemporaryFile("w+", encoding="utf-8") as text:
        if overlay:
            write_like(overlay, (_drawn(frame, scheme) for frame in recorded(text)), clip)
        else:
            deque(recorded(text), maxlen=0)
        text.seek(0)
        (guard or Guard(out.parent)).write(out, text)
    if damage:
        raise DamagedVideo(f"{damage[0]}, and their points are in {out}")
    return len(numbers)


def _with_pupils(frame: TrackedFrame) -> TrackedFrame:
    return replace(frame, faces={number: with_pupils(face) for number, face in frame.faces.items()})


def _drawn(frame: TrackedFrame, scheme: Scheme) -> Frame:
    return replace(frame, image=draw_faces(frame.image, [face.points for face in frame.faces.values()], scheme))


def _json_text(frame: TrackedFrame, fps: float, scheme: Scheme) -> str:
    """A frame's line, after the file's opening if it is the first."""
    faces = [{"face": number} | points.face_record(face) for number, face in frame.faces.items()]
    line = json.dumps({"frame": frame.index, "time": round(frame.time, TIME_DIGITS), "faces": faces})
    if frame.index:
        return f",\n{line}"
    header = json.dumps({"version": points.VERSION, "scheme": scheme.name, "size": size_of(frame.image), "fps": fps})
    return f'{header.removesuffix("}")}, "frames": [\n{line}'


def _csv_text(frame: TrackedFrame) -> str:
    """A frame's rows, under the header if it is the first."""
    header = "" if frame.index else f"frame,{points.CSV_HEADER.strip()},time\n"
    rows = points.csv_rows(frame.faces, f"{frame.index},")
    return header + rows.replace("\n", f",{frame.time:.{TIME_DIGITS}f}\n")
