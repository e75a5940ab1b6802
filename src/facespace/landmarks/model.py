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
from facespace.geometry.scores import face_scale, nme

HALF_CONFIDENCE_NME = 10.0
HOPELESS = 0.12  # a first pass with less confidence than this is not followed up
MIN_CONFIDENCE = 0.5  # a find with less is no face
# A face's expected NME from its second and third passes. Each of the network's two estimates counts for a little
# under half, and the passes' distance makes up the rest, so that an ordinary face's figure stays near its real error.
PER_OWN_ESTIMATE, PER_DISAGREEMENT = 0.44, 0.46
SCATTER_SHARE = 0.6  # of a point's doubt; least squares on 300-W's validation faces gives 0.5 to 0.7
FURTHER_VIEWS = ((0.94, 0.05, False), (1.06, -0.05, True))  # zoom, tilt and mirroring; their errors partly cancel


@dataclass(frozen=True, eq=False)
class Sighting:
    """A face's passes so far, each `(N, 2)`, the region that they agree on, and the NME expected of their mean."""

    passes: list[np.ndarray]
    region: np.ndarray
    expected_nme: float

    @property
    def points(self) -> np.ndarray:
        """The passes' mean."""
        return np.mean(self.passes, 0)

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

    def _run(self, image: np.ndarray, view: np.ndarray, mirrored: bool = False) -> tuple[np.ndarray, float]:
        crop = network_input(image, view, self.size)
        points, *doubt = self.network.run(np.ascontiguousarray(crop[:, ::-1]) if mirrored else crop)
        points = self.scheme.flip(points, self.size[0]) if mirrored else points
        return move(invert(view), points), math.exp(doubt[0]) if doubt else 0.0

    def once(self, image: np.ndarray, region: np.ndarray, mirrored: bool = False) -> tuple[np.ndarray, float]:
        """One pass: the points `(N, 2)`, and the NME that the network expects them to have.

        A scheme without mirror pairs is never `mirrored`.
        """
        view = region_to_crop(region, self.size, self.header["margin"])
        return self._run(image, view, mirrored and self.scheme.mirror is not None)

    def whole(self, image: np.ndarray) -> Face:
        """The face of a whole picture, for a network trained on whole pictures."""
        points, expected = self._run(image, scaling(*np.divide(self.size, size_of(image))))
        return Face(points, confidence(expected), self.scheme)

    def locate(self, image: np.ndarray, region: np.ndarray) -> Face:
        """The face in `region`."""
        return self.refine(image, self.sight(image, region))

    def sight(self, image: np.ndarray, region: np.ndarray) -> Sighting:
        """Enough passes to say whether `region` holds a face. The first only frames it, and the third is mirrored.

        Where the second and third disagree the face is hard or is no face, so their distance lowers the confidence.
        """
        first, expected = self.once(image, region)
        if self._upright is None or confidence(expected) < HOPELESS:  # trained on exact boxes, or plainly no face
            return Sighting([first], region, expected)
        second, of_second = self.once(image, self.region(first))
        region = self.region(second)
        third, of_third = self.once(image, region, mirrored=True)
        apart = float(nme(second, third, face_scale((second + third) / 2, self.scheme)))
        expected = PER_OWN_ESTIMATE * (of_second + of_third) + PER_DISAGREEMENT * apart
        return Sighting([second, third], region, expected)

    def refine(self, image: np.ndarray, sighting: Sighting) -> Face:
        """The mean of a sighting's passes and, if it is a face, of the further views."""
        passes = list(sighting.passes)
        if len(passes) == 1:
            return Face(passes[0], sighting.confidence, self.scheme)
        if sighting.confidence >= MIN_CONFIDENCE:
            for zoom, tilt, mirrored in FURTHER_VIEWS:
                view = sighting.region * (1, 1, zoom, 1) + (0, 0, 0, tilt)
                passes.append(self.once(image, view, mirrored)[0])
        doubts = self._doubts(np.array(passes), sighting.expected_nme)
        return Face(np.mean(passes, 0), sighting.confidence, self.scheme, doubts)

    def _doubts(self, passes: np.ndarray, expected_nme: float) -> np.ndarray:
        """Each point's expected error in pixels: the face's, shared out by how far the passes `(P, N, 2)` scatter."""
        points = passes.mean(0)
        scatter = np.linalg.norm(passes - points, axis=-1).mean(0) + 1e-9
        shares = 1 - SCATTER_SHARE + SCATTER_SHARE * scatter / scatter[self.scheme.scored].mean()
        return shares * expected_nme / 100 * face_scale(points, self.scheme)
