"""Morph one person into another, and the two public-domain portraits into each other."""

import numpy as np

from facespace.datasets import bundled
from facespace.datasets.fetch import provenance
from facespace.datasets.readers import read_imm
from facespace.figures.canvas import pictures
from facespace.figures.meshes import draw_mesh
from facespace.figures.section import Section
from facespace.formats.images import read_image
from facespace.landmarks.find import find_faces
from facespace.morphing.morph import Morph
from facespace.morphing.placing import framed, place
from facespace.workspace.settings import stage

SIZE = (320, 400)


def add_morph(section: Section, name: str, faces: list[tuple[np.ndarray, np.ndarray]], note: str, real: bool) -> None:
    onto = framed(faces[0][1], SIZE, 1.8)
    a, b = (place(*face, onto, SIZE, "procrustes") for face in faces)
    morph, synthetic = Morph(*a, *b), section.synthetic and not real
    images = [morph.frame(0), morph.frame(0.5), morph.frame(1)]
    figure, axes = pictures(2 * images, ["first", "midway", "second"], columns=3, width=2.6)
    for axis, amount in zip(axes[3:], (0, 0.5, 1), strict=True):
        draw_mesh(axis, morph.warp, morph.shape(amount))
    section.figure(f"{name}.jpg", figure, f"{note} The midway face, and the mean shape's triangles.", synthetic)
    variants = {
        "shape only": morph.frame(1, 0),
        "colour only": morph.frame(0, 1),
        "caricature of the first": morph.frame(-0.7),
        "midway, smooth warp": Morph(*a, *b, smooth=True).frame(0.5),
        "midway, face only": Morph(*a, *b, face_only=True).frame(0.5),
    }
    figure = pictures(list(variants.values()), list(variants), width=2)[0]
    section.figure(f"{name}_variants.jpg", figure, "Other settings.", synthetic)
    frames = map(morph.frame, np.linspace(0, 1, settings["frames"]).tolist())
    section.video(f"{name}.mp4", frames, settings["fps"], f"{settings['frames']} frames.")


with stage() as (params, (raw, out)):
    settings, samples = params["morph"], read_imm(raw, 0)
    section = Section(out, "Morphs", "One affine map a triangle, sampled bilinearly.", [provenance(raw)])
    pair = [(read_image(sample.photo), sample.points) for sample in (samples[0], samples[43])]
    add_morph(section, "labelled", pair, "Two IMM photos, from their labelled points.", real=False)
    pair = [(image, find_faces(image)[0].points) for image in bundled.portraits().values()]
    add_morph(section, "portraits", pair, f"From detected points. {bundled.PORTRAIT_CREDIT}", real=True)
    section.save()
