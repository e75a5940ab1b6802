"""Running an exported landmark network on one face."""

import math
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from facespace.formats.face import Face
from facespace.formats.onnx_model import OnnxModel
from facespace.geometry.align import invert, move, scaling
from facespace.geometry.regions import region_of, region_to_crop
from facespace.geometry.resample import network_input, size_of
from facespace.geometry.schemes import Scheme
from facespace.geometry.scores import nme, steady_scale

HALF_CONFIDENCE_NME = 10.0
HOPELESS = 0.12  # a pass with less confidence than this is not followed up
MIN_CONFIDENCE = 0.5  # a find with less is no face
# A face's expected NME from its two passes. Each of the network's two estimates counts for a little under half, and
# the passes' distance makes up the rest, so that an ordinary face's figure stays near its real error.
PER_OWN_ESTIMATE, PER_DISAGREEMENT = 0.44, 0.46
SCATTER_SHARE = 0.6  # of a point's doubt; least squares on 300-W's validation faces gives 0.5 to 0.7
# What the two passes multiply a region by, and add to it. The second is mirrored too, so their errors partly cancel.
ZOOMS, TILTS = (0.97, 1.03), (0.03, -0.03)


@dataclass(frozen=True, eq=False)
class Sighting:
    """One pass: the points `(N, 2)`, the NME that the network expects them to have, and their own region."""

    points: np.ndarray
    expected_nme: float
    region: np.ndarray

    @property
    def confidence(self) -> float:
        """From 0 to 1."""
        return confidence(self.expected_nme)


def confidence(expected_nme: float) -> float:
    """0.9 at an expected NME of 3.3%, 0.5 at 10%, and 0.1 at 30%."""
    return 1 / (1 + (expected_nme / HALF_CONFIDENCE_NME) ** 2)


class LandmarkModel:
    """An exported network, with the scheme and the framing that it was trained on."""

    def __init__(self, path: str | Path, threads: int | None = None) -> None:
        self.network = OnnxModel(path, "landmarks", threads)
        self.header = self.network.header
        self.scheme, self.size = Scheme.from_dict(self.header["scheme"]), tuple(self.header["size"])
        self.sees_whole = self.header["framing"] == "whole"
        self._upright = np.array(self.header["upright"]) if self.header["framing"] == "upright" else None

    def region(self, points: np.ndarray) -> np.ndarray:
        """The region that this network would like to be shown, for a face with these points."""
        kept = self.scheme.scored
        return region_of(points[kept], None if self._upright is None else self._upright[kept])

    @property
    def frames_itself(self) -> bool:
        """Whether it was trained on level faces in regions that its own points give, and not on exact boxes."""
        return self._upright is not None

    def _run(self, image: np.ndarray, view: np.ndarray, mirrored: bool = False) -> Sighting:
        crop = network_input(image, view, self.size)
        points, *doubt = self.network.run(np.ascontiguousarray(crop[:, ::-1]) if mirrored else crop)
        points = self.scheme.flip(points, self.size[0]) if mirrored else points
        points = move(invert(view), points)
        return Sighting(points, math.exp(doubt[0]) if doubt else 0.0, self.region(points))

    def once(self, image: np.ndarray, region: np.ndarray, mirrored: bool = False) -> Sighting:
        """One pass over `region`. A scheme without mirror pairs is never `mirrored`."""
        view = region_to_crop(region, self.size, self.header["margin"])
        return self._run(image, view, mirrored and self.scheme.mirror is not None)

    def whole(self, image: np.ndarray) -> Face:
        """The face of a whole picture, for a network trained on whole pictures."""
        return self.face(self._run(image, scaling(*np.divide(self.size, size_of(image)))))

    def face(self, seen: Sighting) -> Face:
        """The face that one pass gives."""
        return Face(seen.points, seen.confidence, self.scheme)

    def locate(self, image: np.ndarray, region: np.ndarray) -> Face:
        """The face that lies roughly in `region`: a pass to frame it, and `measure`."""
        first = self.once(image, region)
        if not self.frames_itself or first.confidence < HOPELESS:
            return self.face(first)
        return self.measure(image, first.region, first.points)

    def measure(self, image: np.ndarray, region: np.ndarray, earlier: np.ndarray | None = None) -> Face:
        """The mean of two passes over the face that `region` frames. `earlier` points help to say which are unsure."""
        return self.seconded(image, self.once(image, _varied(region, 0) if self.frames_itself else region), earlier)

    def seconded(self, image: np.ndarray, first: Sighting, earlier: np.ndarray | None = None) -> Face:
        """The mean of a `first` pass and a mirrored one.

        Where the passes disagree the face is hard or is no face, so their distance lowers the confidence.
        """
        if self._upright is None or first.confidence < HOPELESS:
            return self.face(first)
        second = self.once(image, _varied(first.region, 1), mirrored=True)
        points = (first.points + second.points) / 2
        scale = steady_scale(points, self.scheme, self._upright)
        apart = float(nme(first.points, second.points, scale))
        expected = PER_OWN_ESTIMATE * (first.expected_nme + second.expected_nme) + PER_DISAGREEMENT * apart
        passes = [first.points, second.points, *([] if earlier is None else [earlier])]
        return Face(points, confidence(expected), self.scheme, self._shares(np.array(passes)) * expected / 100 * scale)

    def _shares(self, passes: np.ndarray) -> np.ndarray:
        """Each point's expected error as a multiple of the face's, by how far the passes `(P, N, 2)` scatter there."""
        scatter = np.linalg.norm(passes - passes.mean(0), axis=-1).mean(0) + 1e-9
        return 1 - SCATTER_SHARE + SCATTER_SHARE * scatter / scatter[self.scheme.scored].mean()


def _varied(region: np.ndarray, number: int) -> np.ndarray:
    return region * (1, 1, ZOOMS[number], 1) + (0, 0, 0, TILTS[number])
