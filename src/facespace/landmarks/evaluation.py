"""Scoring a model on labelled photos, overall and by the kind of face."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from facespace.errors import InputError
from facespace.formats.points import Face
from facespace.geometry.align import bounds
from facespace.geometry.regions import region_of
from facespace.geometry.schemes import Scheme
from facespace.geometry.scores import face_scale, nme, summarise
from facespace.landmarks.find import FaceFinder
from facespace.landmarks.traits import traits

Scores = dict[str, dict[str, float]]


@dataclass(frozen=True, eq=False)
class Outcome:
    """One labelled face: what was found in the whole photo, if anything, and what its true box gave."""

    truth: np.ndarray
    found: Face | None
    boxed: Face | None
    traits: dict[str, float]
    unit: float = 1.0


def nearest(faces: Sequence[Face], truth: np.ndarray) -> Face | None:
    """The face that stands where the labelled one does."""
    distances = [np.linalg.norm(face.points - truth, axis=1).mean() for face in faces]
    return faces[int(np.argmin(distances))] if faces and min(distances) < 0.3 * region_of(truth)[2] else None


def assess(finder: FaceFinder, image: np.ndarray, truth: np.ndarray, unit: float = 1.0) -> Outcome:
    """Run the model on one labelled face, both ways."""
    model = finder.model
    if len(truth) != model.scheme.count:
        raise InputError(f"the labels have {len(truth)} points and the model gives {model.scheme.count}")
    faces = finder.find(image)
    boxed = None if model.sees_whole else finder.find(image, bounds(truth))[0]
    found = faces[0] if model.sees_whole else nearest(faces, truth)
    return Outcome(truth, found, boxed, traits(image, truth, model.scheme, unit), unit)


def errors_of(outcomes: Sequence[Outcome], scheme: Scheme) -> np.ndarray:
    """Each found face's NME, and NaN for a missed one."""
    each = (nme(o.found.points, o.truth, face_scale(o.truth, scheme)) if o.found else np.nan for o in outcomes)
    return np.fromiter(each, float)


def overall(outcomes: Sequence[Outcome], scheme: Scheme) -> Scores:
    """Scores from the whole photo, over the faces that were found, and from the true boxes."""
    scores = {}
    for name, faces in {"whole photo": [o.found for o in outcomes], "true boxes": [o.boxed for o in outcomes]}.items():
        pairs = [(face.points, o.truth, o.unit) for face, o in zip(faces, outcomes, strict=True) if face]
        if pairs or name == "whole photo":
            scores[name] = {"faces": len(outcomes), "found_percent": 100 * len(pairs) / len(outcomes)}
        if pairs:
            predicted, truth, units = map(np.array, zip(*pairs, strict=True))
            scores[name] |= summarise(predicted, truth, face_scale(truth, scheme), units)
    return scores


def by_trait(outcomes: Sequence[Outcome], scheme: Scheme, groups: int = 4) -> Scores:
    """Whole-photo scores for equally large groups of each trait, from its lowest values to its highest."""
    errors, scores = errors_of(outcomes, scheme), {}
    for trait in outcomes[0].traits:
        values = np.array([outcome.traits[trait] for outcome in outcomes])
        for rows in np.array_split(np.argsort(values), min(groups, len(values))):
            found = errors[rows][np.isfinite(errors[rows])]
            name = f"{trait} " + " to ".join(f"{v:.{2 if values.max() < 2 else 0}f}" for v in values[rows[[0, -1]]])
            scores[name] = {"faces": len(rows), "found_percent": 100 * len(found) / len(rows)}
            scores[name] |= {"nme": float(found.mean())} if len(found) else {}
    return scores
