"""Video in, as a player shows it, and MP4 or GIF out, a frame at a time."""

from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from facespace.errors import InputError, blame, check_choice
from facespace.formats.containers import is_whole
from facespace.formats.decoding import Damage, Shortfall, decoded, starts_cleanly
from facespace.formats.encoders import write_gif, write_mp4
from facespace.formats.files import staged
from facespace.formats.images import check_size
from facespace.formats.playback import Clock, Frame, Screen, Slots, open_media

READABLE = {".mp4", ".mov", ".m4v", ".avi", ".mkv", ".webm", ".mpg", ".mpeg", ".wmv", ".3gp", ".mts", ".m2ts"}
WRITABLE = (".mp4", ".gif")
MAX_FRAMES = 1_000_000  # over nine hours at 30 a second
MIN_FPS, MAX_FPS = 0.001, 1000
USUAL_FPS = 30


class DamagedVideo(InputError):
    """Raised after the last frame that could be read."""


class Video:
    """Iterates over a file's pictures; `timed` gives their times too. `frames` is an estimate, or None."""

    def __init__(self, path: str | Path) -> None:
        import av

        self.path = Path(path)
        with blame(path, av.FFmpegError), self._open() as container:
            stream, self._format = _pictures(container), container.format.name
            self.fps = float(stream.average_rate or stream.guessed_rate or USUAL_FPS)
            shown = round(stream.duration * stream.time_base * self.fps) if stream.duration else stream.frames
            self.frames = min(stream.frames, shown) or None
            if stream.width:  # or else only the first frame tells
                check_size((stream.width, stream.height))
            _check_count(self.frames or 0, self.path)
            self._starts_cleanly = starts_cleanly(container, stream)

    def _open(self) -> Any:
        import av

        if not self.path.stat().st_size:
            raise InputError("the file is empty")
        try:
            return open_media(self.path)
        except (av.InvalidDataError, av.EOFError):
            raise InputError("not a video, or one that is damaged or cut short") from None

    def __iter__(self) -> Iterator[np.ndarray]:
        return (frame.image for frame in self.timed())

    def timed(self) -> Iterator[Frame]:
        """Every frame that a player would show. If the file is damaged, `DamagedVideo` follows the last."""
        count, end, damaged_at = 0, 0.0, None
        # Only a strict decoder tells of damage, but it drops frames that a player repairs. So a lenient one takes over.
        for strict in (True, False) if self._starts_cleanly else (False,):
            try:
                for frame in self._shown(strict, skipped=count):
                    if not strict and self._starts_cleanly and damaged_at is None:  # the strict one missed it
                        damaged_at = end
                    count, end = count + 1, frame.time + frame.duration
                    _check_count(count, self.path)
                    yield frame
                break
            except Shortfall:
                continue
            except Damage:
                damaged_at = end if damaged_at is None else damaged_at
        if not count:
            raise InputError(f"{self.path}: no frame of the video can be read")
        if damaged_at is not None or not is_whole(self.path, self._format):
            place = f" from about {damaged_at:.2f} s" if damaged_at is not None and damaged_at < end else ""
            read = f"{count} frame{'s' * (count > 1)} could be read, up to {end:.2f} s"
            raise DamagedVideo(f"{self.path}: the video is damaged or cut short{place}; {read}")

    def _shown(self, strict: bool, skipped: int) -> Iterator[Frame]:
        """The frames after the first `skipped`."""
        import av

        with blame(self.path, av.FFmpegError), self._open() as container:
            stream, clock, screen = _pictures(container), Clock(container), None
            slots = Slots(stream) if self._format == "avi" else None
            for index, frame in enumerate(decoded(container, stream, slots, strict)):
                screen = screen or Screen(stream, frame)
                stamp = slots.stamp(frame) if slots else frame.best_effort_timestamp
                duration = float(frame.duration * stream.time_base) if frame.duration > 0 else 1 / self.fps
                time = clock.time(None if stamp is None else float(stamp * stream.time_base), duration)
                if index >= skipped:
                    yield Frame(screen.show(frame), time, duration)


def _pictures(container: Any) -> Any:
    """The stream that a player shows: not a cover picture."""
    from av.stream import Disposition

    streams = [stream for stream in container.streams.video if not stream.disposition & Disposition.attached_pic]
    if not streams:
        raise InputError("the file holds no video")
    stream = max(streams, key=lambda stream: bool(stream.disposition & Disposition.default))
    if stream.codec_context is None:
        raise InputError("the video's codec is not one that FFmpeg can decode")
    return stream


def _check_count(frames: int, path: Path) -> None:
    if frames > MAX_FRAMES:
        raise InputError(f"{path}: the video is over the limit of {MAX_FRAMES:,} frames")


def write_video(path: str | Path, frames: Iterable[np.ndarray], fps: float = USUAL_FPS) -> None:
    """Save RGB frames of one size as H.264 that browsers play, or as a looping GIF."""
    suffix = Path(path).suffix.lower()
    with blame(path):
        check_choice("video extension", suffix, WRITABLE)
        if not MIN_FPS <= fps <= MAX_FPS:
            raise InputError(f"the frame rate must be from {MIN_FPS} to {MAX_FPS}, not {fps}")
    frames = iter(frames)
    first = next(frames, None)
    if first is None:
        raise InputError(f"{path}: there are no frames to write")
    images = chain([first], frames)
    with staged(path) as draft:
        if suffix == ".gif":
            write_gif(draft, images, fps)
        else:
            write_mp4(draft, (Frame(image, index / fps, 1 / fps) for index, image in enumerate(images)), fps)


def write_like(path: str | Path, frames: Iterable[Frame], source: Video) -> None:
    """Save changed frames of `source`, at least one, as an MP4 with their own times and its sound."""
    with blame(path):
        check_choice("video extension", Path(path).suffix.lower(), [".mp4"])
    with staged(path) as draft:
        write_mp4(draft, frames, min(max(source.fps, MIN_FPS), MAX_FPS), source.path)
