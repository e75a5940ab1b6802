"""Scoring a model on labelled photos, overall and by the kind of face."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from facespace.errors import InputError
from facespace.formats.points import Face
from facespace.geometry.align import bounds, mean_shape, move, similarity
from facespace.geometry.correspondence import convert
from facespace.geometry.recognise import mean_shapes
from facespace.geometry.regions import region_of
from facespace.geometry.schemes import Scheme
from facespace.geometry.scores import area_shares, face_scale, failed, labelled, mean_distance, nme, scored, summarise
from facespace.landmarks.find import FaceFinder
from facespace.landmarks.model import LandmarkModel
from facespace.landmarks.traits import traits

SAME_FACE = 0.3  # face widths: a find whose points lie further from the labels, on average, is someone else
Way = Literal["whole photo", "true boxes"]
Scores = dict[str, dict[str, float]]


@dataclass(frozen=True, eq=False)
class Outcome:
    """One labelled face: what was found in the whole photo, if anything, and what its true box gave.

    All points are in the labels' scheme. `unit` is the original pixels in one of the photo's.
    """

    truth: np.ndarray
    found: Face | None
    boxed: Face | None
    traits: dict[str, float]
    unit: float = 1.0

    def face(self, way: Way) -> Face | None:
        """The prediction that was made in that way."""
        return self.found if way == "whole photo" else self.boxed


def shared_scheme(labels: Scheme, *models: Scheme) -> Scheme:
    """The labels' scheme, in which every point that one of the models lacks or does not score is `unscored`."""
    counted = labelled(scored(np.zeros((labels.count, 2)), labels))
    for model in models:
        counted &= labelled(convert(scored(np.zeros((model.count, 2)), model), model, labels))
        if not counted.any():
            raise InputError(
                f"the labels have {labels.count} points and the model gives {model.count}, and none is known to be one"
                f" of its own ({model.name}). Give the labels' scheme, or a file whose `same` pairs the points"
            )
    return replace(labels, unscored=np.flatnonzero(~counted).tolist())


def nearest(faces: Sequence[Face], truth: np.ndarray) -> Face | None:
    """The face that stands where the labelled one does. Both have the same scheme, and may lack points."""
    if not faces:
        return None
    shared = np.where(labelled(faces[0].points)[:, None], truth, np.nan)
    distances = [float(mean_distance(face.points, shared)) for face in faces]
    best = faces[int(np.argmin(distances))]
    width = region_of(truth[labelled(truth)])[2]
    if np.isnan(truth).any():  # a few labels say little of the face's size
        width = max(width, region_of(best.points[labelled(best.points)])[2])
    return best if min(distances) < SAME_FACE * width else None


def true_box(model: LandmarkModel, truth: np.ndarray, scheme: Scheme) -> np.ndarray:
    """The box around the model's own points, for which its mean shape stands in where the labels have none."""
    points = convert(truth, scheme, model.scheme)
    known = labelled(points)
    if known.all():
        return bounds(points)
    if known.sum() < 2:
        raise InputError("fewer than two of a face's points are labelled, so nothing says how large it is")
    mean = np.array(model.header["upright"])[model.header["only"]]
    return bounds(np.where(known[:, None], points, move(similarity(mean[known], points[known]), mean)))


def assess_photo(
    finder: FaceFinder, image: np.ndarray, labels: Sequence[np.ndarray], unit: float = 1.0, scheme: Scheme | None = None
) -> list[Outcome]:
    """Run the model on a photo's labelled faces, both ways. The labels' `scheme` is the model's unless it is given."""
    model = finder.model
    scheme = scheme or model.scheme

    def as_labels(face: Face) -> Face:
        return Face(convert(face.points, model.scheme, scheme), face.confidence, scheme)

    faces, outcomes = [as_labels(face) for face in finder.find(image)], []
    for truth in labels:
        if len(truth) != scheme.count:
            raise InputError(f"a face has {len(truth)} points, not {scheme.count}")
        found, boxed = faces[0] if model.sees_whole else nearest(faces, truth), None
        if not model.sees_whole:
            boxed = as_labels(finder.find(image, true_box(model, truth, scheme))[0])
        outcomes.append(Outcome(truth, found, boxed, traits(image, truth, scheme, unit), unit))
    return outcomes


