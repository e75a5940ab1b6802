import numpy as np
import pytest

from facespace.geometry.recognise import mean_shapes
from facespace.training.masks import masked


@pytest.mark.parametrize("seed", range(8))
def test_a_mask_covers_the_mouth_and_leaves_the_eyes(seed):
    face, image = mean_shapes()["ibug68"] + 30, np.full((160, 160, 3), (255, 0, 255), np.uint8)
    columns, rows = face.round().astype(int).T
    is_covered = (masked(image, face, np.random.default_rng(seed)) != image).any(2)[rows, columns]
    assert is_covered[48:].all() and not is_covered[36:48].any()
