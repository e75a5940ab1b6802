"""FEI's mean faces and smile vector, tried on held-out people and on an outside portrait."""

from dataclasses import replace
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from facespace.datasets import bundled
from facespace.datasets.fei import read_fei
from facespace.datasets.record import provenance
from facespace.figures.canvas import pictures
from facespace.figures.meshes import draw_mesh
from facespace.figures.section import Headline, Section
from facespace.geometry.resample import size_of
from facespace.geometry.warp import Warp
from facespace.landmarks.find import FaceFinder
from facespace.morphing.averaging import average
from facespace.morphing.expression import WAYS, score_transform
from facespace.morphing.placing import Portrait
from facespace.morphing.transforms import Transform, reshape
from facespace.studies.portraits import framed_portrait
from facespace.studies.splits import fitted_count

HEADLINE = Headline("smile", "makes a neutral face smile", "RMS distance to own smile", "zero vector")
COLUMNS = (  # of `score_transform`
    "Distance is the RMS difference, in grey levels, to the person's own smile. Then come the share of people who get"
    " nearer to it than with the zero vector, and the share whose result is nearer to it than to anyone else's."
)


def smile_of(images: np.ndarray, points: np.ndarray) -> Transform:
    """From the neutral to the smiling average of people's photos `(P, 2, H, W, 3)`."""
    neutral, smiling = (average(images[:, side], points[:, side]) for side in (0, 1))
    return Transform(neutral, smiling)


def means_figure(smile: Transform, textured: np.ndarray) -> Figure:
    """The two averages, and their difference in shape and in appearance."""
    neutral, smiling = smile.source, smile.target
    warp = Warp(neutral.points, size_of(neutral.image))
    change = warp.apply(*smiling, neutral.points) - neutral.image.astype(float)
    titles = ["the mean's triangles", "neutral mean", "with texture", "smiling mean", "smile vector"]
    figure, axes = pictures([neutral.image, neutral.image, textured, smiling.image, 128 + 2 * change], titles, width=2)
    draw_mesh(axes[0], warp, neutral.points)
    arrows = smiling.points - neutral.points
    axes[-1].quiver(*neutral.points.T, *arrows.T, color="r", angles="xy", scale_units="xy", scale=1)
    return figure


def warped_figure(mean: Portrait, images: np.ndarray, points: np.ndarray) -> Figure:
    """Faces above themselves in the mean's shape."""
    warp = Warp(mean.points, size_of(mean.image))
    warped = [warp.apply(image, own, mean.points) for image, own in zip(images, points, strict=True)]
    return pictures([*images, *warped], columns=len(images), width=1.4)[0]


def held_out_figure(smile: Transform, images: np.ndarray, points: np.ndarray) -> Figure:
    """A row for each person: the smile added in each way, and then their own."""
    shown = []
    for (neutral, smiling), (own, _) in zip(images, points, strict=True):
        shown += [*(smile.apply(neutral, own, *amounts).image for amounts in WAYS.values()), smiling]
    titles = ["neutral", *list(WAYS)[1:], "their own smile"]
    return pictures(shown, titles, columns=len(titles), width=1.8)[0]


def portrait_figure(smile: Transform, face: Portrait) -> Figure:
    """The smile added to an outside face in each way, and its shape swapped with the mean's."""
    shown = {way: smile.apply(*face, *amounts).image for way, amounts in WAYS.items()}
    shown["in the mean's shape"] = reshape(*face, smile.source.points).image
    shown["the mean in her shape"] = reshape(*smile.source, face.points).image
    return pictures(list(shown.values()), ["original", *list(shown)[1:]], width=1.7)[0]


def study(finder: FaceFinder, fei: Path, detected: np.ndarray, out: Path, held_out: float) -> Section:
    """Average FEI by its labels and by the `detected` points, and add the smile to the share `held_out`."""
    section = Section(out, "Smiles", {"FEI": provenance(fei)})
    if not section.has("FEI"):
        section.headlines.append(HEADLINE)
        return section
    images, labels = read_fei(fei)
    known = fitted_count(len(images), held_out)
    people = section.worded("FEI", "of FEI's people", "drawn people")
    section.say(
        f"The smile vector is the difference between the smiling and the neutral average of {known} {people}."
        f" It is added to the neutral faces of {len(images) - known} held-out people: as a change of appearance, of"
        f" geometry, or of both. {COLUMNS}"
    )
    smiles, scores = {}, {}
    for name, points in {"labelled": labels, "detected": detected}.items():
        smiles[name] = smile_of(images[:known], points[:known])
        scores[name] = score_transform(smiles[name], images[known:], points[known:])
        section.table(name, scores[name], f"From the {points.shape[2]} {name} points.")
    ours, nothing = (scores["labelled"][way]["distance_to_own"] for way in ("both", "zero vector"))
    section.headlines.append(replace(HEADLINE, score=ours, baseline=nothing))

    smile, textured = smiles["labelled"], average(images[:known, 0], labels[:known, 0], texture=True).image
    caption = "The smile vector is a change of shape (arrows) and of appearance."
    section.figure("means.jpg", means_figure(smile, textured), caption)
    figure = warped_figure(smile.source, images[:7, 0], labels[:7, 0])
    section.figure("warped.jpg", figure, "Before they are averaged, faces are warped to the mean's shape.")
    figure = held_out_figure(smile, images[known:][:3], labels[known:][:3])
    section.figure("held_out.jpg", figure, "Held-out people, made to smile.")
    if face := framed_portrait(section, finder, (300, 360), 1.5):
        caption = f"An outside portrait, through detected points. {bundled.PORTRAIT_CREDIT}"
        section.figure("portrait.jpg", portrait_figure(smiles["detected"], face), caption)
    return section
