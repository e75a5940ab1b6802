import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from facespace.geometry.recognise import mean_shapes, scheme_of
from facespace.geometry.schemes import NAMES, built_in


@given(st.sampled_from(NAMES), st.floats(-3.1, 3.1), st.floats(0.5, 1), st.floats(0.01, 100))
def test_every_scheme_is_known_at_any_tilt_turn_and_size(name, tilt, squeeze, scale):
    cos, sin = np.cos(tilt), np.sin(tilt)
    points = mean_shapes()[name] * (squeeze, 1) @ [[cos, sin], [-sin, cos]] * scale + 500
    points[4::7] = np.nan
    assert scheme_of(points) is built_in(name)


@pytest.mark.parametrize("name", NAMES)
def test_a_mirror_image_fits_only_with_its_sides_swapped(name):
    mean = mean_shapes()[name]
    assert scheme_of(built_in(name).flip(mean, 100)).name == name
    assert scheme_of(mean * (-1, 1)).mirror is None


@pytest.mark.parametrize("scheme", ["ibug68", "imm58", "fei46", "frl189"])
def test_drawn_faces_fit_and_not_in_alphabetical_order(drawn, scheme):
    points = drawn(3, smile=1, scheme=scheme)[1]
    assert scheme_of(points).name == scheme
    assert scheme_of(points[sorted(range(len(points)), key=str)]).name == f"{len(points)} points"


def test_a_set_follows_most_of_its_faces():
    mean = mean_shapes()["openpose70"]
    assert scheme_of(np.array([mean, mean[::-1], mean * 2])).name == "openpose70"
