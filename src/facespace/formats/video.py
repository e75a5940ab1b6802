"""Video in, as a player shows it, and MP4 or GIF out, a frame at a time."""

from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from facespace.errors import InputError, blame, check_choice
from facespace.formats.containers import is_whole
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
            stream = _pictures(container)
            self.fps = float(stream.average_rate or stream.guessed_rate or USUAL_FPS)
            shown = round(stream.duration * stream.time_base * self.fps) if stream.duration else stream.frames
            self.frames = min(stream.frames, shown) or None
            if stream.width:  # or else only the first frame tells
                check_size((stream.width, stream.height))
            _check_count(self.frames or 0)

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
        """Every frame that can be read. If the file is damaged, `DamagedVideo` follows the last."""
        import av

        with blame(self.path, av.FFmpegError), self._open() as container:
            stream, clock = _pictures(container), Clock(container)
            slots = Slots(stream) if container.format.name == "avi" else None
            screen, count, end = None, 0, 0.0
            damaged_at: float | None = None
            for frame in _decoded(container, stream, slots):
                if frame is None or frame.is_corrupt:
                    damaged_at = end if damaged_at is None else damaged_at
                if frame is None:
                    continue
                _check_count(count := count + 1)
                screen = screen or Screen(stream, frame)
                stamp = slots.stamp(frame) if slots else frame.best_effort_timestamp
                duration = float(frame.duration * stream.time_base) if frame.duration > 0 else 1 / self.fps
                time = clock.time(None if stamp is None else float(stamp * stream.time_base), duration)
                end = time + duration
                yield Frame(screen.show(frame), time, duration)
            if not count:
                raise InputError("no frame of the video can be read")
            whole = damaged_at is None and is_whole(self.path, container.format.name)
        if not whole:
            place = f" from about {damaged_at:.2f} s" if damaged_at is not None and damaged_at < end else ""
            read = f"{count} frame{'s' * (count > 1)} could be read, up to {end:.2f} s"
            raise DamagedVideo(f"{self.path}: the video is damaged or cut short{place}; {read}")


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


def _check_count(frames: int) -> None:
    if frames > MAX_FRAMES:
        raise InputError(f"the video is over the limit of {MAX_FRAMES:,} frames")


def _decoded(container: Any, stream: Any, slots: Slots | None) -> Iterator[Any]:
    """PyAV's frames, with None wherever some are missing. Decoding goes on past damage."""
    import av

    stream.thread_type = "AUTO"
    stream.codec_context.options = {"err_detect": "+explode"}  # or damage is painted over in silence
    packets, begun = 0, False
    try:
        for packet in container.demux(stream):
            packets += packet.size > 0
            begun = begun or packet.is_keyframe  # a recording may start with frames that lean on earlier ones
            if slots and packet.size:
                slots.assign(packet)
            try:
                yield from packet.decode()
            except av.FFmpegError:
                yield from [None] * begun
    except av.FFmpegError:
        yield None
    # The index lists what is stored, unlike `stream.frames`, which counts what an edit list hides or an AVI dropped.
    if packets < sum(entry.size > 0 for entry in stream.index_entries):
        yield None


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
