"""The parts of photos that the page asks for, as JPEG at the size at which it shows them."""

import threading
from collections import OrderedDict
from functools import lru_cache
from pathlib import Path

import cv2
import numpy as np

from facespace.errors import InputError, blame
from facespace.formats.images import encode_image, image_size, read_image

THUMBNAIL = 320  # pixels; the contact sheet asks for this size
LONGEST_SIDE = 4096
KEPT_BYTES = 200_000_000  # enough for the thumbnails of 5,000 photos
KEPT_PHOTOS = 3  # decoded, for panning and zooming; each takes up to 360 MB
JPEG_SHRINKS = (8, 4, 2, 1)
SOFTNESS = 1.25  # a picture may have this many times fewer pixels a side than asked, where that halves its decoding

Box = tuple[int, ...]  # left, top, right and bottom; the last two are the first pixels outside


class Pictures:
    """Cuts and encodes parts of photos, and keeps the latest."""

    def __init__(self) -> None:
        self._kept: OrderedDict[tuple[object, ...], bytes] = OrderedDict()
        self._kept_bytes = 0
        self._lock = threading.Lock()
        self._decoded = lru_cache(KEPT_PHOTOS)(lambda photo, modified, shrink: read_image(photo, shrink))

    def whole(self, photo: Path) -> np.ndarray:
        """A photo's pixels."""
        return self._decoded(photo, modified(photo), 1)

    def part(self, photo: Path, box: Box, side: int, image: np.ndarray | None = None) -> bytes:
        """The pixels in `box`, shrunk to at most `side`. A decoded `image`, of any size, spares decoding."""
        key = (photo, modified(photo), box, side)
        with self._lock:
            if key in self._kept:
                self._kept.move_to_end(key)
                return self._kept[key]
        content = encode_image(self._cut(photo, box, side, image), ".jpg")
        with self._lock:
            self._kept_bytes += len(content) - len(self._kept.get(key, b""))
            self._kept[key] = content
            while self._kept_bytes > KEPT_BYTES:
                self._kept_bytes -= len(self._kept.popitem(last=False)[1])
        return content

    def _cut(self, photo: Path, box: Box, side: int, image: np.ndarray | None) -> np.ndarray:
        size = image_size(photo)
        left, top, right, bottom = box
        if not (0 <= left < right <= size[0] and 0 <= top < bottom <= size[1] and 1 <= side <= LONGEST_SIDE):
            raise InputError(f"{photo}: it has no part {box} to show at {side} pixels")
        extent = np.array([right - left, bottom - top])
        shrink = max(1.0, extent.max() / side)
        if image is None:
            image = self._decoded(photo, modified(photo), next(s for s in JPEG_SHRINKS if s <= shrink * SOFTNESS))
        return _resampled(image, size, box, np.maximum(1, np.rint(extent / shrink)).astype(int))


def _resampled(image: np.ndarray, size: tuple[int, int], box: Box, out: np.ndarray) -> np.ndarray:
    """The `box` of a photo of `size`, at the size `out`. `image` may be a smaller copy of the photo."""
    start, end = np.reshape(box, (2, 2)) * np.divide(image_size(image), size)
    (left, top), (right, bottom) = np.floor(start).astype(int), np.ceil(end - 1e-6).astype(int)
    cut = image[top:bottom, left:right]
    if (image_size(image), image_size(cut)) == (size, tuple(out)):
        return cut
    start, end = start - (left, top), end - (left, top)
    while (end - start > 2 * out).all():  # halving first is fast, and keeps fine patterns from aliasing
        cut = cv2.resize(cut, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        start, end = start / 2, end / 2
    step = (end - start) / out
    back = np.column_stack([np.diag(step), start + (step - 1) / 2])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(cut, back, out.tolist(), flags=flags, borderMode=cv2.BORDER_REPLICATE)


def modified(photo: Path) -> int:
    """When a photo's file last changed, in nanoseconds."""
    with blame(photo):
        return photo.stat().st_mtime_ns
