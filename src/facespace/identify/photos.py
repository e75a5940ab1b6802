"""Identifying a face from part of a photo, in a small gallery of people who agreed to it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, fields
from functools import cached_property
from pathlib import Path
from threading import Lock
from typing import Any

import cv2
import numpy as np
from threadpoolctl import threadpool_limits

from facespace.eigenfaces.framing import Framing
from facespace.errors import InputError, blame
from facespace.formats import saved
from facespace.formats.images import Photo, as_image, image_size, loaded, photos_in, read_image, to_uint8
from facespace.geometry.align import as_points
from facespace.geometry.pca import PCA
from facespace.geometry.resample import resample, size_of
from facespace.identify import PHOTO_KIND
from facespace.identify.duplicates import identities
from facespace.identify.gradients import Window
from facespace.identify.locating import likely_views
from facespace.identify.parts import feature_types, measure, part_mask
from facespace.identify.patches import Patches
from facespace.identify.scoring import Scorer
from facespace.identify.threshold import measure_threshold
from facespace.landmarks.portraits import PointSource, Runner, run_all
from facespace.parallel import in_parallel

SIZE, MARGIN = (92, 112), 1.15
MAX_PHOTOS = 10_000
LEAST_VISIBLE = 0.03  # of the frame
NEARLY_ALL = 0.9  # of a part: with so much in the photo, the part's own threshold serves
MEAN_OF = 200  # pictures, from which the mean face is taken
METHOD = 1  # raise it when patches or thresholds change: those in older files are then computed anew
_BUSY = Lock()


@contextmanager
def _on_every_core() -> Iterator[None]:
    """For work that spreads over the cores itself: other matches wait for its result, and BLAS adds no threads."""
    with _BUSY, threadpool_limits(1):
        yield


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
        numbers = {name: number for number, name in enumerate(self.people)}
        self._owners = np.array([numbers[name] for name in self.names])
        self._whole = np.ones(pictures.shape[1:3], bool)
        self._thresholds: dict[bytes, float] = {}

    @classmethod
    def enrol(
        cls, images: Sequence[Photo] | np.ndarray, names: Sequence[str], points: np.ndarray | None = None
    ) -> "PhotoGallery":
        """Align photos by their `points` `(photos, N, 2)`. Without points, they are taken as framed alike already."""
        if not len(images):
            raise InputError("there are no photos to enrol")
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

    @classmethod
    def from_folder(
        cls, folder: str | Path, as_is: bool = False, *, source: PointSource | None = None, run: Runner = run_all
    ) -> "PhotoGallery":
        """Enrol a folder in which a subfolder's name, or a loose photo's, is the person's.

        Points come from `source`: by default, from a file beside a photo, or else by detection. `as_is` uses none.
        """
        photos, points = photos_in(folder), None
        if len(photos) > MAX_PHOTOS:
            raise InputError(f"{folder}: {len(photos):,} photos are over a gallery's limit of {MAX_PHOTOS:,}")
        with blame(folder):
            if as_is:
                photos = [photo for photo, _ in run(read_image, photos, "Reading")]
            else:
                faces = (source or PointSource(threads=1)).chosen(photos, run)
                photos, points = list(faces), np.array([face.points for face in faces.values()])
            return cls.enrol(photos, [photo.relative_to(folder).with_suffix("").parts[0] for photo in photos], points)

    @cached_property
    def _patches(self) -> Patches:
        with _on_every_core():
            return Patches.fit(self.pictures)

    @cached_property
    def _identities(self) -> np.ndarray:
        patches = self._patches
        with _on_every_core():
            return identities(self.pictures, patches, self._owners)

    @property
    def duplicates(self) -> list[list[str]]:
        """The groups of names whose photos look like one person's."""
        shared = np.flatnonzero(np.bincount(self._identities) > 1)
        return [[self.people[person] for person in np.flatnonzero(self._identities == each)] for each in shared]

    @property
    def notes(self) -> list[str]:
        """What whoever enrols should know."""
        return [f"These look like one person under several names: {', '.join(names)}." for names in self.duplicates]

    def scorer(self, visible: np.ndarray) -> Scorer:
        """What scores any aligned picture on these pixels."""
        return Scorer(self._patches, self._owners, Window(visible))

    def scores(self, picture: np.ndarray, visible: np.ndarray) -> np.ndarray:
        """Each person's similarity, up to 1, to the visible pixels of an aligned picture."""
        scorer = self.scorer(visible)
        return scorer.scores(scorer.probe(picture))

    def threshold(self, visible: np.ndarray) -> float:
        """The score that few strangers reach on this part, measured by matching people against everyone else."""
        if (key := visible.tobytes()) not in self._thresholds:
            scorer, same = self.scorer(visible), self._identities
            with _on_every_core():
                if key not in self._thresholds:
                    self._thresholds[key] = measure_threshold(scorer, self.pictures, self._owners, same)
        return self._thresholds[key]

    @cached_property
    def _mean(self) -> np.ndarray:
        return to_uint8(self.pictures[:: 1 + len(self.pictures) // MEAN_OF].mean(0))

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
            views = likely_views(image, self._mean, self.framing.shape, part, mask is not None)
        picture, visible = self._best_view(image, shown, part, views)
        scores = self.scores(picture, visible)
        ranking = [(self.people[person], float(scores[person])) for person in np.argsort(-scores, kind="stable")]
        if threshold is None:
            threshold = self.threshold(part if visible.sum() > NEARLY_ALL * part.sum() else visible)
        return Match(ranking, picture, visible, threshold)

    def _best_view(
        self, image: np.ndarray, shown: np.ndarray, part: np.ndarray, views: Sequence[np.ndarray]
    ) -> tuple[np.ndarray, np.ndarray]:
        """The aligned picture and its visible pixels, under that of `views` in which someone scores best."""
        size, tries = self.framing.size, []
        for view in views:
            visible = part & (resample(shown * np.uint8(255), view, size, (0, 0, 0)) > 250)
            if visible.mean() >= LEAST_VISIBLE:
                tries.append((resample(image, view, size), visible))
        if not tries:
            raise InputError("too little of the face is visible")

        def best_score(attempt: tuple[np.ndarray, np.ndarray]) -> float:
            scorer = self.scorer(attempt[1])
            return scorer.best(scorer.probe(attempt[0]))[1]

        return tries[0] if len(tries) == 1 else max(tries, key=best_score)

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
        arrays = {"pictures": self.pictures, "identities": self._identities}
        arrays |= {f"patches_{name}": array for name, array in vars(self._patches).items()}
        if self.measures is not None:
            arrays["measures"] = self.measures
        header: dict[str, Any] = {"names": self.names, "framing": self.framing.to_dict(), "method": METHOD}
        header["threshold"] = self.threshold(self._whole)
        saved.save(path, PHOTO_KIND, header, **arrays)

    @classmethod
    def from_arrays(cls, header: dict[str, Any], arrays: dict[str, np.ndarray]) -> "PhotoGallery":
        """A gallery from what `saved.load` gives. Patches that the file lacks are computed when they are needed."""
        gallery = cls(arrays["pictures"], header["names"], Framing.from_dict(header["framing"]), arrays.get("measures"))
        if header.get("method") == METHOD:
            gallery._patches = Patches(*(arrays[f"patches_{field.name}"] for field in fields(Patches)))
            gallery._identities = arrays["identities"]
            gallery._thresholds[gallery._whole.tobytes()] = header["threshold"]
        return gallery

    @classmethod
    def load(cls, path: str | Path) -> "PhotoGallery":
        """Read what `save` wrote."""
        return cls.from_arrays(*saved.load(path, PHOTO_KIND))
