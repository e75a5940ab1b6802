"""The model `portrait` on studio photos: its errors by part and by group, and the average that its points give."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import cv2
import numpy as np

from facespace.datasets.canada import read_canada
from facespace.datasets.dataset import Sample
from facespace.datasets.imm import read_imm
from facespace.datasets.london import read_london, read_sitters
from facespace.datasets.record import provenance
from facespace.figures import accuracy
from facespace.figures.canvas import pictures
from facespace.figures.section import Headline, Section
from facespace.formats.images import read_image
from facespace.geometry.align import move, similarity
from facespace.geometry.schemes import Scheme, built_in
from facespace.geometry.scores import face_scale, nme, scored
from facespace.geometry.warp import Warp
from facespace.landmarks.evaluation import Scores, assess, brief, errors_of, shared_scheme
from facespace.landmarks.find import FaceFinder
from facespace.morphing.finishing import Finish
from facespace.parallel import in_parallel
from facespace.studies.baselines import mean_shape_guesses

FRL = built_in("frl189")
SIZE = (400, 500)
FRAME = Finish(size=SIZE, eyes="standard")
EARS, HAIRLINE = [*FRL.parts["left_ear"], *FRL.parts["right_ear"]], FRL.parts["hairline"]
INNER = np.setdiff1d(FRL.scored, EARS + HAIRLINE).tolist()
PARTS = {"all 174": FRL.scored.tolist(), "ears": EARS, "hairline": HAIRLINE, "inner": INNER}
TURNED_SHOTS = ("3", "4")  # IMM's photos of each person that look about 30 degrees aside
LEAST_GROUP = 3  # people; a smaller group's mean says little, and may point to one of them
HEADLINE = Headline(
    "portrait", "189 points on a portrait, with ears and hairline", "NME from the whole photo", "mean shape"
)
Finders = Mapping[str, FaceFinder]


def detected(finder: FaceFinder, samples: Sequence[Sample]) -> np.ndarray:
    """The largest face's points in each photo `(M, N, 2)`, and NaN where there is none."""

    def largest(sample: Sample) -> np.ndarray:
        faces = finder.find(read_image(sample.photo))
        return faces[0].points if faces else np.full((finder.model.scheme.count, 2), np.nan)

    return np.array(list(in_parallel(largest, samples)))


def part_scores(points: np.ndarray, truth: np.ndarray) -> dict[str, float]:
    """The mean NME of each of `PARTS`."""
    scale = face_scale(truth, FRL)
    return {name: float(nme(points[:, part], truth[:, part], scale).mean()) for name, part in PARTS.items()}


def shared_errors(finders: Finders, samples: Sequence[Sample], scheme: Scheme) -> dict[str, np.ndarray]:
    """Each model's NME for each face, on the points that the labels and all of the models have."""
    shared = shared_scheme(scheme, *(finder.model.scheme for finder in finders.values()))

    def errors(finder: FaceFinder) -> np.ndarray:
        outcomes = in_parallel(lambda s: assess(finder, read_image(s.photo), s.points, scheme=shared), samples)
        return errors_of(list(outcomes), shared)

    return {name: errors(finder) for name, finder in finders.items()}


def averages(samples: Sequence[Sample], points: Mapping[str, np.ndarray]) -> tuple[dict[str, np.ndarray], np.ndarray]:
    """The photos' average by each entry's `points`, and the head's mask. The labels frame every photo alike."""
    framed = [FRAME.frame(read_image(sample.photo), sample.points, FRL) for sample in samples]
    views = [similarity(sample.points, face.points) for sample, face in zip(samples, framed, strict=True)]
    images = {}
    for name, found in points.items():
        shapes = [move(view, face) for view, face in zip(views, found, strict=True)]
        mean = np.mean(shapes, 0)
        warp = Warp(mean, SIZE)
        images[name] = np.mean([warp.apply(f.image, shape, mean) for f, shape in zip(framed, shapes, strict=True)], 0)
    head = cv2.convexHull(np.mean([face.points[FRL.scored] for face in framed], 0).round().astype(np.int32))
    return images, cv2.fillConvexPoly(np.zeros(SIZE[::-1], np.uint8), head, 1) > 0


