"""A face space: the principal components of faces' shapes after Procrustes alignment."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from facespace.errors import InputError, blame, check_choice
from facespace.formats import saved
from facespace.formats.images import Photo, image_size
from facespace.formats.points import WRITABLE
from facespace.geometry.pca import PCA
from facespace.geometry.schemes import Scheme
from facespace.morphing.averaging import average
from facespace.morphing.placing import Portrait
from facespace.morphing.transforms import reshape
from facespace.shapes.procrustes import NO_SIZE, as_real, as_shapes, consensus, levelled, turned, unit

KIND = "a face space"
VARIANCE = 0.95  # the share that is kept unless told otherwise; the rest is mostly the points' own noise
MAX_PICTURE_SIDE = 2000  # of the average face that a space keeps
MAX_SAMPLES = 100_000


@dataclass(frozen=True, eq=False)
class FaceSpace:
    """Scores are in Procrustes units: a shape is centred, and its points' squares sum to 1.

    `mean` `(N, 2)` is the Procrustes mean. `pca` is over the scheme's scored points; `modes` `(K, N, 2)` are its
    components with the other points too, which move as they did with it in the fitted faces.
    `face` is the average picture, which gives new shapes their colours. `point_names` and `points_format` are those of
    the fitted landmark files.
    """

    scheme: Scheme
    mean: np.ndarray
    pca: PCA
    modes: np.ndarray
    face: Portrait | None = None
    point_names: tuple[str, ...] | None = None
    points_format: str = ".pts"

    @classmethod
    def fit(
        cls,
        points: ArrayLike,
        images: Sequence[Photo] | None = None,
        components: int | None = None,
        *,
        variance: float | None = None,
        scheme: Scheme | None = None,
    ) -> "FaceSpace":
        """Keep `components`, or enough for a share `variance`, which is 0.95 if neither is given.

        `points` is `(M, N, 2)`. With their `images`, as arrays or paths, the space can `render`.
        """
        shapes, scheme = as_shapes(points, scheme)
        if len(shapes) < 2:
            raise InputError("a face space needs at least 2 faces")
        mean = as_real(levelled(consensus(shapes, scheme.scored), scheme))
        tangents = _tangents(shapes, mean, scheme)
        if np.ptp(tangents[:, scheme.scored], axis=0).max() < NO_SIZE:
            raise InputError("the faces all have the same shape")
        rows = tangents[:, scheme.scored].reshape(len(shapes), -1)
        pca = PCA.fit(rows, components, VARIANCE if components is None and variance is None else variance)
        # Regressing every point on the scores gives the components again for those that were in the PCA.
        modes = np.einsum("mk,mnd->knd", pca.codes / (pca.codes**2).sum(0), tangents - tangents.mean(0))
        face = None if images is None else average(images, shapes, size=_picture_size(images), scheme=scheme)
        return cls(scheme, mean, pca, modes, face)

    @property
    def deviations(self) -> np.ndarray:
        """Each component's standard deviation `(K,)` among the fitted faces."""
        return np.sqrt(self.pca.variances)

    @property
    def explained(self) -> np.ndarray:
        """Each component's share `(K,)` of the fitted faces' variance."""
        return self.pca.variances / self.pca.total

    def score(self, points: ArrayLike) -> np.ndarray:
        """The scores `(K,)` of one face's points, or `(M, K)` of several faces'."""
        tangents = _tangents(as_shapes(points, self.scheme)[0], self.mean, self.scheme)
        scores = self.pca.encode(tangents[:, self.scheme.scored].reshape(len(tangents), -1))
        return scores[0] if np.ndim(points) == 2 else scores

    def shape(self, scores: ArrayLike = ()) -> np.ndarray:
        """The points `(N, 2)` that have these scores on the leading components, and 0 on the others."""
        scores = np.asarray(scores, float)
        if scores.ndim != 1 or len(scores) > len(self.modes) or not np.isfinite(scores).all():
            raise InputError(f"a shape takes a row of up to {len(self.modes)} finite scores")
        tangent = np.tensordot(scores, self.modes[: len(scores)], 1)
        tangent[self.scheme.scored] += self.pca.mean.reshape(-1, 2)
        away = float((tangent[self.scheme.scored] ** 2).sum())
        if away >= 1:
            raise InputError("no shape lies that far from the mean")
        return tangent + np.sqrt(1 - away) * self.mean

    def sample(
        self, count: int, seed: int = 0, spread: float = 1.0, fixed: Mapping[int, float] | None = None
    ) -> np.ndarray:
        """Scores `(count, K)` of new faces, from a normal distribution `spread` times as wide as the fitted faces'.

        `fixed` holds components, numbered from 1, at so many standard deviations.
        """
        if not 1 <= count <= MAX_SAMPLES:
            raise InputError(f"the number of faces must be from 1 to {MAX_SAMPLES:,}, not {count}")
        if seed < 0 or not 0 <= spread < np.inf:
            raise InputError("the seed and the spread must be 0 or more")
        amounts = spread * np.random.default_rng(seed).standard_normal((count, len(self.modes)))
        for number, amount in (fixed or {}).items():
            if not 1 <= number <= len(self.modes):
                raise InputError(f"there is no component {number}: this space has 1 to {len(self.modes)}")
            amounts[:, number - 1] = amount
        return amounts * self.deviations

    def render(self, scores: ArrayLike = ()) -> Portrait:
        """The average face in the `shape` of these scores."""
        if self.face is None:
            raise InputError("this face space was fitted without images, so it has no face to draw")
        return reshape(self.face.image, self.face.points, self.shape(scores), scheme=self.scheme)

    def save(self, path: str | Path) -> None:
        """Write an `.npz`."""
        arrays = {f"pca_{name}": array for name, array in vars(self.pca).items()}
        arrays |= {"mean": self.mean, "modes": self.modes}
        arrays |= {} if self.face is None else {"image": self.face.image, "points": self.face.points}
        header = {"scheme": self.scheme.to_dict(), "point_names": self.point_names, "points_format": self.points_format}
        saved.save(path, KIND, header, **arrays)

    @classmethod
    def load(cls, path: str | Path) -> "FaceSpace":
        """Read what `save` wrote."""
        header, arrays = saved.load(path, KIND)
        with blame(path):
            try:
                pca = PCA(**{name[4:]: array for name, array in arrays.items() if name.startswith("pca_")})
                face = Portrait(arrays["image"], arrays["points"]) if "image" in arrays else None
                scheme, names = Scheme.from_dict(header["scheme"]), tuple(header["point_names"] or ()) or None
                check_choice("landmark format", header["points_format"], WRITABLE)
                return cls(scheme, arrays["mean"], pca, arrays["modes"], face, names, header["points_format"])
            except (KeyError, TypeError):
                raise InputError("the face space is damaged") from None


def _tangents(shapes: np.ndarray, mean: np.ndarray, scheme: Scheme) -> np.ndarray:
    """Partial tangent coordinates `(M, N, 2)`: each aligned shape, less its projection on the mean."""
    aligned = as_real(turned(unit(shapes, scheme.scored), unit(mean, scheme.scored), scheme.scored))
    overlaps = (aligned * mean)[:, scheme.scored].sum((1, 2))
    return aligned - overlaps[:, None, None] * mean


def _picture_size(images: Sequence[Photo]) -> tuple[int, int] | None:
    """A smaller canvas, if the photos are very large."""
    width, height = image_size(images[0]) if len(images) else (1, 1)
    factor = MAX_PICTURE_SIDE / max(width, height)
    return (round(width * factor), round(height * factor)) if factor < 1 else None
