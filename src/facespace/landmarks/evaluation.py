"""Scoring a model on labelled photos, overall and by the kind of face."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from facespace.errors import InputError
from facespace.formats.points import Face
from facespace.geometry.align import bounds, move
from facespace.geometry.regions import region_of, region_to_crop
from facespace.geometry.resample import resample
from facespace.geometry.schemes import Scheme
from facespace.geometry.scores import face_scale, nme, summarise
from facespace.landmarks.find import FaceFinder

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


def traits(image: np.ndarray, points: np.ndarray, scheme: Scheme, unit: float = 1.0) -> dict[str, float]:
    """Face size in original pixels, blur, and where the scheme has the parts, head turn and the cheeks' CIE L*."""
    region = region_of(points)
    view = region_to_crop(region, (96, 96))
    crop, points = resample(image, view, (96, 96)), move(view, points)
    lightness = cv2.cvtColor(crop, cv2.COLOR_RGB2LAB)[..., 0] / 2.55
    edges = [np.abs(np.diff(levels)).mean() for levels in (lightness, cv2.blur(lightness, (5, 1)))]
    measured = {"face size": region[2] * unit, "blur": edges[1] / max(edges[0], 1e-9)}
    if {"left_eye", "right_eye", "nose", "mouth", "jaw"} <= scheme.parts.keys():
        eyes, (nose, mouth) = scheme.eyes(points), (points[scheme.parts[part]].mean(0) for part in ("nose", "mouth"))
        jaw = (points[scheme.parts["jaw"]] - nose) @ (eyes[1] - eyes[0])
        measured["head turn"] = np.degrees(np.arcsin(min(1, abs(jaw.min() + jaw.max()) / max(np.ptp(jaw), 1e-9))))
        cheeks = (eyes + 0.5 * (mouth - eyes.mean(0))).clip(4, 91).astype(int)
        measured["skin lightness"] = np.median([lightness[y - 4 : y + 5, x - 4 : x + 5] for x, y in cheeks])
    return {name: float(value) for name, value in measured.items()}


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
