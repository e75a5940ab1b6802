"""Identifying a face from part of a photo, in a small gallery of people who agreed to it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import cv2
import numpy as np
from scipy.special import stdtrit

from facespace.eigenfaces.framing import Framing
from facespace.errors import InputError
from facespace.formats import saved
from facespace.formats.images import Photo, as_image, image_size, loaded, to_uint8
from facespace.geometry.align import as_points
from facespace.geometry.pca import PCA
from facespace.geometry.resample import resample, size_of
from facespace.identify import PHOTO_KIND
from facespace.identify.locating import likely_views
from facespace.identify.parts import feature_types, measure, part_mask
from facespace.identify.patches import Patches
from facespace.parallel import in_parallel

SIZE, MARGIN = (92, 112), 1.15
MAX_PHOTOS = 10_000
SHARPNESS = 6.0  # a few patches that match very well count for more than many that match a little
STRANGERS = 0.02  # the share of strangers that the threshold is set to accept
FEW_PEOPLE, FEW_PEOPLE_THRESHOLD = 5, 0.7  # too few to measure a threshold on


@dataclass(frozen=True, eq=False)
class Match:
    """Everyone's score, best first, and the aligned `picture` `(H, W, 3)` of which `visible` `(H, W)` counted."""

    ranking: list[tuple[str, float]]
    picture: np.ndarray
    visible: np.ndarray
    threshold: float

    @property
    def name(self) -> str | None:
        """The best person, or None for "no match"."""
        return self.ranking[0][0] if self.ranking[0][1] >= self.threshold else None


