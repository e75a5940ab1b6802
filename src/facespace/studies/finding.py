"""The workspace's finder with each of its landmark models, from the whole photo to the points."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from itertools import compress
from pathlib import Path

import numpy as np
from scipy.stats import spearmanr

from facespace.datasets import bundled
from facespace.datasets.dataset import Sample
from facespace.datasets.record import provenance
from facespace.datasets.w300 import read_w300
from facespace.datasets.wflw import Flagged, read_wflw
from facespace.datasets.wider import validation_scenes
from facespace.figures import accuracy
from facespace.figures.canvas import pictures
from facespace.figures.section import Headline, Section
from facespace.formats.images import read_image
from facespace.formats.points import Face
from facespace.geometry.correspondence import convert
from facespace.geometry.schemes import load_scheme
from facespace.geometry.scores import PAPER_LIMIT, face_scale, nme
from facespace.landmarks.evaluation import Outcome, Scores, assess, brief, by_trait, errors_of, nearest, overall
from facespace.landmarks.find import FaceFinder, face_finder
from facespace.landmarks.hardships import HARDSHIPS
from facespace.landmarks.overlay import draw_faces
from facespace.parallel import in_parallel
from facespace.studies.baselines import mean_shape_guesses
from facespace.studies.everyday import any_angle_outcomes, cropped_outcomes, scene_scores
from facespace.studies.portraits import framed_portrait

IBUG = load_scheme("ibug68")
PURPOSES = {"accurate": "68 points in any photo; the default", "fast": "68 points, quickly enough for video"}
ENLARGED = "3,000 px face"  # a drawing that large is all flat colour, in which a briefly trained finder sees thousands
WFLW_KINDS = {"turned": "pose", "covered": "occlusion"}  # and the flag that WFLW gives each
Finders = Mapping[str, FaceFinder]
Outcomes = dict[str, list[Outcome]]


def assess_all(finders: Finders, samples: Sequence[Sample]) -> Outcomes:
    """Each model's outcome for each face. A photo is decoded once."""

    def assess_one(sample: Sample) -> dict[str, Outcome]:
        image = read_image(sample.photo)
        return {name: assess(finder, image, sample.points, sample.unit) for name, finder in finders.items()}

    faces = list(in_parallel(assess_one, samples))
    return {name: [face[name] for face in faces] for name in finders}


def by_model(outcomes: Outcomes) -> Scores:
    """`overall` for several models, as one table."""
    return {f"{name}, {way}": row for name, own in outcomes.items() for way, row in overall(own, IBUG).items()}


def wflw_scores(finders: Finders, faces: Sequence[Flagged]) -> Scores:
    """Each model's scores on iBUG's 68 of WFLW's points: for all the faces, for `WFLW_KINDS`, and for tight crops."""
    own, scores = load_scheme("wflw98"), {}
    faces = [replace(face, points=convert(face.points, own, IBUG)) for face in faces]
    for name, every in assess_all(finders, faces).items():
        kinds = {kind: list(compress(every, (flag in f.flags for f in faces))) for kind, flag in WFLW_KINDS.items()}
        for kind, chosen in {"all": every, **kinds, "cropped": cropped_outcomes(finders[name], faces)}.items():
            if chosen:
                boxed = errors_of(chosen, IBUG, "true boxes")
                scores[f"{name}, {kind}"] = brief(errors_of(chosen, IBUG)) | {"nme_from_true_boxes": boxed.mean()}
    return scores


def hardship_errors(finders: Finders, samples: Sequence[Sample], kinds: Collection[str] = HARDSHIPS) -> np.ndarray:
    """The NME `(models, hardships, faces)` from the whole photo, once the faces are made harder in each way."""

    def errors(sample: Sample) -> list[list[float]]:
        original, rows = read_image(sample.photo), []
        for kind in kinds:
            image, truth = HARDSHIPS[kind](original, sample.points)
            found = [nearest(finder.find(image), truth) for finder in finders.values()]
            rows.append([float(nme(f.points, truth, face_scale(truth, IBUG))) if f else np.nan for f in found])
        return rows

    return np.array(list(in_parallel(errors, samples))).T


def hardship_scores(finders: Finders, samples: Sequence[Sample], kinds: Collection[str]) -> dict[str, Scores]:
    """Each model's table of `hardship_errors`."""
    by_finder = hardship_errors(finders, samples, kinds)
    return {name: dict(zip(kinds, map(brief, own), strict=True)) for name, own in zip(finders, by_finder, strict=True)}


def baselines(train: Sequence[Sample], test: Sequence[Sample]) -> tuple[np.ndarray, float]:
    """The mean shape's NME for each true box, and the percentage of faces that it finds at its usual place."""
    truth = np.array([sample.points for sample in test])
    errors = nme(mean_shape_guesses(train, test, boxed=True), truth, face_scale(truth, IBUG))
    blind = mean_shape_guesses(train, test, boxed=False)
    hits = [nearest([Face(guess, scheme=IBUG)], labels) is not None for guess, labels in zip(blind, truth, strict=True)]
    return errors, 100 * float(np.mean(hits))