def _add_averages(section: Section, samples: Sequence[Sample], points: Mapping[str, np.ndarray]) -> None:
    images, head = averages(samples, {"labels": np.array([sample.points for sample in samples]), **points})
    differences = {name: np.sqrt(np.square(images[name] - images["labels"])[head].mean()) for name in points}
    caption = "The RMS difference, in levels of 255, from the average that the labels give, over the head and ears."
    section.table("averages", {name: {"rms": value} for name, value in differences.items()}, caption)
    shown = [image.round().astype(np.uint8) for image in images.values()]
    section.figure("averages.jpg", pictures(shown, list(images), width=3)[0], "The average from each kind of points.")


def _add_canada(section: Section, finders: Finders, train: Sequence[Sample], samples: Sequence[Sample]) -> Headline:
    points = {name: detected(finder, samples) for name, finder in finders.items()}
    is_found = np.all([np.isfinite(each).all((1, 2)) for each in points.values()], 0)
    whose = section.worded("Canada", "Canada's people", "the drawn test people")
    section.say(f"The models find {is_found.sum()} of {whose}, who are {len(samples)}.")
    if not is_found.any():
        return HEADLINE
    samples = [sample for sample, found in zip(samples, is_found, strict=True) if found]
    points, truth = {name: each[is_found] for name, each in points.items()}, np.array([s.points for s in samples])
    guesses = {"portrait": points["portrait"], "mean shape": mean_shape_guesses(train, samples, boxed=True)}
    rows = {name: part_scores(guess, truth) for name, guess in guesses.items()}
    section.table("test", rows, "NME by part, without the ring around the head. The mean shape is given true boxes.")
    errors = nme(points["portrait"], scored(truth, FRL), face_scale(truth, FRL))
    figure = accuracy.extremes(
        lambda row: read_image(samples[row].photo), truth[:, INNER], truth, points["portrait"], errors
    )
    section.figure("extremes.jpg", figure, "The best cases, then the worst. Labels are green, predictions red.")
    _add_averages(section, samples, points)
    ours, baseline = (row["all 174"] for row in rows.values())
    return Headline(HEADLINE.name, HEADLINE.purpose, HEADLINE.measure, HEADLINE.against, ours, baseline)


def _add_groups(section: Section, finders: Finders, london: Path, samples: Sequence[Sample]) -> None:
    """`portrait` is scored on the people whom it did not train on, and the 68-point model on everyone."""
    said = {sitter.name: ("everyone", sitter.gender, sitter.ethnicity) for sitter in read_sitters(london)}
    rows: Scores = {}
    for name, finder in finders.items():
        unseen = [sample for sample in samples if sample.split == "val" or name != "portrait"]
        errors = shared_errors({name: finder}, unseen, FRL)[name]
        for group in dict.fromkeys(np.transpose(list(said.values())).flat):
            members = np.array([group in said[sample.group] for sample in unseen])
            if members.sum() >= LEAST_GROUP:
                rows[f"{name}, {group.replace('_', ' ')}"] = brief(errors[members])
    caption = "By the groups that people gave for themselves. Each model has its own points, so compare within one."
    section.table("groups", rows, f"{caption} No model trained on the people whom it is scored on.")


def left_out(out: Path) -> Section:
    """The section of a profile that does not train `portrait`."""
    section = Section(out, "Portraits", {})
    section.say("This profile does not train “portrait”, the model of WebMorph's 189 points.")
    section.headlines.append(HEADLINE)
    return section


def study(finders: Finders, london: Path, canada: Path, imm: Path, validation: float, out: Path) -> Section:
    """Score `portrait` beside the 68-point model, which is the other of the `finders`."""
    sources = {"London": provenance(london), "Canada": provenance(canada), "IMM": provenance(imm)}
    section, headline = Section(out, "Portraits", sources), HEADLINE
    section.say("The model “portrait” places WebMorph's 189 points.")
    if section.has("London"):
        samples = read_london(london, validation)
        if section.has("Canada"):
            train = [sample for sample in samples if sample.split == "train"]
            headline = _add_canada(section, finders, train, read_canada(canada))
        _add_groups(section, finders, london, samples)
    if section.has("IMM"):
        turned = [sample for sample in read_imm(imm) if sample.photo.stem.partition("-")[2][:1] in TURNED_SHOTS]
        rows = {name: brief(errors) for name, errors in shared_errors(finders, turned, built_in("imm58")).items()}
        whose = section.worded("IMM", "IMM's turned heads", "Drawn heads that are turned")
        section.table("turned", rows, f"{whose}, on the chin, the eyes' corners and four points of the lips.")
    section.headlines.append(headline)
    return section
