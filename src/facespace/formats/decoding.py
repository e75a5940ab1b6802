"""Decoding a video stream, and noticing where it is damaged."""

from collections.abc import Iterator
from itertools import dropwhile, islice
from typing import Any

from facespace.formats.playback import Slots

OPENING = 120  # packets among which a stream's first key frame is looked for


class Damage(Exception):
    """Some of a stream could not be decoded as it was written."""


class Shortfall(Exception):
    """A strict decoder gave fewer frames than packets, and no error.

    Some codecs do so by design. But PyAV also hides an error among a stream's last frames, and drops the rest.
    """


def starts_cleanly(container: Any, stream: Any) -> bool:
    """False if frames just after the first key frame lean on earlier ones, as after a cut without re-encoding.

    Players skip those frames, but a strict decoder would take the start for damage.
    """
    opening = dropwhile(lambda packet: not packet.is_keyframe, islice(_packets(container, stream), OPENING))
    stamps = [packet.pts for packet in islice(opening, 2) if packet.pts is not None]
    return stamps == sorted(stamps)


def decoded(container: Any, stream: Any, slots: Slots | None, strict: bool) -> Iterator[Any]:
    """PyAV's frames. A `strict` decoder raises `Damage` at the first flaw; a lenient one repairs, and raises last."""
    import av

    if strict:  # with frames on several threads, an error would cost a lenient decoder good frames too
        stream.thread_type = "AUTO"
        stream.codec_context.options = {"err_detect": "+explode"}
    packets, owed, damaged = 0, 0, False
    begun = slots is not None  # in other formats, a recording may start with frames that lean on earlier ones
    for packet in _packets(container, stream):
        if slots and not packets and stream.index_entries and stream.index_entries[0].is_keyframe:
            damaged = not packet.is_keyframe  # the decoder would wait in silence for the next key frame
        packets += packet.size > 0
        begun = begun or packet.is_keyframe
        if slots and packet.size:
            slots.assign(packet)
        try:
            frames = stream.decode(packet)
        except av.FFmpegError:
            frames, damaged = [], begun
        damaged = damaged or any(frame.is_corrupt for frame in frames) or (packet.is_corrupt and not packet.size)
        if strict and damaged:
            raise Damage
        owed += (begun and packet.size > 0 and not packet.is_discard) - len(frames)
        yield from frames
    # The index lists what is stored, unlike `stream.frames`, which counts what an edit list hides or an AVI dropped.
    if damaged or packets < sum(entry.size > 0 for entry in stream.index_entries):
        raise Damage
    if strict and owed > 0:
        raise Shortfall


def _packets(container: Any, stream: Any) -> Iterator[Any]:
    """The last is empty, which draws out the frames that the decoder holds, and corrupt if the file broke off."""
    import av

    try:
        yield from container.demux(stream)
    except av.FFmpegError:
        last = av.Packet()
        last.is_corrupt = True
        yield last
