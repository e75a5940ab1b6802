"""Whether a newly trained network is worse than the shipped one, on validation data alone."""

from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path
from statistics import geometric_mean
from typing import Any

import numpy as np

from facespace.chernoff.space import ShapeSpace
from facespace.datasets.cache import Cache
from facespace.datasets.dataset import Sample
from facespace.datasets.london import read_london
from facespace.datasets.w300 import read_w300
from facespace.datasets.wflw import read_wflw
from facespace.datasets.wider import validation_scenes
from facespace.geometry.schemes import built_in
from facespace.geometry.scores import PAPER_LIMIT
from facespace.landmarks.evaluation import errors_of
from facespace.landmarks.find import FaceFinder
from facespace.studies.everyday import any_angle_outcomes, scene_scores
from facespace.studies.finding import hardship_errors
from facespace.studies.heads import shared_errors

HARDENED_EVERY = 4  # of the validation faces; each is searched for in eleven forms
Files = Mapping[str, Path]  # each network's file, by its name
Faults = dict[str, float]  # several measures of one network; each is better the lower it is


def is_worse(new: Faults, old: Faults) -> bool:
    """Worse overall: each measure's ratio counts alike."""
    return geometric_mean(new[measure] / old[measure] for measure in old) > 1


def judge_in(workspace: Path, params: Mapping[str, Any]) -> Callable[[str, Files], Faults]:
    """A function that measures the network of one name among some files, on the data of `workspace`."""
    raw = workspace / "data/raw"

    def validating(name: str, read: Callable[[Path, float], list[Sample]]) -> list[Sample]:
        return [sample for sample in read(raw / name, share(name)) if sample.split == "val"]

    def share(name: str) -> float:
        return params["datasets"][name]["prepare"]["validation"]

    @cache
    def of_68(model: Path, proposer: Path, scout: Path) -> Faults:
        finder, faces = FaceFinder(model, proposer, 1, scout), validating("w300", read_w300)
        counts = scene_scores(finder, validation_scenes(raw / "wider", share("wider")))
        return {
            "300-W": _capped(finder, faces, "ibug68"),
            "300-W, any angle": _capped_mean(errors_of(any_angle_outcomes(finder, faces), finder.model.scheme)),
            "300-W, made harder": _capped_mean(hardship_errors({"": finder}, faces[::HARDENED_EVERY]).ravel()),
            "WFLW": _capped(finder, read_wflw(raw / "wflw"), "wflw98"),
            "WIDER, missed or false": counts["faces"] * (1 - counts["found_percent"] / 100) + counts["false_faces"],
        }

    def judge(name: str, files: Files) -> Faults:
        if name == "autoencoder":
            return {"Helen": _reconstruction_error(files[name], Cache(workspace / "data/prepared/helen"))}
        if name == "portrait":
            finder = FaceFinder(files[name], files["finder"], 1, files["fast"])
            return {"London": _capped(finder, validating("london", read_london), "frl189")}
        return of_68(files["accurate" if name == "finder" else name], files["finder"], files["fast"])

    return judge


def _capped(finder: FaceFinder, samples: list[Any], scheme: str) -> float:
    return _capped_mean(shared_errors({"": finder}, samples, built_in(scheme))[""])


def _capped_mean(errors: np.ndarray) -> float:
    """The mean NME, where a missed face or a larger error counts as 10."""
    return float(np.fmin(errors, PAPER_LIMIT).mean())


def _reconstruction_error(path: Path, helen: Cache) -> float:
    space, shapes = ShapeSpace.load(path), helen.labels[helen.rows("val")]
    return float(np.square(space.decode(space.encode(shapes)) - shapes).mean())
