import numpy as np
import pytest
from scipy import stats

from facespace.landmarks.bootstrap import compare, paired_difference

DIFFERENCES = np.random.default_rng(0).gamma(2, 1, 200) - 1.8


def test_the_interval_is_scipys_and_depends_only_on_the_seed():
    ours = paired_difference(DIFFERENCES, np.arange(200))
    theirs = stats.bootstrap([DIFFERENCES], np.mean, method="percentile").confidence_interval
    assert (ours["low"], ours["high"]) == pytest.approx(theirs, abs=0.02)
    assert ours == paired_difference(DIFFERENCES, np.arange(200)) != paired_difference(DIFFERENCES, np.arange(200), 1)


def test_more_faces_of_the_same_photos_are_no_more_evidence():
    once, thrice = (paired_difference(DIFFERENCES.repeat(n), np.arange(200).repeat(n)) for n in (1, 3))
    assert (thrice["low"], thrice["high"]) == pytest.approx((once["low"], once["high"]))
    assert paired_difference(DIFFERENCES, np.zeros(200)).keys() == {"faces", "difference"}


def test_pairing_shows_a_small_steady_gain_among_very_different_faces():
    reference = np.random.default_rng(0).uniform(1, 9, 50)
    assert compare(reference - 0.05, reference, np.arange(50))["nme"]["high"] == pytest.approx(-0.05)


def test_missing_the_hard_faces_is_no_gain():
    result = compare(np.array([2, 2, np.nan, np.nan]), np.array([2.0, 2, 8, 8]), np.arange(4))
    assert [row["difference"] for row in result.values()] == pytest.approx([0, 50, -0.1])