def assess(
    finder: FaceFinder, image: np.ndarray, truth: np.ndarray, unit: float = 1.0, scheme: Scheme | None = None
) -> Outcome:
    """`assess_photo` for one labelled face."""
    return assess_photo(finder, image, [truth], unit, scheme)[0]


def _stacked(outcomes: Sequence[Outcome], scheme: Scheme, way: Way) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The predictions, all NaN for a missed face, the labels that count, and each face's scale."""
    truth, missed = np.array([outcome.truth for outcome in outcomes]), np.full((scheme.count, 2), np.nan)
    predicted = np.array([face.points if (face := outcome.face(way)) else missed for outcome in outcomes])
    return predicted, scored(truth, scheme), face_scale(truth, scheme, _typical(truth, scheme))


def _typical(truth: np.ndarray, scheme: Scheme) -> np.ndarray | None:
    """A built-in scheme's mean shape, or else that of the faces which have every point that any has."""
    if len(built_in := mean_shapes().get(scheme.name, np.empty(0))) == scheme.count:
        return built_in
    used = labelled(truth).any(0)
    complete = truth[labelled(truth)[:, used].all(1)]
    if not len(complete):
        return None
    typical = np.full(truth.shape[1:], np.nan)
    typical[used] = mean_shape(complete[:, used])
    return typical


def errors_of(outcomes: Sequence[Outcome], scheme: Scheme, way: Way = "whole photo") -> np.ndarray:
    """Each found face's NME, and NaN for a missed one."""
    return nme(*_stacked(outcomes, scheme, way))


def ways_of(outcomes: Sequence[Outcome]) -> list[Way]:
    """The ways in which the model was run: one that sees whole pictures takes no boxes."""
    return ["whole photo", "true boxes"] if outcomes[0].boxed else ["whole photo"]


def overall(outcomes: Sequence[Outcome], scheme: Scheme) -> Scores:
    """Scores from the whole photo and from the true boxes. Means are over the found faces; a missed one fails."""
    scores: Scores = {}
    for way in ways_of(outcomes):
        predicted, truth, scale = _stacked(outcomes, scheme, way)
        errors = nme(predicted, truth, scale)
        row = {"faces": len(errors), "found_percent": 100 * np.isfinite(errors).mean()}
        row |= summarise(predicted, truth, scale, np.array([outcome.unit for outcome in outcomes]))
        row |= {"fr10_percent": 100 * failed(errors).mean(), "auc10": area_shares(errors).mean()}
        scores[way] = _known(row)
    return scores


def by_trait(outcomes: Sequence[Outcome], scheme: Scheme, groups: int = 4) -> Scores:
    """Whole-photo scores for equally large groups of each trait, from its lowest values to its highest."""
    members: dict[str, list[int]] = {}
    for trait in dict.fromkeys(name for outcome in outcomes for name in outcome.traits):
        values = np.array([outcome.traits.get(trait, np.nan) for outcome in outcomes])
        rising = np.argsort(values)[: np.isfinite(values).sum()]
        digits = 2 if values[rising[-1]] < 2 else 0
        for rows in np.array_split(rising, min(groups, len(rising))):
            name = f"{trait} {values[rows[0]]:.{digits}f} to {values[rows[-1]]:.{digits}f}"
            members.setdefault(name, []).extend(rows)  # groups of one range become one
    errors = errors_of(outcomes, scheme)
    return {name: brief(errors[rows]) for name, rows in members.items()}


def brief(errors: np.ndarray) -> dict[str, float]:
    """How many faces there are, how many were found, their mean NME, and how many failed or were missed."""
    found = errors[np.isfinite(errors)]
    row = {"faces": len(errors), "found_percent": 100 * len(found) / len(errors)}
    return _known(row | {"nme": found.mean() if len(found) else np.nan, "fr10_percent": 100 * failed(errors).mean()})


def _known(row: dict[str, float]) -> dict[str, float]:
    """Plain numbers, without the means over no faces."""
    return {key: value if isinstance(value, int) else float(value) for key, value in row.items() if np.isfinite(value)}
