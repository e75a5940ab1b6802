import csv
import json
import shutil
from pathlib import Path

import numpy as np
import pytest

import facespace as fs
from facespace.landmarks.find import face_finder


@pytest.fixture
def labelled(run, portraits):
    """The folder `set`: two portraits whose labels lie 5 pixels from the default model's points."""
    for name, (image, _) in zip("ab", portraits, strict=True):
        points = face_finder(threads=1).find(image)[0].points  # the thread count moves an integer model's points
        fs.write_image(f"set/{name}.png", image)
        fs.write_points(f"set/{name}.pts", points + (3, 4))


def test_one_models_json(run, labelled):
    scores = json.loads(run("evaluate set --json").out)
    assert scores["overall"]["whole photo"]["pixels"] == pytest.approx(5, abs=0.01)
    assert {"mae_pixels", "nme", "failure_percent", "found_percent", "auc10"} < scores["overall"]["true boxes"].keys()
    assert scores["by_trait"] and scores["scored_points"] == 68 and scores["cost"]["parameters"] > 10**6


def test_every_model_is_scored_and_compared_with_the_first(run, labelled):
    result = json.loads(run("evaluate set --model accurate --model fast --json --errors faces.csv").out)
    accurate, fast = (result["models"][name]["overall"]["whole photo"]["nme"] for name in ("accurate", "fast"))
    difference = result["differences"]["fast"]["whole photo"]["nme"]
    assert difference["difference"] == pytest.approx(fast - accurate) and fast != accurate
    assert difference["low"] < difference["difference"] < difference["high"]
    rows = list(csv.DictReader(Path("faces.csv").read_text().splitlines()))
    assert [(row["model"], row["image"]) for row in rows[1:3]] == [("accurate", "set/b.png"), ("fast", "set/a.png")]
    assert np.mean([float(row["nme"]) for row in rows[2:]]) == pytest.approx(fast, abs=1e-4)
    assert "fast minus accurate" in run("evaluate set --model accurate --model fast").out


def test_a_bad_file_is_named_and_the_rest_are_scored(run, labelled):
    shutil.copy("set/a.png", "set/c.png")
    Path("set/b.png").write_bytes(Path("set/b.png").read_bytes()[:5000])
    result = run("evaluate set --model fast", status=1)
    assert "c.png: no landmark file" in result.err and "b.png" in result.err and "skin lightness" in result.out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("set --model fast --model fast", "given twice"),
        ("set --errors faces.txt", "extension"),
        ("labels.csv --errors labels.csv", "would replace"),
        ("set --errors set/a.csv", "would be taken for a photo's labels"),
        ("set --scheme imm58", "the scheme imm58 has 58"),
        ("labels.csv", "the labels have 2 points and the model gives 68"),
    ],
)
def test_mistakes(run, labelled, arguments, message):
    Path("labels.csv").write_text("image,x0,y0,x1,y1\nset/a.png,10,20,30,40\n")
    assert message in run(f"evaluate {arguments}", status=1).err
