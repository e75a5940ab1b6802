import numpy as np
import pytest

import facespace as fs


@pytest.fixture(scope="session")
def people(drawn):
    """The 68 points of twelve drawn people, a little uneven."""
    points = np.array([drawn(who, size=(40, 50), face=25)[1] for who in range(12)])
    return points + np.random.default_rng(0).normal(0, 0.1, points.shape)


@pytest.fixture(scope="session")
def london(real):
    """The London set's labelled points, in the order of the people's numbers."""
    files = sorted(real("london").rglob("*_03.tem"), key=lambda path: path.name)
    return np.array([fs.read_points(path) for path in files])


@pytest.fixture(scope="session")
def scattered():
    """Moves, scales and turns each shape its own way."""

    def scatter(shapes, seed):
        random, count = np.random.default_rng(seed), (len(shapes), 1)
        factors = 10 ** random.uniform(-2, 2, count) * np.exp(1j * random.uniform(-np.pi, np.pi, count))
        moved = (shapes @ (1, 1j)) * factors + random.normal(0, 100, count) * (1 + 2j)
        return np.stack([moved.real, moved.imag], -1)

    return scatter
