"""Bringing photos to a fitted eigenface model."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from facespace.cli.batch import check_outputs
from facespace.eigenfaces.model import Eigenfaces
from facespace.errors import InputError
from facespace.formats.images import read_image
from facespace.landmarks.portraits import PointSource


def _read(fitted: Eigenfaces, photo: Path, source: PointSource) -> tuple[np.ndarray, np.ndarray | None]:
    if fitted.framing.shape is None:
        return read_image(photo), None
    image, points = source.read(photo)
    if len(points) != len(fitted.framing.shape):
        counts = f"it has {len(points)} points, and the model was fitted on faces with {len(fitted.framing.shape)}"
        raise InputError(f"{photo}: {counts}; use --detect for both, or landmark files for both")
    return image, points


def open_face(
    saved: Path, photo: Path, out: Path, source: PointSource
) -> tuple[Eigenfaces, np.ndarray, np.ndarray | None]:
    """The model, the photo, and its points if the model aligns faces."""
    check_outputs([out], [saved, photo], [".png", ".jpg", ".jpeg", ".tif", ".tiff", ".webp"])
    fitted = Eigenfaces.load(saved)
    return fitted, *_read(fitted, photo, source)


def training_picture(fitted: Eigenfaces, row: int, folder: Path | None, source: PointSource) -> np.ndarray:
    """A training picture from its photo in `folder`, or else as the model remembers it."""
    if folder is None or not fitted.names:
        return fitted.decode(fitted.pca.codes[row])
    number, flipped = divmod(row, 1 + fitted.mirrored)
    picture = fitted.framing.apply(*_read(fitted, folder / fitted.names[number], replace(source, pick={})))
    return picture[:, ::-1] if flipped else picture
