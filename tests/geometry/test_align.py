import cmath

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from facespace.errors import InputError
from facespace.geometry.align import align, as_points, chain, from_complex, invert, mean_shape, move, similarity
from facespace.geometry.regions import distinct, region_of, region_to_crop
from facespace.geometry.resample import resample, resize
from facespace.geometry.schemes import scheme_for
from facespace.geometry.scores import face_scale, summarise

shapes = st.integers(0, 10**6).map(lambda seed: np.random.default_rng(seed).normal(0, 30, (12, 2)))
similarities = st.builds(
    lambda scale, angle, x, y: from_complex(cmath.rect(scale, angle), complex(x, y)),
    st.floats(0.1, 10),
    st.floats(-3, 3),
    st.floats(-500, 500),
    st.floats(-500, 500),
)


@given(shapes, similarities)
def test_similarity_recovers_the_transform(shape, matrix):
    assert similarity(shape, move(matrix, shape)) == pytest.approx(matrix, abs=1e-7)
    assert chain(matrix, invert(matrix)) == pytest.approx(np.eye(2, 3), abs=1e-7)


@given(shapes, st.lists(similarities, min_size=1, max_size=3))
def test_the_mean_of_one_shape_in_many_places_is_that_shape(shape, matrices):
    assert align(mean_shape(np.array([move(m, shape) for m in matrices])), shape) == pytest.approx(shape, abs=1e-6)


@given(shapes, similarities)
def test_a_face_is_cropped_alike_wherever_it_stands(shape, matrix):
    upright = shape - shape.mean(0)
    here, there = (move(region_to_crop(region_of(s, upright), (64, 64)), s) for s in (shape, move(matrix, shape)))
    assert there == pytest.approx(here, abs=1e-6)
    assert np.ptp(here, axis=0).max() == pytest.approx(64)


@given(st.floats(0.08, 2), st.floats(-3, 3))
def test_pixels_and_points_move_together(scale, angle):
    y, x = np.indices((400, 500))
    spot = np.exp(-((x - 251.3) ** 2 + (y - 187.6) ** 2) / (2 * (3 / scale) ** 2)).astype(np.float32)
    matrix = region_to_crop(np.array([250, 190, 60 / scale, angle]), (60, 60))
    for image, applied in ((resample(spot, matrix, (60, 60)), matrix), resize(spot, scale)):
        centre = (np.indices(image.shape)[::-1] * image).sum((1, 2)) / image.sum()
        assert centre == pytest.approx(move(applied, np.array([251.3, 187.6])), abs=0.06)


def test_distinct_keeps_neighbours_and_drops_repeats():
    assert distinct(np.array([[50, 50, 40, 0], [53, 48, 44, 0], [85, 50, 40, 0]])) == [0, 2]


def test_scores_of_a_known_offset(drawn):
    truth = drawn(0)[1][None]
    apart = np.linalg.norm(truth[0, 36] - truth[0, 45])
    scores = summarise(truth + (3, 4), truth, face_scale(truth, scheme_for(68)), 2.0)
    assert scores == pytest.approx({"pixels": 10, "mae_pixels": 7, "nme": 500 / apart, "failure_percent": 100})


@pytest.mark.parametrize(("points", "cause"), [([1, 2], r"not \(2,\)"), ([[1, np.nan]], "finite")])
def test_bad_points(points, cause):
    with pytest.raises(InputError, match=cause):
        as_points(points)
