"""One trained landmark network on its test set, from true boxes or whole pictures, beside the mean shape."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from facespace.datasets.dataset import Sample
from facespace.datasets.imm import read_imm
from facespace.datasets.record import provenance
from facespace.datasets.w300 import read_w300
from facespace.figures import accuracy
from facespace.figures.section import Headline, Section
from facespace.formats.files import read_json
from facespace.formats.images import read_image
from facespace.formats.spreadsheet import write_csv
from facespace.geometry.regions import region_of
from facespace.geometry.schemes import load_scheme
from facespace.geometry.scores import face_scale, nme, summarise
from facespace.landmarks.model import LandmarkModel
from facespace.parallel import in_parallel
from facespace.studies.baselines import mean_shape_guesses

CURVE_LIMIT = 25  # NME; wide enough to show the mean shape's curve too
TASKS = {  # a section's title, and what the model is for
    "nose": ("Nose tip", "a small CNN that finds the nose tip in a whole grey photo"),
    "points58": ("58 points", "a small CNN that finds 58 points in a whole grey photo"),
    "detector": ("68 points", "finds 68 points in a given box, and teaches “accurate” and “fast”"),
}
SETS = {  # the name, the reader, the scheme and the test faces
    "imm": ("IMM", read_imm, "imm58", "IMM's people 33 to 40"),
    "w300": ("300-W", read_w300, "ibug68", "300-W's common test set"),
}


class Scored(NamedTuple):
    """The test faces' labels that the model predicts, their scales, and its and the baseline's points."""

    truth: np.ndarray
    scale: np.ndarray
    guesses: dict[str, np.ndarray]

    def errors(self) -> dict[str, np.ndarray]:
        """Each guess's NME for each face."""
        return {name: nme(points, self.truth, self.scale) for name, points in self.guesses.items()}


def predict(model: LandmarkModel, sample: Sample) -> np.ndarray:
    """The model's points, from the whole picture if it was trained on those, and else from the true box."""
    image = read_image(sample.photo)
    return (model.whole(image) if model.sees_whole else model.locate(image, region_of(sample.points))).points


def score(model: LandmarkModel, train: Sequence[Sample], test: Sequence[Sample], scheme: str) -> Scored:
    """Run the model on `test`. The mean shape of `train` is told as much as the network: the box, or nothing."""
    faces, only = np.array([sample.points for sample in test]), model.header["only"]
    guesses = {
        "model": np.array(list(in_parallel(lambda sample: predict(model, sample), test))),
        "mean shape": mean_shape_guesses(train, test, boxed=not model.sees_whole)[:, only],
    }
    return Scored(faces[:, only], face_scale(faces, load_scheme(scheme)), guesses)


def study(model_file: Path, raw: Path, validation: float, out: Path, curve: Path) -> Section:
    """Score `models/NAME/model.onnx` on the set in `raw`, and write its cumulative errors to `curve`."""
    name, model = model_file.parent.name, LandmarkModel(model_file, 1)
    title, purpose = TASKS.get(name, (name, "a landmark network"))
    data, read, scheme, test_set = SETS[raw.name]
    samples = read(raw, validation)
    train, test = ([sample for sample in samples if sample.split == split] for split in ("train", "test"))
    scored = score(model, train, test, scheme)
    errors, units = scored.errors(), np.array([sample.unit for sample in test])

    section = Section(out, title, {data: provenance(raw)})
    shown = "the whole photo" if model.sees_whole else "true boxes"
    section.say(f"The model “{name}” is scored from {shown}, on {section.worded(data, test_set, 'drawn faces')}.")
    rows = {guess: summarise(points, scored.truth, scored.scale, units) for guess, points in scored.guesses.items()}
    section.table("test", rows, f"The exported model's errors on {len(test)} test faces, in their original photos.")
    ours, baseline = (rows[guess]["nme"] for guess in ("model", "mean shape"))
    section.headlines.append(Headline(name, purpose, f"NME from {shown}", "mean shape", ours, baseline))

    faces = np.array([sample.points for sample in test])
    figure = accuracy.extremes(
        lambda row: read_image(test[row].photo), faces, scored.truth, scored.guesses["model"], errors["model"]
    )
    section.figure("extremes.jpg", figure, "The best cases, then the worst. Labels are green, predictions red.")
    section.figure("cumulative.png", accuracy.cumulative(errors, CURVE_LIMIT), "How many faces are within each error.")
    shares = np.arange(1, len(test) + 1) / len(test)
    write_csv(curve, [("nme", "share"), *zip(np.sort(errors["model"]).tolist(), shares.tolist(), strict=True)])
    return section


def add_training(section: Section, figures: Path, timing: Path) -> None:
    """The training's own figures, and what it cost."""
    section.copy("curves.png", figures / "curves.png", "The loss and the validation error after each epoch.")
    section.copy("batch.jpg", figures / "batch.png", "An augmented batch.")
    section.copy("filters.png", figures / "filters.png", "The first layer's filters.")
    section.table("training", {"this run": read_json(timing)}, "The training's cost.")
