"""Eigenfaces: fitting, reconstructing, explaining and editing."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from facespace.eigenfaces.framing import Framing
from facespace.eigenfaces.spool import Spool
from facespace.errors import InputError
from facespace.formats import saved
from facespace.formats.files import printable
from facespace.formats.images import as_image, to_uint8
from facespace.geometry.pca import PCA
from facespace.geometry.resample import size_of
from facespace.morphing.transforms import add_change

KIND = "eigenfaces"


@dataclass(eq=False)
class Eigenfaces:
    """A PCA of pictures `(H, W)` or `(H, W, 3)`. Results are floats on the pictures' own scale of levels."""

    pca: PCA
    framing: Framing
    mirrored: bool = False
    names: list[str] = field(default_factory=list)

    @classmethod
    def fit(
        cls,
        images: np.ndarray | Iterable[np.ndarray],
        components: int | None = None,
        *,
        variance: float | None = None,
        mirror: bool = False,
        framing: Framing | None = None,
        names: Sequence[str] = (),
    ) -> "Eigenfaces":
        """Keep `components`, or enough for a share `variance`, or else 50. `mirror` adds each image's mirror image.

        `images` is an array `(N, H, W)` or `(N, H, W, 3)`, or any iterable of pictures, which may outgrow memory.
        """
        whole = isinstance(images, np.ndarray) and not mirror
        if isinstance(images, np.ndarray):
            _check_picture(images.shape[1:], images.shape)
        both = (picture for image in images for picture in ([image, image[:, ::-1]] if mirror else [image]))
        with nullcontext(np.asarray(images)) if whole else Spool(both) as rows:
            picture = rows.picture if isinstance(rows, Spool) else rows.shape[1:]
            _check_picture(picture, picture)
            flat = rows if isinstance(rows, Spool) else rows.reshape(len(rows), int(np.prod(picture)))
            pca = PCA.fit(flat, 50 if components is None and variance is None else components, variance)
        return cls(pca, framing or Framing("none", (picture[1], picture[0]), len(picture) == 2), mirror, list(names))

    @property
    def picture_shape(self) -> tuple[int, ...]:
        """`(H, W)` or `(H, W, 3)`."""
        return (*self.framing.size[::-1], *(() if self.framing.grey else (3,)))

    @property
    def mean(self) -> np.ndarray:
        """The mean face."""
        return self.pca.mean.reshape(self.picture_shape)

    @property
    def components(self) -> np.ndarray:
        """The eigenfaces, each of unit length, strongest first."""
        return self.pca.components.reshape(-1, *self.picture_shape)

    @property
    def explained(self) -> np.ndarray:
        """Each component's share of the variance."""
        return self.pca.variances / self.pca.total

    @property
    def labels(self) -> list[str]:
        """A name for each training picture, in the order of `weights`."""
        names = self.names or [f"image {n + 1}" for n in range(len(self.pca.codes) // (1 + self.mirrored))]
        return [printable(name) + side for name in names for side in ["", " mirrored"][: 1 + self.mirrored]]

    def encode(self, images: np.ndarray) -> np.ndarray:
        """The amount of each component in a picture, `(K,)`, or in each of many, `(N, K)`."""
        images, own = np.asarray(images), self.picture_shape
        if images.shape[-len(own) :] != own:
            raise InputError(f"this model takes pictures of shape {own}, not {images.shape}")
        return self.pca.encode(images.reshape(*images.shape[: -len(own)], len(self.pca.mean)))

    def decode(self, codes: np.ndarray) -> np.ndarray:
        """The pictures with these amounts of the leading components."""
        return self.pca.decode(codes).reshape(*codes.shape[:-1], *self.picture_shape)

    def reconstruct(self, images: np.ndarray, components: int | None = None) -> np.ndarray:
        """The nearest pictures that the leading `components`, or all, can make."""
        return self.decode(self.encode(images)[..., :components])

    def errors(self, image: np.ndarray) -> np.ndarray:
        """The RMS error `(K + 1,)` of one picture's reconstruction from 0, 1, ... K components."""
        kept = np.r_[0, np.square(self.encode(image), dtype=float).cumsum()]
        return np.sqrt((np.square(image - self.mean, dtype=float).sum() - kept).clip(0) / image.size)

    def weights(self, image: np.ndarray) -> np.ndarray:
        """The smallest weights over the training pictures that sum to 1 and combine them into the reconstruction.

        With mirror images, each picture's weight is followed by its mirror image's.
        """
        codes = self.pca.codes
        return codes @ (self.encode(image) / self.pca.variances) / (len(codes) - 1) + 1 / len(codes)

    def edit(self, image: np.ndarray, amounts: Mapping[int, float], points: np.ndarray | None = None) -> np.ndarray:
        """A photo with `amounts`, in standard deviations, of components numbered from 1 added to its face."""
        image, code = as_image(image), np.zeros(len(self.pca.variances))
        for number, amount in amounts.items():
            if not 1 <= number <= len(code):
                raise InputError(f"there is no component {number}: this model has 1 to {len(code)}")
            code[number - 1] = amount * np.sqrt(self.pca.variances[number - 1])
        change = self.framing.undo((self.decode(code) - self.mean).astype(np.float32), size_of(image), points)
        return to_uint8(image + change) if points is None else add_change(image, change, points)

    def save(self, path: str | Path) -> None:
        """Write an `.npz`."""
        header = {"framing": self.framing.to_dict(), "mirrored": self.mirrored, "names": self.names}
        saved.save(path, KIND, header, **vars(self.pca))

    @classmethod
    def load(cls, path: str | Path) -> "Eigenfaces":
        """Read what `save` wrote."""
        header, arrays = saved.load(path, KIND)
        return cls(PCA(**arrays), Framing.from_dict(header["framing"]), header["mirrored"], header["names"])


def _check_picture(picture: tuple[int, ...], received: tuple[int, ...]) -> None:
    if not (len(picture) == 2 or (len(picture) == 3 and picture[2] == 3)):
        raise InputError(f"images must have shape (N, H, W) or (N, H, W, 3), not {received}")
