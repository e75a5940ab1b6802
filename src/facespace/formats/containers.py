"""Whether a video file holds what its own structure announces. FFmpeg passes over such faults in silence."""

from functools import partial
from pathlib import Path
from typing import BinaryIO

MATROSKA_SEGMENT, MATROSKA_CLUSTER = 0x18538067, 0x1F43B675
ASF_FILE_PROPERTIES = bytes.fromhex("a1dcab8c47a9cf118ee400c00c205365")
ASF_SIZE_AT, ASF_FLAGS_AT, ASF_BROADCAST = 40, 88, 1  # within the file properties; a broadcast has no size
ASF_HEADER_BYTES = 2**16
TS_MARK, TS_LAYOUTS = b"G", ((188, 0), (192, 4))  # a packet's length, and the mark's place in it
TS_PACKETS_AT_ONCE = 2**14
TS_PROBE_BYTES = 1000


def is_whole(path: Path, container: str) -> bool:
    """`container` is FFmpeg's name for the format. One that announces no sizes, such as `.mpg`, counts as whole."""
    check = {"matroska,webm": _matroska, "avi": _avi, "asf": _asf, "mpegts": _transport}.get(container)
    with path.open("rb") as file:
        return check is None or check(file, path.stat().st_size)


def _avi(file: BinaryIO, size: int) -> bool:
    """A run of RIFF chunks, each with its length. A recorder that could not seek leaves all its bits set."""
    while (header := file.read(8)).startswith(b"RIFF") and header[4:] != b"\xff" * 4:
        if file.seek(int.from_bytes(header[4:], "little"), 1) > size:
            return False
    return True


def _transport(file: BinaryIO, size: int) -> bool:
    """Packets of one length, each with the same byte in the same place. Cameras put four bytes of time before each."""
    start = file.read(TS_PROBE_BYTES)
    for length, mark_at in TS_LAYOUTS:
        if not start[mark_at::length].strip(TS_MARK):
            file.seek(0)
            blocks = iter(partial(file.read, length * TS_PACKETS_AT_ONCE), b"")
            return size % length == 0 and not any(block[mark_at::length].strip(TS_MARK) for block in blocks)
    return True


def _asf(file: BinaryIO, size: int) -> bool:
    header = file.read(ASF_HEADER_BYTES)
    properties = header[max(header.find(ASF_FILE_PROPERTIES), 0) :]
    if not properties.startswith(ASF_FILE_PROPERTIES) or int.from_bytes(properties[ASF_FLAGS_AT:][:1]) & ASF_BROADCAST:
        return True
    return int.from_bytes(properties[ASF_SIZE_AT:][:8], "little") <= size


def _matroska(file: BinaryIO, size: int) -> bool:
    """Each element, down to the frames, must begin where the last one ended. A live recording's lengths are unknown."""
    end = size
    while file.tell() < end:
        name, length = _number(file), _number(file)
        if not (name and length):
            return False
        kind, all_set = int.from_bytes(name), 2 ** (7 * len(length)) - 1
        count = int.from_bytes(length) & all_set
        if count != all_set and file.tell() + count > end:
            return False
        if kind == MATROSKA_SEGMENT and count != all_set:
            end = file.tell() + count
        if kind not in (MATROSKA_SEGMENT, MATROSKA_CLUSTER):
            file.seek(count, 1)
    return True


def _number(file: BinaryIO) -> bytes:
    """An EBML number, whose leading zero bits count its further bytes; empty where there is none."""
    first = file.read(1).strip(b"\0")
    return first and first + file.read(8 - first[0].bit_length())
