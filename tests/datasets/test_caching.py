from pathlib import Path

import numpy as np
import pytest

import facespace as fs
from facespace.datasets.cache import Cache, unit_shape
from facespace.datasets.caching import cut_face, face_entries, write_cache
from facespace.datasets.dataset import Sample
from facespace.geometry.align import from_complex, move


@pytest.mark.parametrize("seed", range(10))
def test_gaps_do_not_move_the_mean_shape(seed):
    random = np.random.default_rng(seed)
    shape = random.normal(0, 1, (12, 2))
    factors = random.uniform(20, 300, 40) * np.exp(1j * random.normal(0, 0.3, 40))
    shapes = np.array([move(from_complex(factor, complex(*random.uniform(0, 900, 2))), shape) for factor in factors])
    gappy = np.where(random.random((40, 12, 1)) < 0.4, np.nan, shapes)
    gappy[:, :2] = shapes[:, :2]
    assert unit_shape(gappy) == pytest.approx(unit_shape(shapes), abs=2e-3)

    gappy[0], gappy[:, 5] = np.nan, np.nan
    assert np.flatnonzero(np.isnan(unit_shape(gappy)).any(1)).tolist() == [5]


@pytest.mark.parametrize("seed", range(10))
def test_a_cut_keeps_each_point_on_its_pixel(seed):
    random = np.random.default_rng(seed)
    image = np.dstack([*np.indices((250, 250))[::-1], np.zeros((250, 250))]).astype(np.uint8)  # red is x, green is y
    points = random.uniform(5, 130, 2) + random.uniform(0, 110, (6, 2))
    points[seed % 6] = np.nan
    window, moved, factor = cut_face(image, points, random.integers(40, 120), 1.9)
    known = np.isfinite(points[:, 0])
    assert np.isnan(moved[~known]).all()
    x, y = np.rint(moved[known]).astype(int).T
    assert window[y, x, :2] == pytest.approx(points[known], abs=0.5 / factor + 0.6)


def test_a_given_region_decides_the_cut_and_is_stored(tmp_path):
    fs.write_image(photo := tmp_path / "a.png", np.zeros((600, 600, 3), np.uint8))
    points = np.array([(300.0, 280), (301, 280), (305, 300), (300, 320), (np.nan, np.nan)])
    samples = [Sample(photo, points, "a", unit=3, region=np.array([300, 300, 200, 0.2])), Sample(photo, points, "a")]
    write_cache(tmp_path / "cache", face_entries(samples, 100, 2), fs.load_scheme("wider5"), {"variant": "own"})
    cache = Cache(tmp_path / "cache")
    assert cache.image(0).shape == (200, 200, 3) and cache.image(1).shape == (81, 81, 3)
    assert cache.regions[0] == pytest.approx([99.5, 99.5, 100, 0.2], abs=0.3) and np.isnan(cache.regions[1]).all()
    assert cache.units == pytest.approx([6, 1], abs=0.02)


@pytest.mark.parametrize(("value", "cause"), [(np.nan, "no labelled point"), (900, "outside"), (-90, "outside")])
def test_a_face_that_cannot_be_cut_is_named(tmp_path, value, cause):
    fs.write_image(tmp_path / "a.png", np.zeros((200, 200, 3), np.uint8))
    with pytest.raises(fs.InputError, match=f"a.png: .*{cause}"):
        list(face_entries([Sample(Path(tmp_path, "a.png"), value + np.eye(2), "a")]))
