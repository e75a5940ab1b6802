import hashlib
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist
from sklearn.datasets import load_breast_cancer, load_wine

import facespace as fs
from facespace.chernoff.anatomy import is_malformed
from facespace.chernoff.faces import DECODER, KIND
from facespace.chernoff.fidelity import fairness, fidelity
from facespace.chernoff.pictures import glances, pictures
from facespace.chernoff.space import ShapeSpace
from facespace.formats import saved

ROWS = np.random.default_rng(0).normal(size=(40, 16))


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


@pytest.mark.parametrize("latent", [3, 16, 20])
def test_any_decoder_can_be_calibrated(tmp_path, latent):
    space, random = ShapeSpace.load(DECODER), np.random.default_rng(latent)
    up, half = random.normal(size=(388, latent)), np.full(latent, 0.5)
    untrained = ShapeSpace(up.T, half, up, space.decode(space.centre).ravel() - up @ half, half, half)
    untrained.save(tmp_path / "decoder.npz", {})
    rows = random.normal(size=(30, 18))
    faces = fs.ChernoffFaces.fit(rows, decoder=tmp_path / "decoder.npz")
    high, low = (glances(pictures(faces.mapping.points(sign * np.eye(len(faces.features)))), 0.02) for sign in (1, -1))
    seen = np.linalg.norm(high - low, axis=1)
    assert len(faces.features) == min(latent, 16) and seen.max() / seen.min() < 1.3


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


def test_a_mapping_of_format_version_1_draws_as_it_did(tmp_path):
    """The file was saved, and the digest of its drawing taken, by the release that wrote version 1."""
    table = pd.DataFrame(
        {
            "size": [1, 2, 3, 4, 5, 900],
            "age": [30, None, 50, 20, 45, 38],
            "tall": [True, False, False, True, False, True],
        }
    )
    first = Path(__file__).with_name("version1.npz")
    fs.ChernoffFaces.load(first).save(tmp_path / "again.npz")
    for path, version in ((first, 1), (tmp_path / "again.npz", 2)):
        assert saved.load(path, KIND)[0]["version"] == version
        fs.ChernoffFaces.load(path).write(table, tmp_path / "f.svg", legend=False)
        drawn = "".join(re.findall("<path[^>]*>", (tmp_path / "f.svg").read_text("utf-8")))
        assert hashlib.sha256(drawn.encode()).hexdigest().startswith("c4de11d081179cc1")


def test_a_wide_tables_legend_explains_its_columns_and_components():
    table = load_breast_cancer(as_frame=True).data
    faces = fs.ChernoffFaces.fit(table)
    drawing = faces.drawing(table)
    assert {*table.columns, "PC1", "PC16"} <= {text.text for text in drawing.sheet().texts}
    assert faces.loadings.PC4.abs().idxmax() == "worst texture"
    assert drawing.component_entries()[3].caption[1].startswith("made of +worst texture (41%), +mean texture (35%)")

    with pytest.raises(fs.InputError, match="mixed into components; assign PC1 to PC16"):
        fs.ChernoffFaces.fit(table, assign={"mean radius": "jaw width"})

    radius = drawing.column_entries()[0]
    assert radius.shown == ["7.09", "14.1", "21.2"] and radius.caption[0].startswith("+mouth opening")
    large = drawing.inputs[table["mean radius"].between(20, 22.4)].mean(0)
    assert np.linalg.norm(radius.inputs[2] - large) < 0.2 * np.linalg.norm(large)
    alone = faces.drawing(table[:1]).column_entries()[0].inputs
    assert (alone[2] - alone[1]) / 2 == pytest.approx(faces.loadings.loc["mean radius"].to_numpy())


def test_one_extreme_value_leaves_the_other_rows_as_they_were(tmp_path):
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(200, 20))).add_prefix("c")
    for part in (table.iloc[:, :2], table):
        spoiled = part.copy()
        spoiled.iloc[0, 0] = 1e8
        fs.ChernoffFaces.fit(spoiled).save(tmp_path / "m.npz")
        faces = fs.ChernoffFaces.load(tmp_path / "m.npz")
        clean = fs.ChernoffFaces.fit(part).drawing(part).inputs[1:]
        assert np.corrcoef(pdist(faces.drawing(spoiled).inputs[1:]), pdist(clean))[0, 1] > 0.95
        assert "flatten the rest: c0." in faces.notes[0]
