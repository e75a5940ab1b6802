import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

import facespace as fs
from facespace.formats.points import READABLE, WRITABLE, format_faces, read_faces

shapes = arrays(float, st.tuples(st.integers(1, 70), st.just(2)), elements=st.floats(-5000, 9000))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("points")


@given(shapes, st.sampled_from(WRITABLE), st.booleans())
def test_round_trip_however_it_is_saved(folder, points, suffix, messy):
    path = folder / f"a{suffix.upper() if messy else suffix}"
    points[1::3] = np.nan
    fs.write_points(path, points, size=(99, 9999))
    if messy:
        text = path.read_text().replace(" ", " " if suffix == ".json" else " \t").replace("\n", "\r\n\r\n")
        path.write_bytes(text.encode("utf-8-sig"))
    assert fs.read_points(path, (99, 9999)) == pytest.approx(points, abs=6e-4, nan_ok=True)


@settings(max_examples=400)
@given(
    st.sampled_from(READABLE),
    st.integers(0, 200),
    st.integers(0, 12),
    st.text('0123456789.,-e{}[]":#\n nxy\t') | st.text(),
)
def test_a_damaged_file_gives_points_or_a_clear_error(folder, suffix, at, cut, junk):
    faces = [fs.Face(np.arange(6.0).reshape(3, 2))]
    text = "3\n" + "0 0 .1 .2 0 0 0\n" * 3 if suffix == ".asf" else format_faces(suffix, faces, size=(10, 10))
    at %= len(text)
    (folder / f"f{suffix}").write_bytes((text[:at] + junk + text[at + cut :]).encode())
    try:
        found = fs.read_points(folder / f"f{suffix}", (10, 10))
    except fs.InputError as error:
        assert f"f{suffix}: " in str(error)
    else:
        assert found.shape[1:] == (2,) and np.isfinite(found).any() and not np.isinf(found).any()


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.pts", "version: 1\nn_points:  2\n{\n1 1\n10.5 21\n}"),
        ("a.tem", "# made by hand\n2\n0\t0\n\n9.5 20\n1\n0\n2\n0 1\n"),
        ("a.asf", "#\n2\n0 4 0.005 0.01 0 0 1 0 0 0\n0 4 0.1 0.41 1 0 1\n# image\na.jpg"),
        ("a.csv", "My points\nPoint;X;Y\n1;9,5;20\n;;\n0;0;0\n"),
    ],
)
def test_each_formats_origin(tmp_path, name, text):
    (tmp_path / name).write_text(text)
    assert fs.read_points(tmp_path / name, (100, 50)) == pytest.approx(np.array([(0, 0), (9.5, 20)]))


def test_tem_lists_its_lines(drawn):
    rows = format_faces(".tem", [fs.Face(drawn(0)[1])]).splitlines()
    assert rows[69:72] == ["9", "0", "17"] and rows[-3:] == ["1", "8", "60 61 62 63 64 65 66 67"]


@pytest.mark.parametrize("suffix", [".json", ".csv"])
def test_several_faces_keep_their_confidence(tmp_path, suffix):
    faces = [fs.Face(np.ones((3, 2)) * k, k / 4) for k in (1, 2)]
    (tmp_path / f"a{suffix}").write_text(format_faces(suffix, faces))
    assert [(f.points[0, 0], f.confidence) for f in read_faces(tmp_path / f"a{suffix}")] == [(1, 0.25), (2, 0.5)]
