from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from sklearn.datasets import load_wine

import facespace as fs
from facespace.chernoff.anatomy import is_malformed
from facespace.chernoff.faces import DECODER
from facespace.chernoff.fidelity import fairness, fidelity
from facespace.chernoff.pictures import glances, pictures
from facespace.chernoff.space import ShapeSpace

ROWS = np.random.default_rng(0).normal(size=(40, 16))
NASTY = "</script><img src=x onerror=alert(1)> & $x^$"


def test_the_calibrated_targets():
    scores = fidelity("calibrated", seed=1)
    assert scores["picture_rank_correlation"] >= 0.8 and scores["picture_strongest_over_weakest"] <= 1.1
    assert scores["rank_correlation"] >= 0.9
    assert scores["malformed_percent"] < 1 and scores["least_part_movement_percent"] >= 4


@pytest.mark.parametrize(
    ("width", "blur", "colour"),
    [(66, 0.02, "#0072b2"), (264, 0.02, "#0072b2"), (132, 0.015, "#e69f00"), (132, 0.03, "#009e73")],
)
def test_the_calibration_holds_at_other_sizes_blurs_and_colours(width, blur, colour):
    rows = np.random.default_rng(2).normal(size=(150, 16))
    ratio, correlation = fairness(
        fs.ChernoffFaces.fit(rows), rows, lambda points: glances(pictures(points, width=width, colour=colour), blur)
    )
    assert ratio <= 1.3 and correlation >= 0.75


def test_malformed_faces_are_recognised():
    faces = np.tile(fs.ChernoffFaces.fit(ROWS).mapping.base, (4, 1, 1))
    faces[1, 119, 1] += 0.2
    faces[2, 92, 1] += 0.2
    faces[3, 58:114, 0] += 0.4
    assert is_malformed(faces).tolist() == [False, True, True, True]


def test_the_plain_mappings_are_the_decoder():
    space, standard = ShapeSpace.load(DECODER), (ROWS - ROWS.mean(0)) / ROWS.std(0)
    latent = {"raw": ROWS, "normal": space.centre + space.spread * standard}
    latent["clipped"] = space.centre + space.spread * standard.clip(-3, 3)
    for name, codes in latent.items():
        assert fs.ChernoffFaces.fit(ROWS, name).points(ROWS) == pytest.approx(space.decode(codes))


def test_weights_and_assignments():
    table = pd.DataFrame(ROWS[:, :3], columns=list("abc"))
    faces = fs.ChernoffFaces.fit(table, weights={"B": 0.5}, assign={"c": "Mouth-opening"})
    assert faces.features == {"a": "jaw width", "b": "brow height", "c": "mouth opening"}
    steps = np.diag(table.std(ddof=0))
    high, low = (glances(pictures(faces.points(table.mean().to_numpy() + sign * steps)), 0.02) for sign in (1, -1))
    seen = np.linalg.norm(high - low, axis=1)
    assert seen / seen[0] == pytest.approx([1, 0.5, 1], abs=0.1)
    full = fs.ChernoffFaces.fit(table, assign={"c": "mouth opening"})
    assert faces.points(table) == pytest.approx(full.points(table.assign(b=(table.b + table.b.mean()) / 2)))


def test_nothing_is_dropped_silently():
    table = pd.DataFrame({"name": list("abcd"), "x": [1, 2, None, 4], "ok": ["yes", "no"] * 2, "k": 7, "city": "Oslo"})
    drawing = fs.ChernoffFaces.fit(table).drawing(table)
    assert drawing.columns.names == ["x", "ok"] and drawing.labels == list("abcd")
    assert drawing.notes[:2] == ["Left out, as constant: k.", "Left out, as text: city."]
    assert [text.text for text in drawing.sheet().texts].count("? 1 missing") == 1


def test_wide_tables_are_reduced_and_a_saved_mapping_keeps_the_scale(tmp_path):
    table = pd.DataFrame(ROWS @ np.random.default_rng(1).normal(size=(16, 30))).add_prefix("c")
    faces = fs.ChernoffFaces.fit(table)
    faces.save(tmp_path / "m.npz")
    assert "16 principal components, which keep 100.0%" in faces.notes[0]
    assert fs.ChernoffFaces.load(tmp_path / "m.npz").points(table.iloc[5:7, ::-1]) == pytest.approx(
        faces.points(table)[5:7]
    )


def test_the_wine_cultivars_have_different_faces():
    rows, cultivar = load_wine(return_X_y=True)
    points = fs.ChernoffFaces.fit(rows).points(rows)
    means = np.array([points[cultivar == kind].mean(0) for kind in range(3)])
    assert (np.linalg.norm(points[:, None] - means, axis=(2, 3)).argmin(1) == cultivar).mean() > 0.95


def test_every_output_and_labels_stay_text(tmp_path):
    table = pd.DataFrame(ROWS[:3, :2], ["<b>&$x^$", "Ελένη", "a\x00b"], ["<i>", "y"])
    faces, axis = fs.ChernoffFaces.fit(table), Figure().subplots()
    for suffix in ("svg", "png", "pdf"):
        faces.write(table, tmp_path / f"f.{suffix}")
    faces.draw(table, axis)
    assert {"<b>&$x^$", "Ελένη", "<i>"} <= set(ElementTree.parse(tmp_path / "f.svg").getroot().itertext())
    assert fs.read_image(tmp_path / "f.png").std() > 10 and (tmp_path / "f.pdf").read_bytes().startswith(b"%PDF")
    assert len(axis.collections[0].get_paths()) == 3


def test_the_gallery_in_chromium_at_ten_thousand_rows(tmp_path, open_page):
    table = pd.DataFrame(np.random.default_rng(0).normal(0, 1, (10_000, 16)) ** 3).add_prefix("c")
    table.index, table.iloc[1, 0] = [NASTY, *(f"row {k}" for k in range(1, 10_000))], np.nan
    faces = fs.ChernoffFaces.fit(table)
    faces.write(table, tmp_path / "g.html", title=NASTY)
    page = open_page(tmp_path / "g.html")
    names = page.locator("#faces .face span")
    assert names.first.text_content() == page.title() == NASTY and page.locator("img").count() == 0
    assert page.locator("#faces .missing").all_text_contents() == ["? 1 missing"]
    in_browser = page.evaluate("data.inputs.slice(0, 200).map((row) => [...pointsOf(row)].slice(0, 388))")
    assert np.abs(np.reshape(in_browser, (200, 194, 2)) - faces.points(table[:200])).max() < 1e-3

    page.evaluate("document.querySelector('main').scrollTop = 1e6")
    page.wait_for_function("document.getElementById('faces').childElementCount > 120")
    page.select_option("#order", label="c3")
    assert names.first.text_content() == table.c3.idxmin()
    page.fill("#search", "row 9999")
    assert names.all_text_contents() == ["row 9999"]
    names.first.click()
    page.fill("#search", "")
    page.select_option("#order", "similar")
    standard = ((table - table.mean()) / table.std()).fillna(0)
    nearest = (standard - standard.iloc[-1]).pow(2).sum(axis=1).nsmallest(6).index.tolist()
    assert (
        names.all_text_contents()[:6] == nearest and page.locator("#neighbours span").all_text_contents() == nearest[1:]
    )

    before = page.evaluate("live.toDataURL()")
    page.locator("#sliders input").first.press("End")
    assert page.evaluate("live.toDataURL()") != before
    page.click("#scatter", position={"x": 20, "y": 90})
    assert page.text_content("#name") != "row 9999"
