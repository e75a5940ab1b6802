import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial import procrustes

import facespace as fs
from facespace.shapes.measures import agreement, measure

IBUG = fs.load_scheme("ibug68")


@pytest.fixture(scope="module")
def even(people):
    """A face that is its own mirror image."""
    return (people[0] + IBUG.flip(people[0], 40)) / 2


@given(st.integers(0, 1000), st.booleans())
def test_place_size_tilt_and_mirroring_change_nothing(people, scattered, seed, plain):
    moved = scattered(IBUG.flip(people, 1), seed)
    before, after = (measure(shapes, axis=(shapes[:5], shapes[5:]), plain=plain) for shapes in (people, moved))
    for name in before:
        assert after[name] == pytest.approx(before[name], abs=1e-6), name


def test_a_caricature_is_less_average(people):
    columns = measure(people)
    assert columns["averageness"] == pytest.approx(1 - columns["distinctiveness"])
    faces = [people[0] + amount * (people[1] - people[0]) for amount in (0, 0.2, 0.4)]
    none, once, twice = measure(faces, reference=people[:1])["distinctiveness"]
    assert none == pytest.approx(0, abs=1e-9) and twice == pytest.approx(2 * once, rel=0.1)
    assert np.isnan(measure(people[0])["averageness"]).all()


def test_asymmetry_is_half_the_distance_to_the_mirror_image(people, even):
    sine = procrustes(people[0], IBUG.flip(people[0], 1))[2] ** 0.5
    assert measure(people[0], plain=True)["asymmetry"] == pytest.approx(np.sin(np.arcsin(sine) / 2))
    assert measure(even)["asymmetry"] == pytest.approx(0, abs=1e-9)


def test_a_point_that_slips_along_the_jaw_hardly_counts(even):
    along = (even[5] - even[3]) / 10
    slipped, bulged = even.copy(), even.copy()
    slipped[4] += along
    bulged[4] += along[::-1] * (1, -1)
    for column in ("asymmetry", "distinctiveness"):
        slip, bulge = measure([slipped, bulged], reference=[even])[column]
        assert slip < 0.3 * bulge
        assert np.divide(*measure([slipped, bulged], reference=[even], plain=True)[column]) > 0.9


def test_the_width_to_height_ratio(even):
    ratio = np.ptp(even[:17, 0]) / (even[51, 1] - even[36:48, 1].min())
    assert measure([even, even * (1.1, 1)])["fwhr"] == pytest.approx([ratio, 1.1 * ratio])


def test_the_ratio_is_webmorphs(london):
    points = london @ (1, 1j)
    level = (points / (points[:, 1:2] - points[:, :1])).T  # its formula takes the eyes to be level
    x, y = level.real, level.imag
    theirs = (x[112:115].max(0) - x[109:112].min(0)) / (y[90] - y[[20, 25]].min(0))
    ours = measure(london)["fwhr"]
    assert np.corrcoef(ours, theirs)[0, 1] > 0.99 and ours.mean() == pytest.approx(theirs.mean(), rel=0.01)


def test_the_groups_means_are_at_0_and_1(people):
    places = measure(people, axis=(people[:5], people[5:]))["axis"]
    assert (places[:5].mean(), places[5:].mean()) == pytest.approx((0, 1))
    with pytest.raises(fs.InputError, match="same mean shape"):
        measure(people, axis=(people, people))


def test_an_unknown_scheme_gets_what_needs_no_names(people):
    columns = measure(people[:, :20])
    assert [name for name, values in columns.items() if np.isnan(values).all()] == ["asymmetry", "fwhr"]


def test_agreement_falls_with_noise(people):
    second = np.arange(12) % 2
    assert agreement(people, 3 * people, second) == pytest.approx(
        {"averageness": 1, "asymmetry": 1, "fwhr": 1, "axis": 1}
    )
    assert agreement(people, people + np.random.default_rng(0).normal(0, 1, people.shape))["fwhr"] < 0.9
