import numpy as np
import pytest

from facespace.geometry.align import from_complex, move
from facespace.geometry.completion import completed


@pytest.mark.parametrize("seed", range(5))
def test_missing_points_follow_the_examples_wherever_the_face_lies(seed):
    random = np.random.default_rng(seed)
    upright, change = random.normal(0, 0.3, (12, 2)), random.normal(0, 0.03, (12, 2))
    examples = upright + random.normal(size=(60, 1, 1)) * change
    face = move(from_complex(complex(*random.normal(0, 90, 2)), 300 + 200j), upright + 1.5 * change)
    gappy = np.where(random.permutation(12)[:, None] < 4, np.nan, face)

    filled, untouched = completed(np.array([gappy, face]), examples, upright)
    by_mean_alone = completed(gappy[None], examples[:0], upright)[0]
    assert np.array_equal(untouched, face) and np.array_equal(filled[np.isfinite(gappy)], face[np.isfinite(gappy)])
    assert np.abs(filled - face).max() < 0.1 * np.abs(by_mean_alone - face).max()
