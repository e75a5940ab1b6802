import numpy as np
import pytest

from facespace.chernoff.faces import DECODER
from facespace.chernoff.space import ShapeSpace
from facespace.studies import autoencoder, chernoff


def test_the_autoencoder_stands_beside_pca_and_the_mean_shape():
    train = np.array([0.0, 0.2])[:, None, None] + np.zeros((5, 2))
    rows = autoencoder.held_out_errors({"test_mse": 4e-4, "test_pca_mse": 1e-4}, train, train[:1] + 0.13)
    assert [row["rms_percent"] for row in rows.values()] == pytest.approx([2, 1, 3])


def test_the_latent_grid_has_the_mean_in_its_middle():
    space = ShapeSpace.load(DECODER)
    grid = autoencoder.latent_grid(space, 0, 3)
    assert grid[2, 2] == pytest.approx(space.decode(space.centre)) and not np.allclose(grid[2, 0], grid[0, 2])


def test_chernoff_faces_without_the_book_catalogue(stand_in, tmp_path, saved):
    section = chernoff.study(DECODER, stand_in("books", 0), tmp_path, 0, min_books=20, min_drama_books=10, sample=8)
    row = saved(section)[1]["Chernoff faces"]
    assert row["score"] > row["baseline"] and [path.name for path in tmp_path.glob("*.html")] == ["wine.html"]
