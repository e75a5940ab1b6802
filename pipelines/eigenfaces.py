"""Eigenfaces of CelebA in colour, of FEI's neutral faces, and of FEI's two expressions together."""

import numpy as np

from facespace.datasets import bundled
from facespace.datasets.fetch import provenance
from facespace.datasets.readers import read_fei
from facespace.eigenfaces.contrast import separation
from facespace.eigenfaces.framing import Framing
from facespace.eigenfaces.model import Eigenfaces
from facespace.figures import eigen
from facespace.figures.canvas import pictures
from facespace.figures.section import Section
from facespace.formats.images import photos_in, read_image
from facespace.landmarks.find import find_faces
from facespace.morphing.placing import framed, place
from facespace.parallel import in_parallel
from facespace.workspace.settings import stage

with stage() as (params, (celeba, fei, detected, out, metrics)):
    settings, scores = params["eigenfaces"], dict[str, dict[str, float]]()
    text = "Principal components of face pictures. Every reconstructed or edited face was held out of the fit."
    section = Section(out, "Eigenfaces", text, [provenance(celeba), provenance(fei)])

    def fit(name: str, title: str, images: np.ndarray, framing: Framing, mirror: bool = False) -> Eigenfaces:
        """Fit all but the last of `images` `(people, photos, ...)`, and show the model on those."""
        cut = len(images) - max(2, round(settings["held_out"] * len(images)))
        known, unseen = np.concatenate(images[:cut]), np.concatenate(images[cut:])
        model = Eigenfaces.fit(known, settings["components"], mirror=mirror, framing=framing)
        model.save(out / f"{name}.npz")
        errors = np.mean([model.errors(image) for image in unseen], 0)
        scores[title] = {"photos": len(known), "components": len(errors) - 1, "variance_kept": model.explained.sum()}
        scores[title] |= {"unseen_rms_of_mean": errors[0], "unseen_rms": errors[-1]}
        section.figure(f"{name}.jpg", eigen.components(model), f"{title}: the mean and the leading components.")
        section.figure(f"{name}_unseen.jpg", eigen.reconstruction(model, unseen[-1]), f"{title}: an unseen face.")
        steps = np.array([model.decode(row) - model.mean for row in np.diag(model.pca.variances**0.5)[:8]])
        section.sliders(f"{name}_sliders.png", unseen[-1], steps, f"{title}: move an unseen face, by up to 3 SD.")
        if mirror:
            figure = eigen.ingredients(model, unseen[-1], lambda row: known[row // 2][:, :: -1 if row % 2 else 1])
            section.figure(f"{name}_ingredients.jpg", figure, "Which faces, combined, make this person?")
        return model

    square = Framing("none", (100, 100), grey=False)
    colour = np.array(list(in_parallel(lambda photo: square.apply(read_image(photo)), photos_in(celeba))))
    fit("celeba", "CelebA with mirror images", colour[:, None], square, mirror=True)

    images, points = read_fei(fei)[0], np.load(detected)
    framings = [Framing.around(points[:, side], "warp", (150, 180), grey=True, margin=1.15) for side in (0, 1)]
    warped = np.array([[framings[s].apply(images[p, s], points[p, s]) for s in (0, 1)] for p in range(len(images))])
    fit("neutral", "FEI neutral", warped[:, :1], framings[0])
    model = fit("both", "FEI neutral and smiling, each in its own mean shape", warped, framings[0])
    section.table("models", scores, "Errors are in levels of 255.")

    apart = separation(model.pca.codes[0::2], model.pca.codes[1::2])
    smiles = np.argsort(-np.abs(apart))[:4]
    rows = {f"component {k + 1}": {"d_prime": apart[k], "variance": model.explained[k]} for k in smiles}
    section.table("smiles", rows, "The components that best separate smiling from neutral faces.")

    portrait = bundled.portraits()["Grace Hopper"]
    found = find_faces(portrait)[0].points
    outside = place(portrait, found, framed(found, (250, 300), 1.4), (250, 300), "procrustes")
    numbers = sorted({*range(1, 7), *(smiles[:2] + 1).tolist()})
    for name, (image, shape) in {"held_out": (images[-1, 0], points[-1, 0]), "portrait": outside}.items():
        edits = {f"component {k}, {sd:+} SD": model.edit(image, {k: sd}, shape) for sd in (2, -2) for k in numbers}
        figure = pictures(list(edits.values()), list(edits), len(numbers), 1.3)[0]
        section.figure(f"edits_{name}.jpg", figure, "Components added in the mean shape and warped back to the face.")
    section.save(metrics)
