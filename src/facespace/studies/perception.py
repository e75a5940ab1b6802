"""A face-perception study on London: averages, transforms, controlled stimuli, smiles, a face space and measures."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from statistics import fmean

import numpy as np

from facespace.datasets.canada import read_canada
from facespace.datasets.dataset import Sample
from facespace.datasets.london import Sitter, read_sitters
from facespace.datasets.record import provenance
from facespace.figures.canvas import pictures
from facespace.figures.section import Headline, Section
from facespace.formats.images import read_image
from facespace.geometry.schemes import load_scheme
from facespace.landmarks.evaluation import true_box
from facespace.landmarks.find import FaceFinder
from facespace.morphing.averaging import average
from facespace.morphing.expression import score_transform
from facespace.morphing.finishing import Finish
from facespace.morphing.placing import Portrait
from facespace.parallel import in_parallel
from facespace.shapes.measures import agreement
from facespace.shapes.pictures import component_picture
from facespace.shapes.space import FaceSpace
from facespace.studies import smiles, stimuli
from facespace.studies.splits import fitted_count

FRL = load_scheme("frl189")
FRAME = Finish(size=(320, 400), eyes="standard")
GROUPS = ("female", "male")
HEADLINE = Headline(
    "measures",
    "averageness, asymmetry and others, from detected points",
    "mean Pearson's r with the labelled",
    "no agreement",
    higher_is_better=True,
)


def detected_at(finder: FaceFinder, image: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """The model's points for the face that stands about where the 189 `labels` are, so that none is missed."""
    return finder.find(image, true_box(finder.model, labels, FRL))[0].points


def expressions(finder: FaceFinder, sitters: Sequence[Sitter]) -> tuple[np.ndarray, np.ndarray]:
    """Framed images `(P, 2, H, W, 3)` and detected points `(P, 2, N, 2)`: each person neutral, then smiling."""

    def framed_pair(sitter: Sitter) -> list[Portrait]:
        images = [read_image(photo) for photo in (sitter.neutral, sitter.smiling)]
        return [FRAME.frame(image, detected_at(finder, image, sitter.points), finder.model.scheme) for image in images]

    pairs = list(in_parallel(framed_pair, sitters))
    images = np.array([[face.image for face in pair] for pair in pairs])
    return images, np.array([[face.points for face in pair] for pair in pairs])


def measure_agreement(finder: FaceFinder, samples: Sequence[Sample]) -> dict[str, dict[str, float]]:
    """Each measure's r between detected and labelled points, for Canada's photos, whose names end in `f` or `m`."""
    labels, is_man = [sample.points for sample in samples], [sample.photo.stem.endswith("m") for sample in samples]
    detected = list(in_parallel(lambda sample: detected_at(finder, read_image(sample.photo), sample.points), samples))
    return {"default": agreement(labels, detected, is_man), "plain": agreement(labels, detected, is_man, plain=True)}


def _average(faces: Sequence[Portrait], texture: bool = False) -> Portrait:
    return average([face.image for face in faces], [face.points for face in faces], texture=texture)


def _add_transforms(section: Section, sitters: Sequence[Sitter], faces: Sequence[Portrait]) -> Portrait:
    """The averages, and what they do to one person of each group. Gives everyone's average."""
    groups = [[face for face, sitter in zip(faces, sitters, strict=True) if sitter.gender == name] for name in GROUPS]
    means, everyone = [_average(group) for group in groups], _average(faces)
    titles = [f"{len(group)} {name}" for group, name in zip(groups, GROUPS, strict=True)]
    shown = [*(mean.image for mean in means), everyone.image, _average(faces, texture=True).image]
    figure = pictures(shown, [*titles, f"all {len(faces)}", "all, with texture"], width=2.4)[0]
    made_up = section.worded("London", "", " The groups of drawn people are made up.")
    section.figure("averages.jpg", figure, f"Averages, from the 189 labelled points.{made_up}")

    examples = [group[0] for group in groups]
    caption = f"Shape alone, moved by a share of the difference from the {GROUPS[0]} to the {GROUPS[1]} average."
    section.figure("axis.jpg", stimuli.axis_figure(examples, *means), caption)
    caption = "From each person's anti-face, through the average's shape and their own, to their caricature."
    section.figure("caricatures.jpg", stimuli.caricature_figure(examples, everyone.points), caption)
    return everyone


