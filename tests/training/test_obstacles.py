import numpy as np
import pytest

from facespace.geometry.recognise import mean_shapes
from facespace.training.obstacles import obstructed

FACE = mean_shapes()["ibug68"] + 30


@pytest.mark.parametrize("seed", range(12))
def test_an_obstacle_hides_a_part_of_the_picture_and_the_same_seed_draws_the_same(seed):
    image = np.random.default_rng(0).integers(0, 256, (160, 160, 3), np.uint8)
    before = image.copy()
    covered, again = (obstructed(image, FACE, np.random.default_rng(seed)) for _ in range(2))
    assert 0 < (covered != image).any(2).mean() < 0.5
    assert (covered == again).all() and (image == before).all()


@pytest.mark.parametrize("seed", range(6))
def test_a_face_beyond_the_picture_leaves_it_as_it_is(seed):
    image = np.full((160, 160, 3), 90, np.uint8)
    assert (obstructed(image, FACE - 900, np.random.default_rng(seed)) == image).all()
