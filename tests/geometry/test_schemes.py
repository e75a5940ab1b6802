import numpy as np
import pytest

from facespace.datasets.synthetic_shape import SAMPLING, Head
from facespace.errors import InputError
from facespace.geometry.schemes import Scheme, load_scheme


@pytest.mark.parametrize("name", SAMPLING)
def test_a_symmetric_face_is_its_own_mirror_image(name):
    scheme, points = load_scheme(name), Head(Head.random_build(np.random.default_rng(0)), smile=0.5).points(name)
    assert scheme.flip(points, 1) == pytest.approx(points, abs=1e-6)
    assert scheme.eyes(points)[0, 0] < 0 < scheme.eyes(points)[1, 0]
    assert list(scheme.normalise) == [
        min(scheme.parts["left_eye"], key=lambda i: points[i, 0]),
        scheme.mirror[scheme.normalise[0]],
    ]
    assert vars(Scheme.from_dict(scheme.to_dict())) == vars(scheme)


@pytest.mark.parametrize("seed", range(5))
def test_normals_cross_open_and_closed_lines(seed):
    scheme = Scheme.from_dict({"points": 12, "lines": ["0-7 0", "8-10"]})
    centre, heading, stray = np.random.default_rng(seed).normal(0, 50, (3, 2))
    spokes = np.exp(2j * np.pi * np.arange(8) / 8).view(float).reshape(8, 2)
    normals = scheme.normals(np.vstack([centre + 9 * spokes, np.outer([0, 1, 3], heading), stray]))
    assert abs((normals[:8] * spokes).sum(1)) == pytest.approx(1)
    assert normals[8:11] @ heading == pytest.approx(0, abs=1e-9)
    assert np.hypot(*normals.T) == pytest.approx([1] * 11 + [0])


def test_dlib70_is_two_pupils_then_ibug68():
    assert load_scheme("dlib70").mirror == [1, 0, *(index + 2 for index in load_scheme("ibug68").mirror)]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("points: 3\nlines: [0-3]", "point 3 does not exist"),
        ("points: 3\nmirrors: {0: 1}", "unknown key 'mirrors'"),
        ("points: 3\nmirror: {0: 1, 2: 1}", "more than one pair"),
        ("name: x", "number of points"),
    ],
)
def test_a_faulty_scheme_file_is_named(tmp_path, text, cause):
    (tmp_path / "s.yaml").write_text(text)
    with pytest.raises(InputError, match=f"s.yaml: .*{cause}"):
        load_scheme(tmp_path / "s.yaml")
