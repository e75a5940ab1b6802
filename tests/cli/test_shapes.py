import csv
import io
import json
import shutil
from pathlib import Path

import numpy as np
import pytest

import facespace as fs


def rows(text):
    return list(csv.DictReader(io.StringIO(text)))


def numbers(table, prefix):
    return np.array([[float(value) for name, value in row.items() if name.startswith(prefix)] for row in table])


@pytest.fixture
def people(run, save_faces):
    save_faces("people/calm", range(3))
    save_faces("people/glad", range(3, 6), smile=1.0)


def test_fit_score_and_sample(run, people):
    run("shapes fit people --out people/s.npz --components 4")
    run("shapes fit people --out people/s.npz --components 2")  # its own pictures are no faces, and none stays stale
    assert sorted(path.name for path in Path("people/s.components").glob("*.png")) == ["pc1.png", "pc2.png"]
    assert len(rows(run("measure people").out)) == 6
    fitted = rows(Path("people/s.scores.csv").read_text())
    assert fitted == rows(run("shapes score people/s.npz people").out) and fitted[0]["photo"] == "people/calm/0.png"
    assert numbers(rows(run("shapes score people/s.npz people --standardise").out), "pc").std(
        0, ddof=1
    ) == pytest.approx(1, abs=1e-5)

    run("shapes sample people/s.npz --out new --count 3 --size 80x100 --eyes 28,45,52,45 --luminance 120 --mask oval")
    run("shapes sample people/s.npz --out new --count 1 --spread 0 --set 1=-1")
    listed = rows(Path("new/manifest.csv").read_text())
    assert [row["file"] for row in listed] == [*(f"seed0_00{n}.png" for n in "123"), "seed0_spread0_pc1-1_001.png"]
    assert fs.read_image("new/seed0_001.png").shape == (100, 80, 3)
    assert float(listed[0]["measured_luminance"]) == pytest.approx(120, abs=0.5)
    scored = rows(run("shapes score people/s.npz new").out)
    assert numbers(scored, "pc") == pytest.approx(numbers(listed, "pc"), abs=0.002)


def test_measure(run, people):
    Path("people/broken.png").write_bytes(b"no picture")
    assert "broken.png" in run("measure people --from people/calm --to people/glad --out m.csv", status=1).err
    table = rows(Path("m.csv").read_text())
    assert list(table[0]) == ["photo", "averageness", "distinctiveness", "asymmetry", "fwhr", "axis"]
    assert numbers(table, "axis").reshape(2, 3).mean(1) == pytest.approx([0, 1], abs=1e-5)
    alone = run("measure people/calm/0.png")
    assert "averageness is left empty" in alone.err and rows(alone.out)[0]["fwhr"] == table[0]["fwhr"]
    assert float(rows(run("measure people/calm/0.png --reference people/calm/0.png").out)[0]["averageness"]) == 1


def test_a_real_face_without_points_is_measured(run, portraits):
    fs.write_image("a.png", portraits[0][0])
    assert 1.7 < float(rows(run("measure a.png").out)[0]["fwhr"]) < 2.6


def test_named_points_are_scored_by_name(run, drawn):
    def label(path, who, order):
        image, points = drawn(who)
        fs.write_image(f"{path}.png", image)
        shapes = [{"label": f"p{n}", "shape_type": "point", "points": [points[n].tolist()]} for n in order]
        content = {"shapes": shapes, "imagePath": Path(f"{path}.png").name, "imageWidth": 160, "imageHeight": 200}
        Path(f"{path}.json").write_text(json.dumps(content))

    for who in range(4):
        label(f"set/{who}", who, [0, 8, 16, 30, 36, 45])
    label("again", 0, [45, 8, 0, 36, 30, 16])
    run("shapes fit set --out s.npz")
    first, again = numbers(rows(run("shapes score s.npz set/0.png again.png").out), "pc")
    assert np.array_equal(first, again)


def test_mistakes_are_named_and_nothing_is_lost(run, people, save_faces):
    save_faces("other", [9], scheme="imm58")
    run("shapes fit people --out s.npz --components 2")
    fs.write_points("other/9.csv", fs.read_points("other/9.pts"))
    Path("new").mkdir()
    shutil.copy("other/9.png", "new/seed0_001.png")
    for line, cause in (
        ("shapes score s.npz other", "its points are imm58, and the space's are ibug68"),
        ("shapes fit other --out t.npz", "at least 2 faces"),
        ("shapes fit people --out t.csv", "unknown extension"),
        ("shapes sample s.npz --out x --set 3=1", "no component 3"),
        ("shapes sample s.npz --out x --count 0", "from 1 to 100,000"),
        ("shapes sample s.npz --out x --spread 1000", "that far from the mean"),
        ("shapes sample s.npz --out new", "facespace did not make it"),
        ("shapes sample other/9.png --out x", "not a facespace model"),
        ("measure people --from other", "both --from and --to"),
        ("measure people --from people --to people", "same mean shape"),
        ("measure people other", "different numbers of points"),
        ("measure other --out other/9.csv", "would replace the points"),
    ):
        assert cause in run(line, status=1).err
    assert not Path("x").exists()
