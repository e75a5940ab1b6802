"""Make the editor's shape models, `src/facespace/editor/shape_models/*.npz`, from 300-W and London.

python -m tools.shape_models DIR    # DIR holds the fetched sets, as a workspace's data/raw does
"""

import sys
from pathlib import Path

import cv2
import numpy as np

from facespace.datasets import london, w300
from facespace.datasets.dataset import Sample
from facespace.datasets.record import provenance
from facespace.editor.shape_model import FOLDER, ShapeModel
from facespace.formats.images import read_image
from facespace.geometry.regions import region_of
from facespace.geometry.schemes import load_scheme
from facespace.landmarks.find import face_finder, find_faces
from facespace.landmarks.hardships import HARDSHIPS

VALIDATION = 0.05  # the share of 300-W that the shipped networks did not train on; it is kept for tuning
EVERY = 2  # half of the faces are plenty for 136 coordinates
BLUR, COVER = 1 / 35, 0.3  # in face widths: a blur's sigma, and the radius of a disc that covers part of the face


def hardened(sample: Sample, random: np.random.Generator) -> np.ndarray:
    """The network has trained on these faces, so it errs on them as on new ones only when they are hard to see."""
    image, side, kind = read_image(sample.photo), region_of(sample.points)[2], random.integers(4)
    if kind < 2:
        return HARDSHIPS[("sunglasses drawn on", "hand drawn over the mouth")[kind]](image, sample.points)[0]
    if kind == 2:
        return cv2.GaussianBlur(image, None, BLUR * side)
    centre = random.choice(sample.points).astype(int).tolist()
    return cv2.circle(image, centre, int(COVER * side), random.integers(0, 256, 3).tolist(), -1)


def source_of(folder: Path) -> dict[str, str]:
    """The record of a set that a model keeps: its variant, digest, credit and terms."""
    return {key: provenance(folder)[key] for key in ("variant", "digest", "credit")}


def main(raw: Path) -> None:
    """Fit and save both models."""
    network, random = face_finder("accurate").model, np.random.default_rng(0)
    samples = [sample for sample in w300.read_w300(raw / "w300", VALIDATION) if sample.split == "train"][::EVERY]
    found = [network.locate(hardened(sample, random), region_of(sample.points)).points for sample in samples]
    base = ShapeModel.of_detections(np.array(found), np.array([sample.points for sample in samples]))
    base.save(FOLDER / "ibug68.npz", source_of(raw / "w300"))

    samples = london.read_london(raw / "london")
    found = [find_faces(read_image(sample.photo))[0].points for sample in samples]
    truth = np.array([sample.points for sample in samples])
    model = ShapeModel.from_detections(np.array(found), truth, load_scheme("frl189"), base)
    model.save(FOLDER / "frl189.npz", source_of(raw / "london"))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
