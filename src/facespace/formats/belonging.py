"""Whether labelled points can belong to a picture, and where they lie in it once it is upright."""

from typing import Literal

import numpy as np

from facespace.errors import InputError
from facespace.formats.face import as_labels
from facespace.formats.images import Header
from facespace.geometry.align import similarity
from facespace.geometry.recognise import mean_shapes, scheme_of

Size = tuple[int, int]
PLACEHOLDERS = (0, -1)  # what both coordinates of a missing point are set to, by programs that have no NaN
FRACTIONS = (
    1.5  # no face's coordinates all stay below this, but fractions of the picture do, even a little past its edge
)
MOSTLY_OUTSIDE = 2 / 3  # a face cut off by the picture's edge still has a third of its points inside
UPRIGHT_WITHIN = np.radians(45)


def without_placeholders(points: np.ndarray, size: Size | None, origin: int = 0) -> np.ndarray:
    """`points`, with NaN for those that their file, which counts pixels from `origin`, puts at 0,0 or -1,-1."""
    written = points + origin
    marked = (written[:, 0] == written[:, 1]) & np.isin(written[:, 0], PLACEHOLDERS)
    if (marked | np.isnan(points[:, 0])).all():
        raise InputError("every point is at 0,0 or marked as missing")
    if size and (np.abs(points - size) <= 2).all(1).any():  # morphing templates pin the picture's corners
        return points
    return as_labels(np.where(marked[:, None], np.nan, points))


def check_belongs(points: np.ndarray, size: Size) -> None:
    """Refuse points that cannot be those of a face in a picture of `size` (width, height)."""
    points = points[~np.isnan(points).any(1)]
    if np.abs(points).max() <= FRACTIONS:
        raise InputError("its points are all near 0,0, as fractions of the picture are; they must be pixels")
    if len(points) > 1 and not np.ptp(points, axis=0).any():
        raise InputError("its points are all at one place")
    outside = ((points < -1) | (points > size)).any(1)
    if outside.mean() > MOSTLY_OUTSIDE:
        where = f"{outside.sum()} of its {len(points)} points lie outside the {size[0]}x{size[1]} picture"
        raise InputError(f"{where}; was the photo cropped or shrunk after they were placed?")


def made_upright(
    points: np.ndarray, photo: Header, listed: Size | None, otherwise: Literal["upright", "stored"] | None = None
) -> np.ndarray:
    """The labels of `photo` in its upright picture, where their file says that its size is `listed`.

    Some programs show a photo turned as its EXIF says, and others label its pixels as they are stored. The listed size
    shows which, or else the way up that the face is, or else what is usual for the format: `otherwise`.
    """
    size, turn = photo
    stored_size = size[::-1] if turn > 4 else size
    if listed and listed not in (size, stored_size):
        sizes = f"its labels are for a picture of {listed[0]}x{listed[1]}, and it is {size[0]}x{size[1]}"
        raise InputError(f"{sizes}; was it cropped or resized after it was labelled?")
    if turn == 1:
        return points
    turned = _turned(points, turn, stored_size)
    if listed and size != stored_size:
        return turned if listed == stored_size else points
    if _is_upright(points) != _is_upright(turned):
        return turned if _is_upright(turned) else points
    if otherwise is None:
        cause = "its EXIF turns it, and nothing shows whether it was labelled before or after the turn"
        raise InputError(f"{cause}; save the photo as it was shown when it was labelled, without EXIF")
    return turned if otherwise == "stored" else points


def _turned(points: np.ndarray, turn: int, stored_size: Size) -> np.ndarray:
    """Where points on the stored pixels go under the EXIF orientation `turn`."""
    x, y = points.T
    if turn in (2, 3, 7, 8):
        x = stored_size[0] - 1 - x
    if turn in (3, 4, 6, 7):
        y = stored_size[1] - 1 - y
    return np.column_stack([y, x] if turn > 4 else [x, y])


def _is_upright(points: np.ndarray) -> bool:
    """Whether the points follow a known scheme and show a face that is the right way up."""
    name = scheme_of(points).name
    if name not in mean_shapes():
        return False
    labelled = ~np.isnan(points).any(1)
    fitted = similarity(mean_shapes()[name][labelled], points[labelled])
    return bool(abs(np.arctan2(fitted[1, 0], fitted[0, 0])) < UPRIGHT_WITHIN)
