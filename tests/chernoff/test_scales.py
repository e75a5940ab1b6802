import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from facespace.chernoff.scales import FAR, Scales

RANDOM = np.random.default_rng(0)
NORMAL = RANDOM.normal(size=200)


def scores_of(values):
    column = np.array(values, float)[:, None]
    scales = Scales.fit(column)
    return scales.scores(column)[:, 0], " ".join(scales.notes(["x"]))


@pytest.mark.parametrize(
    "values",
    [NORMAL, RANDOM.random(50), RANDOM.exponential(size=200), [0] * 199 + [1], [1, 2, 7], [3, 9], [1, 2, 3, 4, 5] * 9],
)
def test_an_ordinary_column_is_standardised(values):
    scores, note = scores_of(values)
    assert scores == pytest.approx((values - np.mean(values)) / np.std(values)) and not note


@pytest.mark.parametrize(
    ("usual", "extreme"),
    [
        (NORMAL, [1e8]),
        (NORMAL, [25]),
        (NORMAL, [1e9, -1e9]),
        ([1, 2, 3, 4, 5] * 9, [999]),
        ([0, 0, 0, 1], [-99]),
        ([1, 2], [1e6]),
    ],
)
def test_extreme_values_are_left_out_of_the_scale_and_still_stand_out(usual, extreme):
    scores, note = scores_of([*usual, *extreme])
    assert scores[: len(usual)] == pytest.approx(scores_of(usual)[0])
    assert scores[len(usual) :] == pytest.approx(FAR * np.sign(extreme)) and "extreme values" in note


@pytest.mark.parametrize(
    "values",
    [np.exp(NORMAL), np.exp(4 * NORMAL), 100 - np.exp(2 * NORMAL), np.sinh(3 * NORMAL), [*np.exp(2 * NORMAL), 1e30]],
)
def test_a_long_tail_leaves_every_fifth_of_the_rows_apart(values):
    scores, note = scores_of(values)
    assert np.diff(np.quantile(scores, [0.1, 0.3, 0.5, 0.7, 0.9])).min() > 0.35 and "logarithmic" in note


def test_amounts_among_many_zeros_stay_apart():
    amounts = np.exp(2 * NORMAL[:60] + 5)
    assert np.ptp(np.quantile(scores_of([*amounts, *[0] * 140])[0][:60], [0.25, 0.75])) > 0.8


@given(
    st.lists(st.integers(-3, 3) | st.integers(-(10**9), 10**9), min_size=2).filter(lambda cells: len(set(cells)) > 1)
)
def test_scores_keep_the_order_and_lead_back_to_their_values(cells):
    values = np.array([*sorted(cells), np.nan])[:, None]
    scales = Scales.fit(values)
    scores = scales.scores(values)
    assert scores[-1] == 0 and (np.diff(scores[:-1, 0]) >= 0).all() and scores[0] < scores[-2]
    inside = np.flatnonzero(np.abs(scores[:-1, 0]) < scales.cap)
    assert scales.values(scores)[inside] == pytest.approx(values[inside], abs=1e-3)
