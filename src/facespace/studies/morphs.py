"""One person morphed into another, and the two public-domain portraits into each other."""

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from facespace.datasets import bundled
from facespace.datasets.imm import read_imm
from facespace.datasets.record import provenance
from facespace.figures.canvas import pictures
from facespace.figures.meshes import draw_mesh
from facespace.figures.section import Section
from facespace.formats.images import read_image
from facespace.landmarks.find import FaceFinder
from facespace.morphing.morph import Morph
from facespace.morphing.placing import Portrait, framed, place
from facespace.studies.portraits import framed_portrait

SIZE, MARGIN = (320, 400), 1.8
IMM_PAIR = (0, 43)  # person 1, neutral, and person 8, happy


def midway_figure(morph: Morph) -> Figure:
    """The two faces and the one between them, plain and under the warp's triangles."""
    amounts = (0, 0.5, 1)
    images = [morph.frame(amount) for amount in amounts]
    figure, axes = pictures(2 * images, ["first", "midway", "second"], columns=3, width=2.2)
    for axis, amount in zip(axes[3:], amounts, strict=True):
        draw_mesh(axis, morph.warp, morph.shape(amount))
    return figure


def variants(first: Portrait, second: Portrait) -> dict[str, np.ndarray]:
    """What a morph's other settings give."""
    morph = Morph(*first, *second)
    return {
        "shape only": morph.frame(1, 0),
        "colour only": morph.frame(0, 1),
        "caricature of the first": morph.frame(-0.7),
        "midway, smooth warp": Morph(*first, *second, smooth=True).frame(0.5),
        "midway, face only": Morph(*first, *second, face_only=True).frame(0.5),
    }


def _add_pair(section: Section, name: str, pair: list[Portrait], note: str, frames: int, fps: float) -> None:
    onto, synthetic = framed(pair[0].points, SIZE, MARGIN), section.synthetic and name != "portraits"
    first, second = (place(*face, onto, SIZE, "procrustes") for face in pair)
    morph, others = Morph(*first, *second), variants(first, second)
    section.figure(f"{name}.jpg", midway_figure(morph), note, synthetic)
    figure = pictures(list(others.values()), list(others), width=2)[0]
    section.figure(f"{name}_variants.jpg", figure, "Other settings.", synthetic)
    film = map(morph.frame, np.linspace(0, 1, frames).tolist())
    section.video(f"{name}.mp4", film, fps, f"The whole morph, in {frames} frames.")


def study(finder: FaceFinder, imm: Path, out: Path, frames: int, fps: float) -> Section:
    """Morph two of IMM's photos by their labels, and the portraits by the points that `finder` gives them."""
    section = Section(out, "Morphs", {"IMM": provenance(imm)})
    section.say("Both faces are cut into the same triangles, warped to a shape between theirs, and blended.")
    if section.has("IMM"):
        samples = read_imm(imm, 0)
        pair = [Portrait(read_image(samples[row].photo), samples[row].points) for row in IMM_PAIR]
        note = section.worded("IMM", "Two IMM photos, from their labelled points.", "Two drawn faces.")
        _add_pair(section, "labelled", pair, note, frames, fps)
    found = [framed_portrait(section, finder, SIZE, MARGIN, name) for name in bundled.portrait_paths()]
    if len(pair := [face for face in found if face]) == 2:
        _add_pair(section, "portraits", pair, f"From detected points. {bundled.PORTRAIT_CREDIT}", frames, fps)
    return section