def _add_stimuli(section: Section, sitters: Sequence[Sitter]) -> None:
    some = sitters[:: max(1, len(sitters) // stimuli.SHOWN)][: stimuli.SHOWN]
    faces = [Portrait(read_image(sitter.neutral), sitter.points) for sitter in some]
    finished = [stimuli.CONTROLLED.apply(*face, FRL) for face in faces]
    figure = pictures([stimulus.image for stimulus in finished], width=1.6)[0]
    caption = "Controlled stimuli: grey, in one oval, with the eyes' places, the luminance and the contrast fixed."
    section.figure("stimuli.jpg", figure, caption)
    rows = {
        "photos": stimuli.spreads(faces, Finish(mask="outline"), FRL),
        "stimuli": stimuli.spreads([Portrait(*stimulus[:2]) for stimulus in finished], stimuli.CONTROLLED, FRL),
    }
    section.table("stimuli", rows, "How far apart the most different two of them are. Levels are of 255, in the face.")
    caption = "A continuum between two of them. Blending blurs, so each frame is given one sharpness, shown above it."
    section.figure("continuum.jpg", stimuli.continuum_figure(faces[0], faces[-1], FRL), caption)


def _add_smiles(section: Section, finder: FaceFinder, sitters: Sequence[Sitter], held_out: float) -> None:
    images, points = expressions(finder, sitters)
    known = fitted_count(len(sitters), held_out)
    smile = smiles.smile_of(images[:known], points[:known])
    caption = f"The smile of {known} people, from detected points, added to held-out people."
    section.figure("smiles.jpg", smiles.held_out_figure(smile, images[known:][:3], points[known:][:3]), caption)
    caption = f"All {len(sitters) - known} held-out people. {smiles.COLUMNS}"
    section.table("smiles", score_transform(smile, images[known:], points[known:]), caption)


def _add_space(section: Section, faces: Sequence[Portrait], everyone: Portrait, seed: int) -> None:
    space = replace(FaceSpace.fit([face.points for face in faces], scheme=FRL), face=everyone)
    count = len(space.explained)
    strips = [component_picture(space, number) for number in range(1, min(3, count) + 1)]
    caption = f"The face space: the leading components of shape, 3 SD each way. {count} hold 95% of the variance."
    section.figure("components.jpg", pictures([np.vstack(strips)], width=9.6)[0], caption)
    sampled = [space.render(scores).image for scores in space.sample(stimuli.SHOWN, seed)]
    section.figure("sampled.jpg", pictures(sampled)[0], "New shapes sampled from it, in the average's colours.")


def _add_agreement(section: Section, finder: FaceFinder, canada: Path) -> Headline:
    samples = read_canada(canada)
    rows = measure_agreement(finder, samples)
    whose = section.worded("Canada", f"Canada's {len(samples)} people", f"{len(samples)} other drawn people")
    caption = (
        f"Pearson's r between each measure from detected points (true boxes) and from labelled ones, for {whose}."
        " The axis runs from the women's to the men's average. By default only the features' shapes count;"
        " “plain” counts every point, even where it slides along an outline."
    )
    section.table("agreement", rows, caption)
    return replace(HEADLINE, score=fmean(rows["default"].values()), baseline=0)


def study(finder: FaceFinder, london: Path, canada: Path, out: Path, seed: int, held_out: float) -> Section:
    """Make stimuli from London's labelled faces, and check measures from `finder`'s points on Canada's."""
    section = Section(out, "Perception", {"London": provenance(london), "Canada": provenance(canada)})
    if section.has("London"):
        people = section.worded("London", "the studio portraits of the London set", "drawn portraits")
        section.say(f"What a study of face perception needs, made from {people}.")
        sitters = read_sitters(london)
        faces = list(in_parallel(lambda sitter: FRAME.frame(read_image(sitter.neutral), sitter.points, FRL), sitters))
        everyone = _add_transforms(section, sitters, faces)
        _add_stimuli(section, sitters)
        _add_smiles(section, finder, sitters, held_out)
        _add_space(section, faces, everyone, seed)
    section.headlines.append(_add_agreement(section, finder, canada) if section.has("Canada") else HEADLINE)
    return section
