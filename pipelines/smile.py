"""FEI's mean faces and smile vector, tried on held-out people and on an outside portrait."""

import numpy as np

from facespace.datasets import bundled
from facespace.datasets.fetch import provenance
from facespace.datasets.readers import read_fei
from facespace.figures.canvas import pictures
from facespace.figures.meshes import draw_mesh
from facespace.figures.section import Section
from facespace.geometry.resample import size_of
from facespace.geometry.warp import Warp
from facespace.landmarks.find import find_faces
from facespace.morphing.averaging import average
from facespace.morphing.expression import WAYS, score_transform
from facespace.morphing.placing import framed, place
from facespace.morphing.transforms import Transform, reshape
from facespace.workspace.settings import stage

with stage() as (params, (raw, detected, out, metrics)):
    images, labels = read_fei(raw)
    known = len(images) - max(2, round(params["smile"]["held_out"] * len(images)))
    text = f"Averages of {known} people, and their difference added to the {len(images) - known} who were held out."
    section, smiles = Section(out, "Smiles", text, [provenance(raw)]), {}

    for name, points in {"labelled": labels, "detected": np.load(detected)}.items():
        smiles[name] = Transform(*(average(images[:known, side], points[:known, side]) for side in (0, 1)))  # type: ignore[arg-type]
        caption = (
            f"From the {points.shape[2]} {name} points: RMS grey levels between the result and real smiling photos."
        )
        section.table(name, score_transform(smiles[name], images[known:], points[known:]), caption)

    neutral, smiling = smiles["labelled"].source, smiles["labelled"].target
    warp = Warp(neutral.points, size_of(neutral.image))
    change = warp.apply(*smiling, neutral.points) - neutral.image.astype(float)
    textured = average(images[:known, 0], labels[:known, 0], texture=True).image
    titles = ["the mean shape's mesh", "neutral mean", "with texture", "smiling mean", "smile vector"]
    figure, axes = pictures([neutral.image, neutral.image, textured, smiling.image, 128 + 2 * change], titles, width=2)
    draw_mesh(axes[0], warp, neutral.points)
    axes[4].quiver(
        *neutral.points.T, *(smiling.points - neutral.points).T, color="r", angles="xy", scale_units="xy", scale=1
    )
    section.figure("means.jpg", figure, "The smile vector is a change of shape (arrows) and of appearance.")
    warped = [
        warp.apply(image, points, neutral.points) for image, points in zip(images[:7, 0], labels[:7, 0], strict=True)
    ]
    section.figure(
        "warped.jpg", pictures([*images[:7, 0], *warped], columns=7, width=1.4)[0], "Faces in the mean shape."
    )

    rows = [
        [*(smiles["labelled"].apply(pair[0], points[0], *amounts).image for amounts in WAYS.values()), pair[1]]
        for pair, points in zip(images[known:][:3], labels[known:], strict=False)
    ]
    figure = pictures(np.concatenate(rows), ["neutral", *list(WAYS)[1:], "real smile"], columns=5, width=1.8)[0]
    section.figure("held_out.jpg", figure, "Held-out people, made to smile.")

    smile, portrait = smiles["detected"], bundled.portraits()["Grace Hopper"]
    points = find_faces(portrait)[0].points
    face = place(portrait, points, framed(points, (300, 360), 1.5), (300, 360), "procrustes")
    shown = {way: smile.apply(*face, *amounts).image for way, amounts in WAYS.items()}
    shown["in the mean's shape"] = reshape(*face, smile.source.points).image
    shown["the mean in her shape"] = reshape(*smile.source, face.points).image
    figure = pictures(list(shown.values()), ["original", *list(shown)[1:]], width=1.7)[0]
    section.figure("portrait.jpg", figure, f"An outside portrait, through detected points. {bundled.PORTRAIT_CREDIT}")
    section.save(metrics)