def _add_test(section: Section, test: Outcomes, mean_errors: np.ndarray, blind_percent: float) -> None:
    """The test set's table and curve, and a headline for each model and then for the finder."""
    rows = by_model(test) | {"mean shape, true boxes": brief(mean_errors)}
    test_set = section.worded("300-W", "300-W's common test set", "Drawn test faces")
    section.table("test", rows, f"{test_set}. Mean errors are over the faces that were found.")
    for name in test:
        purpose, score = PURPOSES.get(name, "68 points"), rows[f"{name}, true boxes"]["nme"]
        section.headlines.append(
            Headline(name, purpose, "NME from true boxes", "mean shape", score, mean_errors.mean())
        )
    first = next(iter(test))
    purpose, found = (
        f"says where the faces are; “{first}” confirms each",
        rows[f"{first}, whole photo"]["found_percent"],
    )
    against = "mean shape at its usual place"
    section.headlines.append(Headline("finder", purpose, "faces found (%)", against, found, blind_percent, True))
    curves = {name: errors_of(outcomes, IBUG) for name, outcomes in test.items()}
    caption = "How many faces are within each error, from the whole photo."
    section.figure("cumulative.png", accuracy.cumulative(curves, PAPER_LIMIT), caption)


def _add_kinds(section: Section, test: Outcomes, is_infant: Sequence[bool]) -> None:
    caption = "quarters of the test set. Size is in original pixels, blur from 0 to 1, and turn in degrees."
    for name, outcomes in test.items():
        section.table(f"{name}_by_trait", by_trait(outcomes, IBUG), f"{name}: {caption} Lightness is the cheeks' L*.")
    if any(is_infant):
        rows = {name: brief(errors_of(outcomes, IBUG)[np.array(is_infant)]) for name, outcomes in test.items()}
        section.table("infants", rows, "The test faces that look three or younger (model-labelled).")


def _add_confidence(section: Section, finders: Finders, test: Outcomes) -> None:
    """Whether a low confidence warns of a large error, and whether faces are found where there are none."""
    checks: Scores = {name: {} for name in finders}
    clouds = {}
    for name, outcomes in test.items():
        confidence = np.array([outcome.found.confidence if outcome.found else np.nan for outcome in outcomes])
        if len(set(confidence[np.isfinite(confidence)])) > 2:
            clouds[name] = confidence, errors_of(outcomes, IBUG)
            checks[name]["rank_correlation"] = spearmanr(*clouds[name], nan_policy="omit").statistic
    caption = "How confidence follows the error on the test faces that were found."
    if section.is_real("300-W"):  # a finder that knows only drawings fires all over a photo
        face_free = bundled.face_free().values()
        caption += f" False faces are finds in {len(face_free)} of scikit-image's pictures that show none."
        for name, finder in finders.items():
            checks[name]["false_faces"] = sum(map(len, in_parallel(finder.find, face_free)))
    if any(checks.values()):
        section.table("checks", checks, caption)
    if clouds:
        section.figure("confidence.png", accuracy.confidence_against_error(clouds), "Each of those faces.")


def _add_scenes(section: Section, finders: Finders, wider: Path, validation: float) -> None:
    scenes = validation_scenes(wider, validation)
    caption = "WIDER's validation photos: its faces of 32 pixels or more, and finds where it has no box."
    section.table("scenes", {name: scene_scores(finder, scenes) for name, finder in finders.items()}, caption)


def _add_portraits(section: Section) -> None:
    faces = [framed_portrait(section, face_finder(), (360, 400), 1.5, name) for name in bundled.portrait_paths()]
    drawn = [draw_faces(face.image, [face.points], IBUG) for face in faces if face]
    caption = f"The model that ships in the package, not this run's. {bundled.PORTRAIT_CREDIT}"
    section.figure("portraits.jpg", pictures(drawn, width=3.2)[0], caption, synthetic=False)


def study(
    finders: Finders,
    w300: Path,
    wflw: Path,
    wider: Path,
    validation: Mapping[str, float],
    hard_faces: int,
    infants: Collection[str],
    out: Path,
) -> Section:
    """Score the models on the three sets, and on about `hard_faces` validation faces that are made harder."""
    sources = {"300-W": provenance(w300), "WFLW": provenance(wflw), "WIDER": provenance(wider)}
    section = Section(out, "Finding faces", sources)
    section.say(
        f"This run's finder proposes faces, and “{'” or “'.join(finders)}” confirms each and places its points."
    )
    samples = read_w300(w300, validation["w300"])
    splits = {name: [s for s in samples if s.split == name] for name in ("train", "val", "test", "challenging")}

    test = assess_all(finders, splits["test"])
    _add_test(section, test, *baselines(splits["train"], splits["test"]))
    rows = by_model({name: any_angle_outcomes(finder, splits["test"]) for name, finder in finders.items()})
    section.table("any_angle", rows, "The same faces, with each photo turned by its own angle, all round the circle.")
    if splits["challenging"]:
        rows = by_model(assess_all(finders, splits["challenging"]))
        section.table("challenging", rows, "300-W's challenging test set.")
    if section.has("WFLW"):
        caption = (
            "WFLW's hard faces, on the 68 of its 98 points that these models give; the two place brows and lids a"
            " little differently. A cropped face is cut out at the box around its points. Models may be chosen on"
            " these faces, so this is a validation figure."
        )
        section.table("wflw", wflw_scores(finders, read_wflw(wflw)), caption)
    if section.has("WIDER"):
        _add_scenes(section, finders, wider, validation["wider"])
    _add_kinds(section, test, [section.is_real("300-W") and s.photo.stem in infants for s in splits["test"]])
    chosen = splits["val"][:: max(1, len(splits["val"]) // hard_faces)]
    kinds = [kind for kind in HARDSHIPS if section.is_real("300-W") or kind != ENLARGED]
    for name, rows in hardship_scores(finders, chosen, kinds).items():
        section.table(f"{name}_hard", rows, f"{name}: validation faces, made harder.")
    _add_confidence(section, finders, test)
    _add_portraits(section)
    return section
