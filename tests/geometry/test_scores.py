import dataclasses

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from facespace.geometry.align import from_complex, move
from facespace.geometry.schemes import load_scheme, scheme_for
from facespace.geometry.scores import area_shares, face_scale, failed, nme, scored, summarise

IBUG = load_scheme("ibug68")
seeds = st.integers(0, 10**6)


@given(seeds)
def test_an_unlabelled_point_counts_as_if_it_did_not_exist(seed):
    random = np.random.default_rng(seed)
    predicted, truth = random.normal(0, 30, (2, 3, 9, 2))
    kept, scale = random.permutation(9) < 4, random.uniform(10, 50, 3)
    partly = np.where(kept[:, None], truth, np.nan)
    assert summarise(predicted, partly, scale) == pytest.approx(summarise(predicted[:, kept], truth[:, kept], scale))
    assert face_scale(partly, scheme_for(9)) == pytest.approx(face_scale(truth[:, kept], scheme_for(4)))


def test_a_face_without_its_eye_corners_is_scaled_by_a_typical_one(drawn):
    typical = drawn(0)[1]
    face = move(from_complex(2 + 1j, 300j), typical)
    nose_and_mouth = np.where(np.isin(np.arange(68), [30, 48, 54])[:, None], face, np.nan)
    assert face_scale(np.array([nose_and_mouth, face]), IBUG, typical) == pytest.approx([face_scale(face, IBUG)] * 2)
    one_gone = np.where(np.arange(68)[:, None] == 36, np.nan, face)
    assert face_scale(one_gone, IBUG) == pytest.approx(face_scale(face, IBUG), rel=0.2)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("count", [0, 1])
def test_a_scale_is_always_a_positive_number(drawn, count):
    typical = drawn(0)[1]
    assert face_scale(np.where(np.arange(68)[:, None] < count, typical, np.nan), IBUG, typical) > 0


@pytest.mark.filterwarnings("error")
def test_a_missed_face_fails_and_one_without_labels_is_left_out():
    truth, predicted = np.zeros((3, 2, 2)), np.tile([3.0, 4.0], (3, 2, 1))
    predicted[1], truth[2] = np.nan, np.nan
    assert summarise(predicted, truth, np.full(3, 100)) == {
        "pixels": 5,
        "mae_pixels": 3.5,
        "nme": 5,
        "failure_percent": 50,
    }


def test_unscored_points_do_not_count():
    scheme, truth = dataclasses.replace(scheme_for(3), unscored=[2]), np.zeros((3, 2))
    assert nme(np.array([[1, 0], [0, 3], [99, 99]]), scored(truth, scheme), np.array(100)) == 2


@given(seeds)
def test_the_area_is_that_under_the_cumulative_curve(seed):
    errors = np.append(np.random.default_rng(seed).gamma(3, 2, 20), np.nan)
    limits = np.linspace(0, 10, 2001)
    curve = [1 - failed(errors, limit).mean() for limit in limits]
    assert area_shares(errors).mean() == pytest.approx(np.trapezoid(curve, limits) / 10, abs=1e-3)
