"""Eigenfaces of photos on disk: fitting a folder, and bringing a photo to a fitted model."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from facespace.eigenfaces.framing import MODES, Framing
from facespace.eigenfaces.model import Eigenfaces
from facespace.errors import InputError, blame, check_choice
from facespace.formats.images import image_size, photos_in, read_image
from facespace.geometry.recognise import conflict, scheme_of
from facespace.landmarks.portraits import PointSource, Runner, run_all

ALIGNED_SIZE = (100, 120)


def fit_eigenfaces(
    folder: str | Path,
    components: int | None = None,
    *,
    variance: float | None = None,
    align: str = "landmarks",
    size: tuple[int, int] | None = None,
    grey: bool = False,
    mirror: bool = False,
    source: PointSource | None = None,
    run: Runner = run_all,
) -> Eigenfaces:
    """Fit a model on the photos at any depth in `folder`, each framed as `align` says: see `Framing`.

    Points come from `source`: by default, from a landmark file beside a photo, or else by detection.
    """
    check_choice("alignment", align, MODES)
    folder, shapes = Path(folder), dict[Path, np.ndarray]()
    photos = photos_in(folder)
    if align == "none":
        sizes = dict(run(image_size, photos, "Reading"))
        if not sizes:
            raise InputError(f"{folder}: none of the photos could be read")
        if not size and len(set(sizes.values())) > 1:
            raise InputError(f"{folder}: the photos are not all of one size; give --size, or let them be aligned")
        photos, framing = list(sizes), Framing(align, size or next(iter(sizes.values())), grey)
    else:
        faces = (source or PointSource(threads=1)).chosen(photos, run)
        shapes = {photo: face.points for photo, face in faces.items()}
        photos, framing = (
            list(faces),
            Framing.around(np.array(list(shapes.values())), align, size or ALIGNED_SIZE, grey),
        )
    names: list[str] = []

    def pictures() -> Iterator[np.ndarray]:
        for photo, picture in run(lambda photo: framing.apply(read_image(photo), shapes.get(photo)), photos, "Framing"):
            names.append(photo.relative_to(folder).as_posix())
            yield picture

    with blame(folder):
        model = Eigenfaces.fit(pictures(), components, variance=variance, mirror=mirror, framing=framing)
    return replace(model, names=names)


def read_face(
    model: Eigenfaces, photo: str | Path, source: PointSource | None = None
) -> tuple[np.ndarray, np.ndarray | None]:
    """A photo, and its points if the model aligns faces: what `model.framing.apply` and `model.edit` take."""
    image, shape = read_image(photo), model.framing.shape
    if shape is None:
        return image, None
    face, fitted = (source or PointSource()).face(Path(photo), image), scheme_of(shape)
    if face.scheme.count != fitted.count:
        cause = f"it has {face.scheme.count} points, and the model was fitted on faces with {fitted.count}"
    elif conflict(face.scheme, fitted):
        cause = f"its points follow {face.scheme.name}, and the model was fitted on {fitted.name}"
    else:
        return image, face.points
    raise InputError(f"{photo}: {cause}; use --detect for both, or landmark files for both")


def training_picture(model: Eigenfaces, row: int, folder: Path | None, source: PointSource) -> np.ndarray:
    """A training picture from its photo in `folder`, or else as the model remembers it."""
    if folder is None or not model.names:
        return model.decode(model.pca.codes[row])
    number, flipped = divmod(row, 1 + model.mirrored)
    picture = model.framing.apply(*read_face(model, folder / model.names[number], replace(source, pick={})))
    return picture[:, ::-1] if flipped else picture
