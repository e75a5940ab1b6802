import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import facespace as fs
from facespace.formats import saved
from facespace.shapes.measures import measure
from facespace.shapes.pictures import PANEL, component_picture
from facespace.shapes.space import FaceSpace

# From R 4.2.2 with shapes 1.2.7: procGPA(x, eigen2d = TRUE, tangentcoords = "partial"). The first five of each of
# pcasd, percent, rho and the first two columns of rawscores. London's x holds the 174 scored points.
R_SEEDED = (
    [0.097269, 0.0856254, 0.0730829, 0.0673582, 0.0524134],
    [28.1807, 21.8378, 15.9087, 13.514, 8.1825],
    [0.2063477, 0.2098498, 0.1818861, 0.1144246, 0.2021095],
    [0.1563208, -0.0294833, 0.0994846, -0.0354561, 0.0946763],
    [-0.0959673, 0.1502211, 0.026118, -0.0128798, 0.0477557],
)
R_LONDON = (
    [0.0512912, 0.0262975, 0.0211479, 0.0179357, 0.0172419],
    [39.9393, 10.4989, 6.7897, 4.8837, 4.5132],
    [0.0993307, 0.06692, 0.0703758, 0.0773571, 0.0719104],
    [-0.0771489, 0.0071655, -0.0349957, 0.0351079, 0.0150705],
    [-0.0434204, -0.0455073, -0.0203871, 0.0019163, -0.0065074],
)


def agrees_with_r(shapes, reference, tolerance):
    """R's mean is the full Procrustes mean and ours the partial one; they part as shapes differ more."""
    deviations, percent, angles, *scores = reference
    space = FaceSpace.fit(shapes, components=5)
    assert space.deviations == pytest.approx(deviations, abs=tolerance)
    assert 100 * space.explained == pytest.approx(percent, abs=1e-3)
    for ours, theirs in zip(space.score(shapes[:5]).T, scores, strict=False):
        assert ours * np.sign(ours @ theirs) == pytest.approx(theirs, abs=tolerance)
    distances = measure(shapes, plain=True)["distinctiveness"][:5]
    assert distances == pytest.approx(2 * np.sin(np.array(angles) / 2), abs=20 * tolerance)


def test_seeded_shapes_against_r():
    random = np.random.RandomState(0)  # the generator whose stream never changes
    base = random.uniform(-1, 1, 7) + 1j * random.uniform(-1, 1, 7)
    shapes = base + 0.08 * (random.randn(12, 7) + 1j * random.randn(12, 7))
    shapes *= random.uniform(1, 9, (12, 1)) * np.exp(1j * random.uniform(-3, 3, (12, 1)))
    shapes += random.uniform(0, 50, (12, 1))
    agrees_with_r(np.stack([shapes.real, shapes.imag], -1), R_SEEDED, 1e-5)


def test_london_against_r(london):
    agrees_with_r(london, R_LONDON, 1e-6)


@given(st.integers(0, 1000))
def test_place_size_and_tilt_change_nothing(people, scattered, seed):
    space, again = FaceSpace.fit(people), FaceSpace.fit(scattered(people, seed))
    assert again.mean == pytest.approx(space.mean, abs=1e-6)
    assert space.score(scattered(people, seed)) == pytest.approx(again.pca.codes, abs=1e-6)


@given(st.integers(0, 1000))
def test_a_shape_has_the_scores_that_it_was_made_from(people, seed):
    space = FaceSpace.fit(people)
    (scores,) = space.sample(1, seed)
    assert space.score(space.shape(scores)) == pytest.approx(scores, abs=1e-9)


def test_unscored_points_go_along_and_decide_nothing(people):
    scheme = fs.Scheme.from_dict({"points": 69, "unscored": "68"})
    copied = np.concatenate([people, people[:, 8:9]], 1)
    wild = np.concatenate([people, np.random.default_rng(0).normal(0, 99, (12, 1, 2))], 1)
    space = FaceSpace.fit(copied, scheme=scheme)
    assert FaceSpace.fit(wild, scheme=scheme).pca.codes == pytest.approx(space.pca.codes)
    shape = space.shape(space.sample(1)[0])
    assert shape[68] == pytest.approx(shape[8], abs=1e-6)


def test_samples_spread_as_the_fitted_faces_do(people):
    space = FaceSpace.fit(people, components=3)
    amounts = space.sample(4000, spread=0.5, fixed={2: -1}) / space.deviations
    assert amounts.std(0) == pytest.approx([0.5, 0, 0.5], abs=0.02) and amounts[0, 1] == -1
    assert np.array_equal(space.sample(2, seed=1), space.sample(5, seed=1)[:2])


def test_a_saved_space_draws_the_same_face(tmp_path, drawn):
    images, points = zip(*map(drawn, range(4)), strict=True)
    space = FaceSpace.fit(points, images)
    space.save(tmp_path / "a.npz")
    loaded, (scores,) = FaceSpace.load(tmp_path / "a.npz"), space.sample(1)
    face = loaded.render(scores)
    assert loaded.scheme.name == "ibug68" and np.array_equal(face.image, space.render(scores).image)
    assert loaded.score(face.points) == pytest.approx(scores, abs=0.002)
    low, mean, high, _ = np.hsplit(component_picture(loaded, 1)[-PANEL[1] :].astype(int), 4)
    assert np.abs(low - high).mean() > np.abs(low - mean).mean() > 1
    saved.save(tmp_path / "a.npz", "a face space", {"version": 2})
    with pytest.raises(fs.InputError, match="needs a newer facespace"):
        FaceSpace.load(tmp_path / "a.npz")


def test_what_gives_no_space(people, scattered):
    holed = people.copy()
    holed[3, 5] = np.nan
    for shapes, cause in (
        (people[:1], "at least 2 faces"),
        (scattered(people[[0, 0, 0]], 0), "the same shape"),
        ([people[0], people[1][:60]], "same number of points"),
        (holed, "face 4 of 12 has points that are unlabelled"),
        ([people[0], np.ones((68, 2))], "face 2 of 2 has all its points in one place"),
        (people[:, :2], "at least 3 points"),
    ):
        with pytest.raises(fs.InputError, match=cause):
            FaceSpace.fit(shapes)
    with pytest.raises(fs.InputError, match="without images"):
        FaceSpace.fit(people).render()
