"""Rows kept in a temporary file, for a set that is larger than memory."""

import tempfile
from collections.abc import Iterable

import numpy as np

from facespace.errors import InputError

IN_MEMORY = 2**28  # bytes; a smaller set never reaches the disk


class Spool:
    """Equally shaped images, flattened and read back by slices of rows. Use it in a `with` block."""

    def __init__(self, images: Iterable[np.ndarray]) -> None:
        self._file = tempfile.SpooledTemporaryFile(IN_MEMORY)  # noqa: SIM115
        count = 0
        for count, image in enumerate(map(np.asarray, images), 1):
            if count == 1:
                self.picture, self.dtype = image.shape, image.dtype
            if (image.shape, image.dtype) != (self.picture, self.dtype):
                kinds = f"{image.dtype} {image.shape}, where the first is {self.dtype} {self.picture}"
                raise InputError(f"the images must be alike, but image {count} is {kinds}")
            self._file.write(image.tobytes())
        if not count:
            raise InputError("there are no images to fit")
        self.shape = count, int(np.prod(self.picture))

    def __getitem__(self, rows: slice) -> np.ndarray:
        start, stop, _ = rows.indices(self.shape[0])
        block = np.empty((stop - start, self.shape[1]), self.dtype)
        self._file.seek(start * self.shape[1] * self.dtype.itemsize)
        self._file.readinto(block.data)
        return block

    def __enter__(self) -> "Spool":
        return self

    def __exit__(self, *_: object) -> None:
        self._file.close()
