"""What the landmark autoencoder learned."""

import numpy as np

from facespace.chernoff.space import ShapeSpace
from facespace.datasets.cache import Cache
from facespace.figures.faces import rows_of_faces
from facespace.figures.section import Section
from facespace.formats.files import read_json
from facespace.workspace.settings import stage

with stage() as (params, (trained, prepared, out, metrics)):
    space, cache, scores = ShapeSpace.load(trained / "model.npz"), Cache(prepared), read_json(trained / "metrics.json")
    text = "One sigmoid layer takes Helen's 194 aligned points to 16 numbers, and one linear layer takes them back."
    section, random = Section(out, "Autoencoder", text, [cache.source]), np.random.default_rng(params["seed"])

    errors = {"autoencoder": scores["test_mse"], "PCA": scores["test_pca_mse"]}
    rows = {
        name: {"rms_percent_of_width": 100 * mse**0.5, "mse_over_pca": mse / errors["PCA"]}
        for name, mse in errors.items()
    }
    section.table("held_out", rows, "Held-out error, beside that of as many principal components.")
    section.copy("curves.png", trained / "curves.png", "Training loss and validation error.")

    samples = cache.labels[random.choice(cache.rows("train"), (2, 8))]
    section.figure("samples.png", rows_of_faces(list(samples)), "Training faces. The top of the head is drawn in.")
    unseen = cache.labels[random.choice(cache.rows("test"), 8)]
    codes = space.encode(unseen)
    figure = rows_of_faces([unseen, space.decode(codes)], ["held-out inputs", "their reconstructions"])
    section.figure("reconstructions.png", figure, "Inputs above their reconstructions.")

    steps, axes = np.linspace(-2.5, 2.5, 5), np.diag(space.spread)
    grid = space.decode(space.centre + steps[None, :, None] * axes[0] + steps[:, None, None] * axes[3])
    caption = "Latent dimensions 1 (across) and 4 (down), to 2.5 standard deviations each way."
    section.figure("grid.png", rows_of_faces(list(grid)), caption)
    farthest = np.linalg.norm(unseen - unseen[0], axis=(1, 2)).argmax()
    path = space.decode(np.linspace(codes[0], codes[farthest], 8))
    section.figure("interpolation.png", rows_of_faces([path]), "A straight line between two faces' codes.")
    section.save(metrics)
