import numpy as np
import pytest

from facespace.datasets.w300 import read_w300
from facespace.datasets.wflw import Flagged
from facespace.geometry.correspondence import convert
from facespace.geometry.schemes import load_scheme
from facespace.landmarks.hardships import HARDSHIPS
from facespace.landmarks.shipped import model_path
from facespace.studies import finding, networks
from facespace.studies.baselines import mean_shape_guesses


@pytest.fixture(scope="module")
def w300(stand_in):
    return stand_in("w300", 32)


def test_the_mean_shape_is_told_the_box_or_nothing(w300):
    face, other = read_w300(w300)[:2]
    moved = type(face)(other.photo, 2 * face.points + 30, "")
    assert mean_shape_guesses([face], [moved], boxed=True)[0] == pytest.approx(moved.points)
    assert mean_shape_guesses([face], [moved], boxed=False)[0] == pytest.approx(face.points)


def test_a_network_beats_the_mean_shape(w300, tmp_path, saved):
    (tmp_path / "detector").mkdir()
    (tmp_path / "detector/model.onnx").symlink_to(model_path("fast"))
    section = networks.study(tmp_path / "detector/model.onnx", w300, 0.1, tmp_path / "out", tmp_path / "curve.csv")
    row = saved(section)[1]["detector"]
    curve = np.loadtxt(tmp_path / "curve.csv", delimiter=",", skiprows=1)
    assert row["score"] == pytest.approx(curve[:, 0].mean(), abs=1e-3) and row["score"] < 0.7 * row["baseline"]


def test_a_model_that_finds_nothing_is_scored_beside_one_that_does(w300, stand_in, finder, weak, tmp_path, saved):
    finders = {"accurate": finder, "fast": weak}
    section = finding.study(finders, w300, stand_in("wflw", 0), stand_in("wider", 0), {"w300": 0.05}, 1, [], tmp_path)
    metrics = saved(section)[1]
    assert metrics["accurate"]["score"] < metrics["accurate"]["baseline"] < metrics["fast"]["score"]
    assert metrics["finder"]["score"] == 100 >= metrics["finder"]["baseline"]
    assert section.tables["test"]["fast, whole photo"]["fr10_percent"] == 100
    assert [row["found_percent"] for row in section.tables["fast_hard"].values()] == [0] * (len(HARDSHIPS) - 1)
    assert section.tables["accurate_hard"]["as it is"]["found_percent"] == 100 and "wflw" not in section.tables


def test_wflw_is_scored_on_ibugs_points_with_each_kind_of_face_apart(w300, finder):
    def as_wflw(sample, shift, *flags):
        points = np.nan_to_num(convert(sample.points + shift, finding.IBUG, load_scheme("wflw98")))
        return Flagged(sample.photo, points, "", flags=frozenset(flags))

    first, second = read_w300(w300)[:2]
    scores = finding.wflw_scores({"fast": finder}, [as_wflw(first, 0, "occlusion"), as_wflw(second, 9, "pose")])
    counts = {name: (row["faces"], row["fr10_percent"]) for name, row in scores.items()}
    assert counts == {"fast, all": (2, 50), "fast, turned": (1, 100), "fast, covered": (1, 0), "fast, cropped": (2, 50)}
    assert scores["fast, all"]["nme_from_true_boxes"] < scores["fast, turned"]["nme_from_true_boxes"]
