"""Runs docs/study.md as it is written, on drawn people laid out as the London set is."""

import csv
import json
import re
from pathlib import Path

import pytest

import facespace as fs

MANUAL = Path(__file__).parents[2] / "docs" / "study.md"
PEOPLE = range(1, 5)


def rows(path):
    with Path(path).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture
def london(run, drawn):
    for who in PEOPLE:
        image, points = drawn(who, size=(320, 400), face=180, scheme="frl189")
        fs.write_image(f"neutral_front/{who:03}_03.jpg", image)
        fs.write_points(f"neutral_front/{who:03}_03.tem", points)
        fs.write_image(f"smiling_front/{who:03}_08.jpg", drawn(who, 1, (320, 400), 180)[0])
    genders = "".join(f"{who:03},{'female' if who % 2 else 'male'}\n" for who in PEOPLE)
    Path("london_faces_info.csv").write_text(f"face_id,face_gender\n{genders}")


def test_the_study_runs_as_written(run, london):
    finish = ""
    for language, code in re.findall(r"```(\w+)\n(.*?)```", MANUAL.read_text("utf-8"), re.S):
        if language == "python":
            exec(code, {})
        elif code.startswith("FINISH="):
            finish = code.split('"')[1]
        else:
            for line in code.splitlines():
                run(line.removeprefix("facespace ").replace("$FINISH", finish))

    sets = [
        rows(f"stimuli/{name}")
        for name in ("masculinity/manifest.csv", "distinctiveness/manifest.csv", "smile/frames.csv")
    ]
    assert list(map(len, sets)) == [12, 4, 7] and len(rows("measures.csv")) == 4
    for row in (row for pictures in sets for row in pictures):
        assert (row["size"], row["eyes"], row["oval"]) == ("400x500", "150,240,250,240", "200,261,180,264,0")
        assert (float(row["measured_luminance"]), float(row["measured_contrast"])) == pytest.approx((140, 25), abs=0.5)
    trials = rows("trials.csv")
    assert trials and trials == json.loads(Path("trials.json").read_text())
    assert all(fs.read_image(trial["feminised"]).shape == (500, 400, 3) for trial in trials)
