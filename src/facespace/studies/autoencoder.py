"""What the landmark autoencoder learned."""

from pathlib import Path

import numpy as np

from facespace.chernoff.space import ShapeSpace
from facespace.datasets.cache import Cache
from facespace.figures.faces import rows_of_faces
from facespace.figures.section import Headline, Section
from facespace.formats.files import read_json

SHOWN = 8  # faces in a row


def held_out_errors(trained: dict[str, float], train: np.ndarray, test: np.ndarray) -> dict[str, dict[str, float]]:
    """The errors in a training's metrics, beside the mean shape's. Shapes are aligned and one unit wide."""
    squared = {
        "autoencoder": trained["test_mse"],
        "PCA": trained["test_pca_mse"],
        "mean shape": float(np.square(test - train.mean(0)).mean()),
    }
    return {
        name: {"rms_percent": 100 * mse**0.5, "mse_over_pca": mse / squared["PCA"]} for name, mse in squared.items()
    }


def latent_grid(space: ShapeSpace, across: int, down: int, reach: float = 2.5) -> np.ndarray:
    """Faces `(5, 5, N, 2)` along two latent dimensions, to `reach` standard deviations each way."""
    steps, axes = np.linspace(-reach, reach, 5), np.diag(space.spread)
    return space.decode(space.centre + steps[None, :, None] * axes[across] + steps[:, None, None] * axes[down])


def study(model: Path, metrics: Path, curves: Path, prepared: Path, out: Path, seed: int) -> Section:
    """Show the exported autoencoder, with its training's `metrics` and figure of `curves`."""
    space, cache, random = ShapeSpace.load(model), Cache(prepared), np.random.default_rng(seed)
    train, test = (cache.labels[cache.rows(split)] for split in ("train", "test"))
    section, latent = Section(out, "Autoencoder", {"Helen": cache.source}), len(space.centre)
    whose = section.worded("Helen", "a Helen face's", "a drawn face's")
    section.say(
        f"One sigmoid layer takes {whose} 194 aligned points to {latent} numbers, and a linear one takes them back."
    )

    rows = held_out_errors(read_json(metrics), train, test)
    caption = f"A coordinate's error on held-out faces, as a share of their width. PCA keeps {latent} numbers too."
    section.table("held_out", rows, caption)
    ours, baseline = (rows[name]["rms_percent"] for name in ("autoencoder", "mean shape"))
    purpose, measure = f"a face's outline from {latent} numbers, for Chernoff faces", "RMS error, % of width"
    section.headlines.append(Headline("autoencoder", purpose, measure, "mean shape", ours, baseline))
    section.copy("curves.png", curves, "The loss and the validation error after each epoch.")

    samples = random.choice(train, (2, SHOWN))
    section.figure("samples.png", rows_of_faces(list(samples)), "Training faces. The top of the head is drawn in.")
    unseen = random.choice(test, SHOWN)
    codes = space.encode(unseen)
    figure = rows_of_faces([unseen, space.decode(codes)], ["held-out inputs", "their reconstructions"])
    section.figure("reconstructions.png", figure, "Inputs above their reconstructions.")
    down = min(4, latent)
    caption = f"The code's numbers 1 (across) and {down} (down), to 2.5 SD each way."
    section.figure("grid.png", rows_of_faces(list(latent_grid(space, 0, down - 1))), caption)
    farthest = np.linalg.norm(unseen - unseen[0], axis=(1, 2)).argmax()
    path = space.decode(np.linspace(codes[0], codes[farthest], SHOWN))
    section.figure("interpolation.png", rows_of_faces([path]), "A straight line between two faces' codes.")
    return section
