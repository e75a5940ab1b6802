"""Score one trained landmark network on its test set, from true boxes or whole pictures, beside the mean shape."""

import numpy as np

from facespace.datasets.cache import Cache
from facespace.datasets.readers import read_imm, read_w300
from facespace.figures import accuracy
from facespace.figures.section import Section
from facespace.formats.files import read_json
from facespace.formats.images import read_image
from facespace.formats.spreadsheet import write_csv
from facespace.geometry.align import invert, move
from facespace.geometry.regions import region_of, region_to_crop
from facespace.geometry.scores import face_scale, nme, summarise
from facespace.landmarks.model import LandmarkModel
from facespace.parallel import in_parallel
from facespace.workspace.settings import stage

TITLES = {
    "nose": ("Nose tip", "A CNN finds the nose tip in a whole grey 80x60 photo. Scored on IMM people 33 to 40."),
    "points58": ("58 points", "A CNN finds the 58 IMM points in a whole grey photo. Scored on people 33 to 40."),
    "detector": (
        "68 points",
        "A ResNet18 finds the 68 points from each face's true box. Scored on 300-W's common set.",
    ),
}

with stage() as (params, (trained, raw, prepared, out, metrics, curve)):
    model, cache = LandmarkModel(trained / "model.onnx", 1), Cache(prepared)
    read = read_imm if model.sees_whole else read_w300
    samples = read(raw, params["prepare"][raw.name]["validation"])
    train, test = ([sample for sample in samples if sample.split == split] for split in ("train", "test"))
    faces, only = np.array([sample.points for sample in test]), model.header["only"]

    def box_view(points: np.ndarray) -> np.ndarray:
        """The mean shape is placed by all that the network is told: the box, or for whole pictures nothing."""
        return np.eye(2, 3) if model.sees_whole else region_to_crop(region_of(points), (1, 1))

    def predict(row: int) -> np.ndarray:
        image = read_image(test[row].photo)
        return (model.whole(image) if model.sees_whole else model.locate(image, region_of(faces[row]))).points

    mean = np.mean([move(box_view(sample.points), sample.points) for sample in train], 0)
    guesses = {
        "model": np.array(list(in_parallel(predict, range(len(test))))),
        "mean shape": np.array([move(invert(box_view(face)), mean)[only] for face in faces]),
    }
    truth, scale, units = faces[:, only], face_scale(faces, cache.scheme), np.array([sample.unit for sample in test])
    errors = {name: nme(points, truth, scale) for name, points in guesses.items()}

    section = Section(out, *TITLES[trained.name], [cache.source])
    scores = {name: summarise(points, truth, scale, units) for name, points in guesses.items()}
    section.table("test", scores, f"Errors over {len(test)} test faces; pixels are the original photo's.")
    section.table("training", {"this machine": read_json(trained / "timing.json")}, "The training's cost.")
    section.copy("batch.jpg", trained / "batch.png", "An augmented batch.")
    section.copy("curves.png", trained / "curves.png", "Training loss and validation error.")
    figure = accuracy.extremes(lambda row: read_image(test[row].photo), faces, truth, guesses["model"], errors["model"])
    section.figure("extremes.jpg", figure, "The best cases, then the worst. Truth is green, prediction red.")
    section.figure("cumulative.png", accuracy.cumulative(errors, 25), "Cumulative error.")
    section.copy("filters.png", trained / "filters.png", "The first layer's filters.")
    section.save(metrics)
    write_csv(curve, [("nme", "share"), *((e, (i + 1) / len(test)) for i, e in enumerate(np.sort(errors["model"])))])
