"""The stimuli of the perception study: transforms, caricatures, a controlled set and a continuum."""

from collections.abc import Sequence

import numpy as np
from matplotlib.figure import Figure

from facespace.figures.canvas import pictures
from facespace.geometry.schemes import Scheme
from facespace.morphing.continuum import Continuum, Look, steps
from facespace.morphing.finishing import Finish
from facespace.morphing.placing import Portrait
from facespace.morphing.transforms import Transform, caricature

SHOWN = 6  # faces in a row
CONTROLLED = Finish(size=(240, 300), eyes=(70, 132, 169, 132), mask="oval", grey=True, luminance=140, contrast=25)
SHARES = (-1, -0.5, 0, 0.5, 1)  # of the difference between two averages
CARICATURES = {"anti-face": -2, "average shape": -1, "own": 0, "+50%": 0.5, "+100%": 1}


def axis_figure(faces: Sequence[Portrait], source: Portrait, target: Portrait) -> Figure:
    """A row for each face: its shape moved along the axis from one average to another."""
    transform = Transform(source, target)
    images = [transform.apply(*face, share, 0).image for face in faces for share in SHARES]
    return pictures(images, [f"{share:+.0%}" if share else "own" for share in SHARES], len(SHARES), 1.9)[0]


def caricature_figure(faces: Sequence[Portrait], norm: np.ndarray) -> Figure:
    """A row for each face, on the line through the shape `norm` and its own."""
    images = [caricature(*face, norm, amount).image for face in faces for amount in CARICATURES.values()]
    return pictures(images, list(CARICATURES), len(CARICATURES), 1.9)[0]


def spreads(faces: Sequence[Portrait], finish: Finish, scheme: Scheme) -> dict[str, float]:
    """The range over `faces` of their eyes' places, and of their levels within `finish`'s mask, measured afresh."""
    eyes = np.array([scheme.eyes(face.points) for face in faces])
    measured = [finish.measure(*face, scheme) for face in faces]
    luminance, contrast = np.ptp([(levels.luminance, levels.contrast) for levels in measured], axis=0)
    return {"eyes_in_pixels": np.ptp(eyes, axis=0).max(), "luminance": luminance, "contrast": contrast}


def continuum_figure(first: Portrait, second: Portrait, scheme: Scheme) -> Figure:
    """Controlled frames from one face to another, each under its sharpness."""
    frames = list(Continuum([first, second], steps(2, SHOWN), Look(), CONTROLLED, scheme))
    titles = [f"{CONTROLLED.measure(frame.image, frame.points, scheme).sharpness:.1f}" for frame in frames]
    return pictures([frame.image for frame in frames], titles)[0]
