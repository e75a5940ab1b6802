import json

import numpy as np
import pytest

import facespace as fs
from facespace.geometry.correspondence import convert
from facespace.landmarks.evaluation import assess, errors_of, overall
from facespace.landmarks.find import face_finder

IBUG = fs.load_scheme("ibug68")


@pytest.fixture(scope="module")
def face(portraits):
    """A portrait with the points that `fast` finds in it."""
    return portraits[0][0], fs.find_faces(portraits[0][0], "fast")[0].points


def save(path, image, points):
    fs.write_image(path.with_suffix(".png"), image)
    fs.write_points(path.with_suffix(".pts"), points)


def test_a_missed_face_is_a_failure(tmp_path, face):
    save(tmp_path / "a", *face)
    save(tmp_path / "blank", np.zeros_like(face[0]), face[1])
    result = fs.evaluate(tmp_path, "fast")
    scores = result.scores["fast"]["overall"]["whole photo"]
    assert scores["nme"] < 0.01 and scores["auc10"] == pytest.approx(0.5, abs=0.001)
    assert scores["found_percent"] == scores["failure_percent"] == scores["fr10_percent"] == 50
    result.write_errors(tmp_path / "out/errors.csv")
    assert "blank.png,1,,0,,," in (tmp_path / "out/errors.csv").read_text()


def test_a_set_in_which_nothing_is_found_gives_strict_json(tmp_path, face):
    save(tmp_path / "blank", np.zeros_like(face[0]), face[1])
    result = json.loads(json.dumps(fs.evaluate(tmp_path, "fast", "accurate").to_dict(), allow_nan=False))
    assert result["models"]["fast"]["overall"]["whole photo"]["fr10_percent"] == 100
    assert result["differences"]["accurate"]["whole photo"]["nme"] == {"faces": 0}


def test_300ws_layout_gives_its_three_test_sets_and_no_training_face(tmp_path, face):
    shifts = {"helen/testset/a": 1, "lfpw/testset/b": 1, "ibug/c": 4, "ibug/c_mirror": 9, "afw/d": 9}
    for name, shift in shifts.items():
        save(tmp_path / name, face[0], face[1] + (shift, 0))
    result = fs.evaluate(tmp_path, "fast")
    pixels = {name: ways["whole photo"]["pixels"] for name, ways in result.scores["fast"]["by_subset"].items()}
    assert pixels == pytest.approx({"common": 1, "challenging": 4, "full": 2}, abs=0.01)
    assert len(result.photos) == 3 and "2 training faces and copies" in result.notes[0]
    assert len(fs.evaluate(tmp_path / "afw", "fast").photos) == 1


def test_labels_of_another_scheme_are_scored_on_the_points_that_correspond(tmp_path, face):
    wflw = convert(face[1] + (3, 4), IBUG, fs.load_scheme("wflw98"))
    save(tmp_path / "a", face[0], np.where(np.isnan(wflw), face[1].mean(0), wflw))
    scores = fs.evaluate(tmp_path, "fast", scheme="wflw98").to_dict()
    apart = np.linalg.norm(face[1][36] - face[1][45])
    assert scores["scored_points"] == 68
    assert scores["overall"]["whole photo"]["nme"] == pytest.approx(500 / apart, rel=0.01)


def test_a_few_labelled_points_are_enough_for_a_box_and_a_scale(face):
    (image, points), finder = face, face_finder("fast")
    few = np.where(np.isin(np.arange(68), [30, 39, 42, 48, 54])[:, None], points + (3, 4), np.nan)
    outcomes = [assess(finder, image, truth) for truth in (points + (3, 4), few)]
    whole, partly = errors_of(outcomes, IBUG)
    assert partly == pytest.approx(whole, rel=0.15)  # her mouth is wider than the typical one
    assert overall(outcomes, IBUG)["true boxes"]["pixels"] == pytest.approx(5, abs=0.5)


def test_python_refuses_a_bad_file_unless_asked_to_go_on(tmp_path, face):
    save(tmp_path / "a", *face)
    save(tmp_path / "b", face[0], face[1][:9])
    with pytest.raises(fs.InputError, match=r"b\.p.*9 points"):
        fs.evaluate(tmp_path, "fast")
    faults = []
    assert fs.evaluate(tmp_path, "fast", on_fault=faults.append).photos == [tmp_path / "a.png"] and len(faults) == 1
