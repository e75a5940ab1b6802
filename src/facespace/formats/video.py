"""Video in, and MP4 or GIF out, a frame at a time."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import chain
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from PIL import Image

from facespace.errors import InputError, blame, check_choice
from facespace.formats.files import staged
from facespace.formats.images import check_size
from facespace.parallel import in_parallel

READABLE = {".mp4", ".mov", ".m4v", ".avi", ".mkv", ".webm", ".mpg", ".mpeg", ".wmv", ".3gp", ".mts"}
WRITABLE = (".mp4", ".gif")
MAX_FRAMES = 1_000_000  # over nine hours at 30 a second
MAX_GIF_PIXELS = 2_000_000_000  # in all frames together, which a GIF's writer holds in memory


class Video:
    """Iterates over a file's frames, upright and RGB. `frames` is None where the file does not say."""

    def __init__(self, path: str | Path) -> None:
        import av

        self.path = Path(path)
        with blame(path, av.FFmpegError), self._open() as container:
            if not container.streams.video:
                raise InputError("the file holds no video")
            stream = container.streams.video[0]
            self.fps, self.frames = float(stream.average_rate or 30), stream.frames or None
            check_size((stream.width, stream.height))
            if stream.frames > MAX_FRAMES:
                raise InputError(f"the video is over the limit of {MAX_FRAMES:,} frames")

    def _open(self) -> Any:
        import av

        if not self.path.stat().st_size:
            raise InputError("the file is empty")
        return av.open(str(self.path.absolute()), options={"protocol_whitelist": "file"})  # no playlist goes online

    def __iter__(self) -> Iterator[np.ndarray]:
        import av

        with blame(self.path, av.FFmpegError), self._open() as container:
            stream, packets = container.streams.video[0], 0
            stream.thread_type = "AUTO"
            for packet in container.demux(stream):
                packets += packet.size > 0
                for frame in packet.decode():
                    yield np.ascontiguousarray(np.rot90(frame.to_ndarray(format="rgb24"), round(frame.rotation / 90)))
            if packets < 0.98 * stream.frames - 1:
                raise InputError(f"the file is cut short: it holds {packets} of its {stream.frames} frames")


def write_video(path: str | Path, frames: Iterable[np.ndarray], fps: float = 30) -> None:
    """Save RGB frames of one size as H.264 that browsers play, or as a looping GIF."""
    suffix = Path(path).suffix.lower()
    with blame(path):
        check_choice("video extension", suffix, WRITABLE)
        if not 0 < fps <= 1000:
            raise InputError(f"the frame rate must be above 0 and at most 1000, not {fps}")
    frames = iter(frames)
    first = next(frames, None)
    if first is None:
        raise InputError(f"{path}: there are no frames to write")
    with staged(path) as draft:
        (_write_mp4 if suffix == ".mp4" else _write_gif)(draft, chain([first], frames), fps)


def _write_mp4(path: Path, frames: Iterable[np.ndarray], fps: float) -> None:
    import av

    with av.open(str(path.absolute()), "w", options={"movflags": "+faststart"}) as container:
        options = {"crf": "17", "preset": "superfast", "colorspace": "smpte170m", "color_range": "tv"}
        options |= {"color_primaries": "bt709", "color_trc": "iec61966-2-1"}
        stream: Any = container.add_stream("libx264", Fraction(fps).limit_denominator(1001), options)
        stream.thread_type = "FRAME"
        for index, frame in enumerate(frames):
            if frame.shape[0] % 2 or frame.shape[1] % 2:  # 4:2:0 needs even sizes, so the last row or column repeats
                frame = cv2.copyMakeBorder(frame, 0, frame.shape[0] % 2, 0, frame.shape[1] % 2, cv2.BORDER_REPLICATE)
            if not index:
                stream.height, stream.width = frame.shape[:2]
            planes = cv2.cvtColor(frame, cv2.COLOR_RGB2YUV_I420)
            container.mux(stream.encode(av.VideoFrame.from_numpy_buffer(planes, "yuv420p")))
        container.mux(stream.encode())


def _write_gif(path: Path, frames: Iterable[np.ndarray], fps: float) -> None:
    def quantised(frame: np.ndarray) -> Image.Image:
        step = max(1, max(frame.shape) // 100)
        return Image.fromarray(frame).quantize(palette=Image.fromarray(frame[::step, ::step]).quantize(256))

    pictures = []
    for picture in in_parallel(quantised, frames):
        pictures.append(picture)
        if len(pictures) * picture.width * picture.height > MAX_GIF_PIXELS:
            raise InputError(f"{path.name}: over the limit of {MAX_GIF_PIXELS:,} pixels for a GIF; use .mp4")
    ends = np.rint(np.arange(len(pictures) + 1) * 100 / min(fps, 50))  # GIF counts hundredths, and at least two
    durations = (10 * np.diff(ends)).astype(int).tolist()
    duration = durations if len(durations) > 1 else durations[0]
    pictures[0].save(path, save_all=True, append_images=pictures[1:], duration=duration, loop=0, optimize=False)
