import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from facespace.geometry.mesh import heights, triangulate
from facespace.geometry.unfolding import Limits, eased, unfolded

randoms = st.integers(0, 10**6).map(np.random.default_rng)


def stretches(rest, mesh, triangles):
    """Each triangle's Jacobian, by a route that shares nothing with the code under test."""
    before, after = (points[triangles[:, 1:]] - points[triangles[:, :1]] for points in (rest, mesh))
    return np.linalg.solve(before, after)


def limits_of(rest, least, most):
    triangles = triangulate(rest)
    return Limits(rest, triangles, np.full(len(triangles), least), np.full(len(triangles), most))


@given(randoms, st.floats(0, 60))
def test_no_triangle_stays_folded(random, noise):
    rest = random.uniform(0, 100, (25, 2))
    limits = limits_of(rest, 0.4, np.inf)
    mesh = unfolded(rest + random.normal(0, noise, rest.shape), limits, np.ones(25))
    assert np.linalg.det(stretches(rest, mesh, limits.triangles)).min() >= 0.2**2


@given(randoms)
def test_a_mesh_within_its_limits_is_left_alone(random):
    rest = random.uniform(0, 100, (25, 2))
    mesh = rest @ [[1.3, 0.1], [-0.2, 0.8]] + 7
    assert np.array_equal(unfolded(mesh, limits_of(rest, 0.4, 2), np.ones(25)), mesh)


def test_a_spike_is_drawn_in_by_the_point_that_is_free():
    rest, spike = np.array([(0, 0), (10, 0), (5, 10.0)]), np.array([(0, 0), (10, 0), (5, 50.0)])
    mesh = eased(spike, [limits_of(rest, 0.4, 2)], np.array([0, 0, 1]))
    assert np.array_equal(mesh[:2], rest[:2]) and mesh[2] == pytest.approx((5, 20), abs=0.5)


def test_heights():
    assert heights(np.array([(0, 0), (10, 0), (4, 3.0)]), np.array([[0, 1, 2]])) == pytest.approx([3])
