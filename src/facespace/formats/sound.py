"""A video's sound, carried over into an MP4 that is being written."""

import warnings
from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path
from typing import Any

from facespace.formats.playback import Clock

RATE = 48_000
BITS_A_CHANNEL = 80_000  # a second


class Sound:
    """Adds to `output` the main sound track of `source`, if it has one, as AAC, which every player of MP4 knows."""

    def __init__(self, path: Path, source: Any, output: Any) -> None:
        self._path, self._output = path, output
        self._written = 0.0
        self._frames: Iterator[Any] = iter(())
        self._stream = None
        track = source.streams.best("audio")
        if track is not None and track.codec_context is not None:
            layout, channels = ("mono", 1) if track.channels == 1 else ("stereo", 2)
            options = {"flags": "+bitexact", "aac_coder": "fast"}  # bitexact: no encoder's version in the sound
            self._stream = output.add_stream("aac", RATE, options, layout=layout, bit_rate=channels * BITS_A_CHANNEL)
            self._frames = self._steady(_decoded(source, track), layout)
        elif source.streams.audio:
            warnings.warn(f"{path}: its sound cannot be decoded, and is left out", stacklevel=2)

    def write_until(self, time: float) -> None:
        """Keep up with the pictures."""
        while self._stream and self._written < time and (frame := next(self._frames, None)):
            self._written = frame.time
            self._output.mux(self._stream.encode(frame))

    def finish(self) -> None:
        """Write the rest."""
        self.write_until(float("inf"))
        if self._stream:
            self._output.mux(self._stream.encode())

    def _steady(self, frames: Iterator[Any], layout: str) -> Iterator[Any]:
        """Sound without gaps from time 0: silence fills whatever the track leaves out, so it stays in step."""
        import av

        graph = None
        try:
            for frame in frames:
                if graph is None:
                    graph = av.filter.Graph()
                    source = graph.add_abuffer(
                        sample_rate=frame.rate,
                        format=frame.format.name,
                        layout=frame.layout.name,
                        time_base=frame.time_base,
                    )
                    filled = graph.add("aresample", f"{RATE}:async=1:min_hard_comp=0.02:first_pts=0")
                    shaped = graph.add("aformat", f"sample_fmts=fltp:channel_layouts={layout}")
                    graph.link_nodes(source, filled, shaped, graph.add("abuffersink")).configure()
                graph.push(frame)
                yield from _ready(graph)
            if graph:
                graph.push(None)
                yield from _ready(graph)
        except av.FFmpegError:
            warnings.warn(f"{self._path}: its sound is left out from {self._written:.1f} s on", stacklevel=2)


def _decoded(source: Any, track: Any) -> Iterator[Any]:
    """The track's frames, on the file's clock. Damaged ones are skipped."""
    import av

    clock = Clock(source)
    for packet in source.demux(track):
        try:
            frames = packet.decode()
        except av.FFmpegError:
            continue
        for frame in frames:
            time = clock.time(frame.time, frame.samples / frame.rate)
            frame.pts, frame.time_base = round(time * frame.rate), Fraction(1, frame.rate)
            yield frame


def _ready(graph: Any) -> Iterator[Any]:
    try:
        while True:
            yield graph.pull()
    except (BlockingIOError, EOFError):
        return
