from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

import facespace as fs
from facespace.chernoff.strokes import INK
from facespace.chernoff.wrapping import shortened

ROWS = np.random.default_rng(0).normal(size=(3, 2))


def test_every_output_and_labels_stay_text(tmp_path):
    table = pd.DataFrame(ROWS, ["<b>&$x^$", "Ελένη", "a\x00b"], ["<i>", "y"])
    faces, axis = fs.ChernoffFaces.fit(table), Figure().subplots()
    for suffix in ("svg", "png", "pdf"):
        faces.write(table, tmp_path / f"f.{suffix}")
    faces.draw(table, axis)
    assert {"<b>&$x^$", "Ελένη", "<i>"} <= set(ElementTree.parse(tmp_path / "f.svg").getroot().itertext())
    assert fs.read_image(tmp_path / "f.png").std() > 10 and (tmp_path / "f.pdf").read_bytes().startswith(b"%PDF")
    assert len(axis.collections[0].get_paths()) == 3


@pytest.mark.parametrize("suffix", ["svg", "png", "pdf", "html"])
def test_outputs_name_no_date_and_no_program(tmp_path, suffix):
    fs.ChernoffFaces.fit(ROWS).write(ROWS, tmp_path / f"f.{suffix}")
    content = (tmp_path / f"f.{suffix}").read_bytes()
    assert not any(mark in content for mark in (b"atplotlib", b"CreationDate", b"dc:date", b"tIME", b"Software"))


@pytest.mark.parametrize("suffix", ["svg", "png", "pdf", "html"])
def test_a_failed_write_is_an_input_error_and_leaves_nothing(tmp_path, suffix):
    resource, faces = pytest.importorskip("resource"), fs.ChernoffFaces.fit(ROWS)
    faces.write(ROWS, tmp_path / f"f.{suffix}")
    before, limits = (tmp_path / f"f.{suffix}").read_bytes(), resource.getrlimit(resource.RLIMIT_FSIZE)
    with pytest.raises(fs.InputError, match=f"f.{suffix}: cannot be written"):
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, limits[1]))  # writes fail as they do on a full disk
        try:
            faces.write(ROWS[:2], tmp_path / f"f.{suffix}")
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert len(list(tmp_path.iterdir())) == 1 and (tmp_path / f"f.{suffix}").read_bytes() == before


def test_long_headings_are_written_out_in_the_legend():
    names = ["average_monthly_household_income_usd", "average_monthly_household_spend_in_usd_2024"]
    table = pd.DataFrame(ROWS, columns=names)
    written = "".join(text.text for text in fs.ChernoffFaces.fit(table).drawing(table).sheet().texts)
    assert all(name in written for name in names)


@pytest.mark.parametrize("lines", [1, 3])
@pytest.mark.parametrize("stem", ["x" * 90, "a long question " * 9, "顔" * 50, "CAPITALS_" * 9])
def test_text_that_is_too_long_keeps_both_ends(stem, lines):
    fitted = shortened(f"A{stem}Z", 19, lines)
    assert len(fitted) == lines and max(map(len, fitted)) <= 19
    assert fitted[0].startswith("A") and fitted[-1].endswith("Z") and "…" in "".join(fitted)


def test_the_legends_numbers_differ_and_the_keys_names_are_dark():
    table = pd.DataFrame({"density": [1.0001, 1.0002, 1.0003], "kind": ["a", "b", "b"]})
    drawing = fs.ChernoffFaces.fit(table, group="kind").drawing(table)
    assert drawing.column_entries()[0].shown == ["1.0001", "1.0002", "1.0003"]
    assert [text.colour for text in drawing.sheet().texts if text.text in ("a", "b")] == [INK, INK]
