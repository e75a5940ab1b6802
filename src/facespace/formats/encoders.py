"""RGB frames as MP4 or GIF, with no date and no encoder's version."""

import struct
import warnings
from collections.abc import Iterable
from contextlib import ExitStack
from fractions import Fraction
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from PIL import Image

from facespace.errors import InputError
from facespace.formats.playback import Frame, open_media
from facespace.formats.sound import Sound
from facespace.parallel import in_parallel

MAX_MP4_SIDE = 16_384  # x264's own limit
MAX_GIF_PIXELS = 2_000_000_000  # in all frames together, which a GIF's writer holds in memory
MAX_GIF_FPS = 50  # GIF counts hundredths of a second, and browsers show a frame of only one for ten
PALETTE_SIDE = 100  # a frame's palette is chosen from about this many pixels a side
TICK = Fraction(1, 90_000)  # MPEG's unit of time, for frames that keep another video's times
H264 = {"crf": "17", "preset": "superfast"}
COLOURS = {"colorspace": "smpte170m", "color_range": "tv", "color_primaries": "bt709", "color_trc": "iec61966-2-1"}
X264_NOTE = 6  # the type of H.264 unit in which x264 writes its version and settings


def write_mp4(path: Path, frames: Iterable[Frame], fps: float, source: Path | None = None) -> None:
    """H.264 that browsers play. Frames from the video `source` may be uneven in time, and keep its sound."""
    import av

    rate = Fraction(fps).limit_denominator(1001)
    tick = TICK if source else 1 / rate
    with ExitStack() as stack:
        flags = {"movflags": "+faststart", "fflags": "+bitexact"}
        container = stack.enter_context(av.open(str(path.absolute()), "w", options=flags))
        options = H264 | COLOURS | ({"bf": "0"} if source else {})  # out-of-order frames upset uneven durations
        stream: Any = container.add_stream("libx264", rate, options, time_base=tick)
        stream.thread_type = "FRAME"
        sound = Sound(source, stack.enter_context(open_media(source)), container) if source else None
        stripper, stamp = None, -1
        for frame in frames:
            picture = _planes(frame.image)
            if stripper is None:
                stream.width, stream.height = picture.width, picture.height
                container.start_encoding()
                stripper = av.BitStreamFilterContext(f"filter_units=remove_types={X264_NOTE}", stream)
            stamp = max(round(frame.time / tick), stamp + 1)
            picture.pts, picture.duration, picture.time_base = stamp, max(round(frame.duration / tick), 1), tick
            _mux(container, stream, stripper, picture)
            if sound:
                sound.write_until(frame.time)
        _mux(container, stream, stripper, None)
        if sound:
            sound.finish()


def _planes(image: np.ndarray) -> Any:
    """4:2:0 needs even sizes, so an odd last row or column repeats."""
    import av

    height, width = image.shape[:2]
    if max(width, height) > MAX_MP4_SIDE:
        raise InputError(f"a size of {width}x{height} is over the limit of {MAX_MP4_SIDE:,} pixels a side for MP4")
    if height % 2 or width % 2:
        image = cv2.copyMakeBorder(image, 0, height % 2, 0, width % 2, cv2.BORDER_REPLICATE)
    return av.VideoFrame.from_numpy_buffer(cv2.cvtColor(image, cv2.COLOR_RGB2YUV_I420), "yuv420p")


def _mux(container: Any, stream: Any, stripper: Any, picture: Any) -> None:
    for packet in stream.encode(picture):
        tick = packet.time_base
        for stripped in stripper.filter(packet):
            stripped.stream, stripped.time_base = stream, tick
            container.mux(stripped)


def write_gif(path: Path, images: Iterable[np.ndarray], fps: float) -> None:
    """A looping GIF, with a palette for each frame."""
    if fps > MAX_GIF_FPS:
        warnings.warn(
            f"{path.name}: a GIF cannot keep {fps:g} frames a second, so it plays slower, at {MAX_GIF_FPS}; .mp4 can",
            stacklevel=3,
        )
    pictures = []
    for picture in in_parallel(_quantised, images):
        pictures.append(picture)
        if len(pictures) * picture.width * picture.height > MAX_GIF_PIXELS:
            raise InputError(f"over the limit of {MAX_GIF_PIXELS:,} pixels for a GIF; use .mp4")
    hundredths = np.rint(np.arange(len(pictures) + 1) * 100 / min(fps, MAX_GIF_FPS))
    durations = (10 * np.diff(hundredths)).astype(int).tolist()
    duration = durations if len(durations) > 1 else durations[0]
    try:
        pictures[0].save(path, save_all=True, append_images=pictures[1:], duration=duration, loop=0, optimize=False)
    except (OverflowError, struct.error):  # which of them depends on Pillow's version
        raise InputError("a GIF cannot show one picture for over 655 seconds; use .mp4") from None


def _quantised(image: np.ndarray) -> Image.Image:
    step = max(1, max(image.shape) // PALETTE_SIDE)
    return Image.fromarray(image).quantize(palette=Image.fromarray(image[::step, ::step]).quantize(256))
