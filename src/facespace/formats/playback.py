"""What a player does between decoding and showing: it keeps a clock, and turns and stretches each picture."""

from collections import deque
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from facespace.formats.images import check_size

CHUNK_HEADER = 8  # bytes from where an AVI's index points to the frame itself
LEAP = 10.0  # seconds; FFmpeg too takes a larger step in an MPEG stream's clock for a join of two recordings


@dataclass(frozen=True, eq=False)
class Frame:
    """A video's picture, which a player shows from `time` on. `duration` is what the file gives; both are seconds."""

    image: np.ndarray
    time: float
    duration: float


class Clock:
    """Turns one stream's timestamps into seconds from the start of the file, which always increase."""

    def __init__(self, container: Any) -> None:
        import av

        self._origin = max(container.start_time or 0, 0) / av.time_base
        self._silent = not container.streams.audio  # then nothing happens before the first picture
        self._may_leap = bool(container.format.flags & av.format.Flags.ts_discont.value)
        self._last: float | None = None
        self._next = 0.0

    def time(self, stamp: float | None, duration: float) -> float:
        """When the next frame starts. Without a `stamp`, or with one that breaks off, it follows the last frame."""
        if self._silent and self._last is None and stamp is not None:
            self._origin = stamp
        time = self._next if stamp is None else stamp - self._origin
        backwards = time < 0 if self._last is None else time <= self._last
        leaps = self._may_leap and self._last is not None and time > self._next + LEAP
        if backwards or leaps:
            joined = self._last is None or abs(time - self._next) > 2 * duration  # else one stamp is merely off
            self._origin += time - self._next if joined else 0
            time = self._next if joined or self._last is None else (self._last + self._next) / 2
        self._last, self._next = time, time + duration
        return time


class Slots:
    """An AVI stores no times, only a row of slots, which its frames fill in the order in which they are shown."""

    def __init__(self, stream: Any) -> None:
        self._indexed = {entry.pos + CHUNK_HEADER: entry.timestamp for entry in stream.index_entries}
        self._held = stream.codec_context.reorder_depth  # the frames that the decoder holds back
        self._free: deque[int] = deque()

    def assign(self, packet: Any) -> None:
        """Mark a packet with the slot of the frame that it will push out of the decoder."""
        self._free.append(self._indexed.get(packet.pos, packet.dts))  # after a hole, only the index counts right
        packet.pts, packet.dts = None, self._free.popleft() if len(self._free) > self._held else None

    def stamp(self, frame: Any) -> int | None:
        """A decoded frame's slot. No packet pushes out the last few."""
        return self._free.popleft() if frame.dts is None and self._free else frame.dts


class Screen:
    """Shows a stream's frames with square pixels, turned and mirrored as its `first` frame says, and at that size."""

    def __init__(self, stream: Any, first: Any) -> None:
        from av.video.reformatter import VideoReformatter

        self._reformatter = VideoReformatter()  # each frame's own would set itself up anew
        self._pixel_width = float(stream.sample_aspect_ratio or 1)
        self._size = round(first.width * self._pixel_width), first.height
        check_size(self._size)
        matrix = first.side_data.get("DISPLAYMATRIX")
        # FFmpeg's display matrix shows the stored (x, y) at (a x + c y, b x + d y).
        a, b, _, c, d = (1, 0, 0, 0, 1) if matrix is None else np.frombuffer(matrix, np.int32)[:5].tolist()
        self._transposed = abs(b) > abs(a)
        across, down = (c, b) if self._transposed else (a, d)
        self._mirrored, self._upended = across < 0, down < 0

    def show(self, frame: Any) -> np.ndarray:
        """A decoded frame as RGB. If the stream changes its size, the picture is fitted between black bars."""
        width, height = self._size
        zoom = min(width / round(frame.width * self._pixel_width), height / frame.height)
        fitted = max(round(round(frame.width * self._pixel_width) * zoom), 1), max(round(frame.height * zoom), 1)
        image: np.ndarray = self._reformatter.reformat(frame, *fitted, "rgb24").to_ndarray()
        if fitted != self._size:
            across, down = width - fitted[0], height - fitted[1]
            image = np.pad(image, ((down // 2, down - down // 2), (across // 2, across - across // 2), (0, 0)))
        if self._transposed:
            image = cv2.transpose(image)
        if self._mirrored:
            image = cv2.flip(image, 1)
        if self._upended:
            image = cv2.flip(image, 0)
        return np.ascontiguousarray(image)


def open_media(path: Path) -> Any:
    """A file's PyAV container. No playlist in it goes online, and no title in another encoding stops it."""
    import av

    return av.open(str(path.absolute()), options={"protocol_whitelist": "file"}, metadata_errors="replace")
