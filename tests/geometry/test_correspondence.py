from itertools import combinations

import numpy as np
import pytest

from facespace.errors import InputError
from facespace.geometry.correspondence import convert, corresponding
from facespace.geometry.schemes import NAMES, Scheme, load_scheme


@pytest.mark.parametrize(("first", "second"), list(combinations(NAMES, 2)))
def test_converting_and_mirroring_commute(first, second):
    a, b = load_scheme(first), load_scheme(second)
    points = np.random.default_rng(0).normal(0, 50, (a.count, 2))
    assert np.array_equal(convert(a.flip(points, 9), a, b), b.flip(convert(points, a, b), 9), equal_nan=True)
    assert set(zip(*corresponding(a, b), strict=True)) == set(zip(*corresponding(b, a)[::-1], strict=True))


def test_wflw_holds_all_68_and_wider_reaches_it_through_them():
    ibug, wflw, wider = map(load_scheme, ("ibug68", "wflw98", "wider5"))
    jaw_to_nose = [*range(0, 33, 2), *range(33, 38), *range(42, 47), *range(51, 62)]
    assert corresponding(ibug, wflw)[1].tolist() == [*jaw_to_nose, 63, 64, 65, 67, 68, 69, 71, 72, 73, *range(75, 96)]
    assert corresponding(wider, wflw)[1].tolist() == [54, 76, 82]


def test_a_table_that_names_a_missing_point_is_refused():
    with pytest.raises(InputError, match="does not have"):
        corresponding(Scheme.from_dict({"points": 3, "same": {"ibug68": {0: 68}}}), load_scheme("ibug68"))
