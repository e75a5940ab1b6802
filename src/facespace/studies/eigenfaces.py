"""Eigenfaces of CelebA in colour, of FEI's neutral faces, and of FEI's two expressions together."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from facespace.datasets.celeba import read_celeba
from facespace.datasets.fei import read_fei
from facespace.datasets.record import provenance
from facespace.eigenfaces.contrast import separation
from facespace.eigenfaces.framing import Framing
from facespace.eigenfaces.model import Eigenfaces
from facespace.figures import eigen
from facespace.figures.canvas import pictures
from facespace.figures.section import Headline, Section
from facespace.formats.images import read_image
from facespace.landmarks.find import FaceFinder
from facespace.morphing.placing import Portrait
from facespace.parallel import in_parallel
from facespace.studies.portraits import framed_portrait
from facespace.studies.splits import fitted_count

HEADLINE = Headline("eigenfaces", "describes a face in a few numbers", "RMS error, grey levels", "mean face")
SLIDERS = 8


@dataclass(frozen=True, eq=False)
class Trial:
    """A model, the pictures that it was fitted on, and those that were held out."""

    model: Eigenfaces
    known: np.ndarray
    unseen: np.ndarray

    @classmethod
    def of(
        cls, people: np.ndarray, framing: Framing, components: int, held_out: float, mirror: bool = False
    ) -> "Trial":
        """Fit all but the last of the pictures `(people, photos, ...)`."""
        cut = fitted_count(len(people), held_out)
        known, unseen = np.concatenate(people[:cut]), np.concatenate(people[cut:])
        return cls(Eigenfaces.fit(known, components, mirror=mirror, framing=framing), known, unseen)

    def scores(self) -> dict[str, float]:
        """The fit's size, and the held-out pictures' error from the mean alone and from every component."""
        errors = np.mean([self.model.errors(picture) for picture in self.unseen], 0)
        size = {"pictures": len(self.known), "components": len(errors) - 1}
        kept = {"variance_kept_percent": 100 * self.model.explained.sum()}
        return size | kept | {"rms_error": errors[-1], "rms_error_of_mean_face": errors[0]}


def edits_figure(model: Eigenfaces, face: Portrait, numbers: Sequence[int]) -> Figure:
    """The face with two standard deviations of each numbered component added, and then taken away."""
    steps = [(number, amount) for amount in (2, -2) for number in numbers]
    images = [model.edit(face.image, {number: amount}, face.points) for number, amount in steps]
    return pictures(images, [f"no. {number}, {amount:+} SD" for number, amount in steps], len(numbers), 1.3)[0]


def _add_trial(section: Section, name: str, title: str, trial: Trial) -> dict[str, dict[str, float]]:
    """Save the model, show it on a held-out face, and give its row of scores."""
    model, face = trial.model, trial.unseen[-1]
    model.save(section.folder / f"{name}.npz")
    caption = f"{title}: the mean and the leading components, each with its share of the variance."
    section.figure(f"{name}.jpg", eigen.components(model), caption)
    section.figure(f"{name}_unseen.jpg", eigen.reconstruction(model, face), "A held-out face, rebuilt from them.")
    steps = model.decode(np.diag(np.sqrt(model.pca.variances))[:SLIDERS]) - model.mean
    section.sliders(f"{name}_sliders.png", face, steps, "Move that face, by up to 3 SD.")
    return {title: trial.scores()}


def _add_celeba(section: Section, celeba: Path, components: int, held_out: float) -> dict[str, dict[str, float]]:
    square = Framing("none", (100, 100), grey=False)
    colour = np.array(list(in_parallel(lambda photo: square.apply(read_image(photo)), read_celeba(celeba))))
    trial = Trial.of(colour[:, None], square, components, held_out, mirror=True)
    title = f"{section.worded('CelebA', 'CelebA', 'Drawn faces')} in colour, with mirror images"
    row = _add_trial(section, "celeba", title, trial)

    def fitted_picture(index: int) -> np.ndarray:
        picture = trial.known[index // 2]
        return picture[:, ::-1] if index % 2 else picture

    figure = eigen.ingredients(trial.model, trial.unseen[-1], fitted_picture)
    section.figure("celeba_ingredients.jpg", figure, "Which faces, combined, make this person?")
    return row


def _add_smiles(section: Section, model: Eigenfaces, faces: dict[str, Portrait | None]) -> None:
    """The components that tell the alternating neutral and smiling pictures apart, and what they do to `faces`."""
    apart = separation(model.pca.codes[0::2], model.pca.codes[1::2])
    best = np.argsort(-np.abs(apart))[:4]
    rows = {f"component {k + 1}": {"d_prime": apart[k], "variance_percent": 100 * model.explained[k]} for k in best}
    section.table("smiles", rows, "The components that best separate smiling from neutral faces.")
    numbers = sorted({*range(1, min(6, len(apart)) + 1), *(best[:2] + 1).tolist()})
    for name, face in faces.items():
        if face:
            caption = "Components added to an aligned face, and warped back to its own shape."
            section.figure(f"edits_{name}.jpg", edits_figure(model, face, numbers), caption)


def _add_fei(
    section: Section, finder: FaceFinder, fei: Path, points: np.ndarray, components: int, held_out: float
) -> dict[str, dict[str, float]]:
    images, name = read_fei(fei)[0], section.worded("FEI", "FEI", "Drawn faces")
    framings = [Framing.around(points[:, side], "warp", (150, 180), grey=True, margin=1.15) for side in (0, 1)]
    aligned = in_parallel(lambda at: framings[at[1]].apply(images[at], points[at]), np.ndindex(images.shape[:2]))
    warped = np.reshape(list(aligned), (len(images), 2, 180, 150))
    neutral, both = (Trial.of(people, framings[0], components, held_out) for people in (warped[:, :1], warped))
    rows = _add_trial(section, "neutral", f"{name}, neutral", neutral)
    (scores,) = rows.values()
    section.headlines.append(replace(HEADLINE, score=scores["rms_error"], baseline=scores["rms_error_of_mean_face"]))
    rows |= _add_trial(section, "both", f"{name}, neutral and smiling", both)
    outsider = framed_portrait(section, finder, (250, 300), 1.4)
    _add_smiles(section, both.model, {"held_out": Portrait(images[-1, 0], points[-1, 0]), "portrait": outsider})
    return rows


def study(
    finder: FaceFinder, celeba: Path, fei: Path, detected: np.ndarray, out: Path, components: int, held_out: float
) -> Section:
    """Fit CelebA as it is, and FEI warped by its `detected` points to each expression's mean."""
    section = Section(out, "Eigenfaces", {"CelebA": provenance(celeba), "FEI": provenance(fei)})
    rows: dict[str, dict[str, float]] = {}
    section.say("Eigenfaces are the components of face pictures. Only held-out faces are rebuilt and edited here.")
    if section.has("CelebA"):
        rows |= _add_celeba(section, celeba, components, held_out)
    if section.has("FEI"):
        rows |= _add_fei(section, finder, fei, detected, components, held_out)
    else:
        section.headlines.append(HEADLINE)
    if rows:
        section.table("models", rows, "How well each model rebuilds held-out faces, in levels of 255.")
    return section
