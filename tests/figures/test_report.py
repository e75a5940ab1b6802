import numpy as np
import pytest

from facespace.figures.canvas import pictures
from facespace.figures.report import render_report
from facespace.figures.section import Headline, Section

HOSTILE = "<img src=x onerror=alert(1)>"


@pytest.fixture
def page(tmp_path, open_page):
    sources = {"Drawn": {"variant": "synthetic", "credit": "c"}, "CelebA": {"variant": "missing", "error": "No quota."}}
    section = Section(tmp_path / "study", "A study", sources)
    section.say("The baseline is the mean shape.")
    wide = {f"column_{n}": n for n in range(12)}
    section.table("t", {"mean shape": {"d_prime": 1e-3} | wide, HOSTILE: {"d_prime": np.nan}}, "From true boxes.")
    section.figure("faces.png", pictures(np.zeros((8, 9, 9)))[0], "Faces.")
    section.sliders("sliders.png", np.full((9, 9), 99), np.full((2, 9, 9), 9), "Sliders.")
    section.headlines += [
        Headline("good", "points", "NME", "mean shape", 3, 9),
        Headline("poor", "names", "rank 1", "chance", 3, 9, higher_is_better=True),
        Headline("absent", "smiles", "distance", "zero vector"),
    ]
    section.save(*(tmp_path / f"{name}.json" for name in "abc"))
    (tmp_path / "index.html").write_text(render_report([section.folder], "demo", "tuned"), "utf-8")
    return open_page(tmp_path / "index.html")


def test_it_opens_with_each_score_beside_its_baseline(page):
    good, poor, absent = (" ".join(text.split()) for text in page.locator("header tbody tr").all_inner_texts())
    assert good == "good points NME (lower is better) 3 9 mean shape"
    assert "3 no better 9" in poor and absent.endswith("not measured")


def test_a_term_is_explained_once_where_it_first_appears(page):
    assert page.locator("header dt").all_inner_texts() == ["NME:", "mean shape:", "zero vector:", "rank 1:"]
    assert page.locator("section > .terms dt").all_inner_texts() == ["mean shape:"]
    assert page.locator("figure dt").all_inner_texts() == ["true boxes:", "d prime:"]


def test_a_missing_set_is_named_and_text_stays_text(page):
    text = page.inner_text("section")
    assert "CelebA is missing" in text and "No quota." in text and HOSTILE in text and "nan" not in text


def test_on_a_phone_only_wide_things_scroll_and_they_say_so(page):
    page.set_viewport_size({"width": 360, "height": 700})
    page.wait_for_function("document.querySelectorAll('.cut').length === 2")
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_a_slider_adds_its_step(page):
    page.locator(".sliders input").first.press("End")
    assert page.evaluate("document.querySelector('canvas').getContext('2d').getImageData(0, 0, 1, 1).data[0]") == 126
