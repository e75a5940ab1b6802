import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.interpolate import LinearNDInterpolator

from facespace.geometry.mesh import edges_of, mesh_field, triangulate
from facespace.geometry.warp import Warp

SIZE = (96, 54)
randoms = st.integers(0, 10**6).map(np.random.default_rng)


def awkward(random):
    """Points on whole pixels, outside the picture, on one line and on each other."""
    points = random.uniform(-20, 110, (20, 2))
    points[:8] = points[:8].round()
    points[8:12, 1] = 30
    points[12:15] = points[0]
    return points


@given(randoms)
def test_the_field_is_affine_on_each_delaunay_triangle(random):
    points = np.vstack([random.uniform(0, 54, (15, 2)), [(-9, -7), (130, -5), (-4, 70), (120, 80)]])
    values = random.normal(0, 10, points.shape)
    expected = LinearNDInterpolator(points, values)(*np.indices(SIZE[::-1])[::-1])
    assert np.abs(mesh_field(points, values, edges_of(triangulate(points)), SIZE)(0, 54) - expected).max() < 0.01


@given(randoms)
def test_every_point_is_in_the_mesh(random):
    assert set(triangulate(awkward(random)).ravel()) == set(range(20))


@given(randoms, st.booleans(), st.floats(-2, 3))
def test_folds_leave_no_holes_and_still_points_change_nothing(random, smooth, amount):
    a, b = awkward(random), awkward(random)
    image = random.integers(100, 200, (54, 96, 3), np.uint8)
    warp = Warp((a + b) / 2, SIZE, smooth)
    frame = warp.blend(image, a, image, b, amount, 0.5)
    assert frame.min() >= 100 and frame.max() < 200
    assert np.array_equal(warp.apply(image, a, a), image)
    assert np.array_equal(warp.blend(image, a, 255 - image, b, 1, 1), 255 - image)


@pytest.mark.parametrize("points", [[(5, 5)], [(5, 5), (5, 5)], [(1, 9), (20, 9), (40, 9)]])
def test_degenerate_shapes(points):
    points, image = np.array(points, float), np.full((54, 96, 3), 77, np.uint8)
    assert (Warp(points, SIZE).apply(image, points, points + 3) == 77).all()


@pytest.mark.parametrize("smooth", [False, True])
def test_each_point_lands_on_its_target(drawn, smooth):
    source, target = (drawn(who, smile=1, size=(700, 500), face=260)[1] for who in (0, 1))
    places = np.indices((500, 700), np.float32)[::-1].transpose(1, 2, 0).copy()
    target = target.round()
    x, y = target.astype(int).T
    assert np.abs(Warp(target, (700, 500), smooth).apply(places, source, target)[y, x] - source).max() < 0.6
