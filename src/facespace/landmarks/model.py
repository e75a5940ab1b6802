"""Running an exported landmark network on one face."""

import math
from pathlib import Path

import numpy as np

from facespace.formats.onnx_model import OnnxModel
from facespace.formats.points import Face
from facespace.geometry.align import invert, move, scaling
from facespace.geometry.regions import region_of, region_to_crop
from facespace.geometry.resample import network_input, size_of
from facespace.geometry.schemes import Scheme
from facespace.geometry.scores import face_scale, nme

HALF_CONFIDENCE_NME = 10.0
HOPELESS = 0.12  # a first pass with less confidence than this is not followed up
MIN_CONFIDENCE = 0.5  # a find with less is no face
FURTHER_VIEWS = ((0.94, 0.05, False), (1.06, -0.05, True))  # zoom, tilt and mirroring; their errors partly cancel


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
        return region_of(points, self._upright)

    def _run(self, image: np.ndarray, view: np.ndarray, mirrored: bool = False) -> tuple[np.ndarray, float]:
        crop = network_input(image, view, self.size)
        points, *doubt = self.network.run(np.ascontiguousarray(crop[:, ::-1]) if mirrored else crop)
        points = self.scheme.flip(points, self.size[0]) if mirrored else points
        return move(invert(view), points), math.exp(doubt[0]) if doubt else 0.0

    def once(self, image: np.ndarray, region: np.ndarray, mirrored: bool = False) -> tuple[np.ndarray, float]:
        """One pass: the points `(N, 2)`, and the NME that the network expects them to have."""
        return self._run(image, region_to_crop(region, self.size, self.header["margin"]), mirrored)

    def whole(self, image: np.ndarray) -> Face:
        """The face of a whole picture, for a network trained on whole pictures."""
        points, expected = self._run(image, scaling(*np.divide(self.size, size_of(image))))
        return Face(points, confidence(expected))

    def locate(self, image: np.ndarray, region: np.ndarray) -> Face:
        """The face in `region`. The first pass only frames it; the others, half of them mirrored, are averaged.

        Where the second and third disagree the face is hard or is no face, so their distance lowers the confidence.
        """
        points, expected = self.once(image, region)
        if self._upright is None or confidence(expected) < HOPELESS:  # trained on exact boxes, or plainly no face
            return Face(points, confidence(expected))
        second, expected = self.once(image, self.region(points))
        region, can_mirror = self.region(second), self.scheme.mirror is not None
        third, again = self.once(image, region, can_mirror)
        apart = float(nme(second, third, face_scale((second + third) / 2, self.scheme)))
        passes, trust = [second, third], confidence(0.44 * (expected + again) + 0.46 * apart)
        for zoom, tilt, mirrored in FURTHER_VIEWS if trust >= MIN_CONFIDENCE else ():
            passes.append(self.once(image, region * (1, 1, zoom, 1) + (0, 0, 0, tilt), mirrored and can_mirror)[0])
        return Face(np.mean(passes, 0), trust)