class PhotoGallery:
    """Aligned `pictures` `(N, H, W, 3)`, each with a person's name. `enrol` makes one from plain photos."""

    def __init__(
        self, pictures: np.ndarray, names: Sequence[str], framing: Framing, measures: np.ndarray | None = None
    ) -> None:
        if not 1 <= len(pictures) == len(names) <= MAX_PHOTOS:
            raise InputError(f"a gallery needs from 1 to {MAX_PHOTOS:,} photos, each with a name")
        self.pictures, self.names, self.framing, self.measures = pictures, list(names), framing, measures
        self.people = list(dict.fromkeys(self.names))
        self._owners = np.array([self.people.index(name) for name in self.names])
        self._thresholds: dict[bytes, float] = {}
        self.notes: list[str] = []

    @classmethod
    def enrol(
        cls, images: Sequence[Photo] | np.ndarray, names: Sequence[str], points: np.ndarray | None = None
    ) -> "PhotoGallery":
        """Align photos by their `points` `(photos, N, 2)`. Without points, they are taken as framed alike already."""
        if points is None:
            width, height = image_size(images[0])
            framing = Framing("none", (SIZE[0], round(SIZE[0] * height / width)), grey=False)
        else:
            framing = Framing.around(points := np.asarray(points), "landmarks", SIZE, grey=False, margin=MARGIN)
        pictures = in_parallel(
            lambda i: framing.apply(loaded(images[i]), None if points is None else points[i]), range(len(images))
        )
        gallery = cls(np.array(list(pictures)), names, framing)
        if points is not None and points.shape[1] == 68:
            each = np.array([measure(face, np.asarray(framing.shape)) for face in points])
            gallery.measures = np.array(
                [each[gallery._owners == person].mean(0) for person in range(len(gallery.people))]
            )
        return gallery

    @cached_property
    def _patches(self) -> Patches:
        return Patches(self.pictures)

    def scores(self, picture: np.ndarray, visible: np.ndarray) -> np.ndarray:
        """Each person's similarity, up to 1, to the visible pixels of an aligned picture."""
        cosines, shares = self._patches.compare(picture, visible)
        if not len(shares):
            raise InputError("too little of the face is visible")
        best = np.full((len(self.people), len(shares)), -1.0)
        np.maximum.at(best, self._owners, cosines.T)  # each patch may come from another of the person's photos
        return np.log(np.exp(SHARPNESS * best) @ shares / shares.sum()) / SHARPNESS

    def threshold(self, visible: np.ndarray) -> float:
        """The score that few strangers reach on this part, measured by matching people against everyone else."""
        if len(self.people) < FEW_PEOPLE:
            return FEW_PEOPLE_THRESHOLD
        if (key := visible.tobytes()) not in self._thresholds:
            rows = np.unique(np.linspace(0, len(self.names) - 1, 48).astype(int))
            scores = in_parallel(
                lambda row: np.delete(self.scores(self.pictures[row], visible), self._owners[row]).max(), rows
            )
            best, count = np.fromiter(scores, float), len(set(self._owners[rows]))
            reach = stdtrit(count - 1, 1 - STRANGERS) * np.sqrt(1 + 1 / count)  # a one-sided prediction interval
            self._thresholds[key] = float(best.mean() + max(reach * best.std(ddof=1), 0.02))
        return self._thresholds[key]

    def match(
        self,
        image: np.ndarray,
        parts: Sequence[str] | str = "whole",
        *,
        mask: np.ndarray | None = None,
        points: np.ndarray | None = None,
        threshold: float | None = None,
    ) -> Match:
        """Rank the people by the named `parts` of a photo, and of those only where `mask` `(H, W)` is true."""
        image = as_image(image)
        shown = np.ones(image.shape[:2], bool) if mask is None else np.asarray(mask, bool)
        if shown.shape != image.shape[:2]:
            raise InputError(f"the mask must have the photo's shape {image.shape[:2]}, not {shown.shape}")
        image = image if mask is None else np.where(shown[..., None], image, np.uint8(128))
        size = self.framing.size
        part = part_mask([parts] if isinstance(parts, str) else parts, size, self.framing.shape)
        if self.framing.shape is None or points is not None:
            views = [self.framing.view(size_of(image), points)]
        else:
            views = likely_views(image, to_uint8(self.pictures.mean(0)), self.framing.shape, part, mask is not None)
        tries = []
        for view in views:
            picture, visible = (
                resample(image, view, size),
                part & (resample(shown * np.uint8(255), view, size, (0, 0, 0)) > 250),
            )
            if visible.sum() >= 0.03 * visible.size:
                tries.append((self.scores(picture, visible), picture, visible))
        if not tries:
            raise InputError("too little of the face is visible")
        scores, picture, visible = max(tries, key=lambda attempt: attempt[0].max())
        ranking = [(self.people[person], float(scores[person])) for person in np.argsort(-scores, kind="stable")]
        nearly_all = visible.sum() > 0.9 * part.sum()
        return Match(
            ranking,
            picture,
            visible,
            self.threshold(part if nearly_all else visible) if threshold is None else threshold,
        )

    @cached_property
    def _pca(self) -> PCA:
        both = np.concatenate([self.pictures, self.pictures[:, :, ::-1]])
        return PCA.fit(both.reshape(len(both), -1), 300)

    def predict(self, picture: np.ndarray, visible: np.ndarray) -> np.ndarray:
        """The whole face: the visible pixels, and for the rest what the gallery's eigenfaces make most likely."""
        pca, known = self._pca, np.repeat(visible.ravel(), 3)
        seen = pca.components[:, known]
        noise = 0.05 * known.sum() * 20.0**2  # neighbouring pixels err together, so they count as far fewer
        codes = np.linalg.solve(
            seen @ seen.T + np.diag(noise / pca.variances), seen @ (picture.ravel() - pca.mean)[known]
        )
        inside = (cv2.GaussianBlur(np.float32(visible), (0, 0), 2) * 2 - 1).clip(0)[..., None] * visible[..., None]
        return to_uint8(inside * picture + (1 - inside) * pca.decode(codes).reshape(picture.shape))

    def _measured(self) -> np.ndarray:
        if self.measures is None:
            raise InputError("named features need a gallery that was enrolled with 68 landmarks")
        return self.measures

    def describe(self, points: np.ndarray) -> dict[str, int]:
        """The named feature types, from 0 to 4, of a face with these points."""
        everyone, mean = self._measured(), np.asarray(self.framing.shape)
        return feature_types(measure(as_points(points, mean), mean), everyone)

    @property
    def features(self) -> dict[str, dict[str, int]]:
        """Each person's named feature types, ready for a `FeatureGallery`."""
        everyone = self._measured()
        return {name: feature_types(own, everyone) for name, own in zip(self.people, everyone, strict=True)}

    def save(self, path: str | Path) -> None:
        """Write an `.npz`. It holds a small picture of each enrolled face."""
        arrays = {"pictures": self.pictures} | ({} if self.measures is None else {"measures": self.measures})
        saved.save(path, PHOTO_KIND, {"names": self.names, "framing": self.framing.to_dict()}, **arrays)

    @classmethod
    def load(cls, path: str | Path) -> "PhotoGallery":
        """Read what `save` wrote."""
        header, arrays = saved.load(path, PHOTO_KIND)
        return cls(arrays["pictures"], header["names"], Framing.from_dict(header["framing"]), arrays.get("measures"))
