import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_breast_cancer, load_wine

import facespace as fs

NASTY = "</script><img src=x onerror=alert(1)> & $x^$"
WINE = load_wine(as_frame=True).frame.rename(columns={"target": "cultivar"}).rename(index="wine {}".format)
IN_VIEW = """(made) => {
  const { left, top, width, height } = made.getBoundingClientRect();
  const at = (share) => document.elementFromPoint(left + width / 2, top + share * height);
  return [0.05, 0.95].every((share) => made.contains(at(share)));
}"""


@pytest.fixture
def gallery(tmp_path, open_page):
    def show(table, title="", size=None, **how):
        fs.ChernoffFaces.fit(table, **how).write(table, tmp_path / "g.html", title)
        page = open_page(tmp_path / "g.html")
        if size:
            page.set_viewport_size({"width": size[0], "height": size[1]})
        return page

    return show


def labels(page, where="#faces"):
    return page.locator(f"{where} .face span").all_text_contents()


def in_view(page, selector):
    return page.locator(selector).first.evaluate(IN_VIEW)


def points_in(page, expression):
    return np.reshape(page.evaluate(f"{expression}.map((place) => [...pointsOf(place)].slice(0, 388))"), (-1, 194, 2))


def test_ten_thousand_rows(gallery):
    table = pd.DataFrame(np.random.default_rng(0).normal(0, 1, (10_000, 16))).add_prefix("c")
    table.index, table.iloc[1, 0] = [NASTY, *(f"row {k}" for k in range(1, 10_000))], np.nan
    page = gallery(table, NASTY)
    assert labels(page)[0] == page.title() == NASTY and page.locator("img").count() == 0
    assert page.locator("#faces .missing").all_text_contents() == ["? 1 missing"]

    page.evaluate("main.scrollTop = 1e9")
    page.wait_for_selector("#row9999")
    assert in_view(page, "#row9999") and len(labels(page)) < 500
    page.select_option("#order", label="c3")
    assert labels(page)[0] == table.c3.idxmin()
    assert float(page.text_content("#faces .key")) == pytest.approx(table.c3.min())

    page.press("#scatter", "End")
    assert page.text_content("#name") == table.c0.idxmax() and in_view(page, "#faces .chosen")

    page.fill("#search", "ow 9999")
    page.press("#search", "Enter")
    page.fill("#search", "")
    page.select_option("#order", "similar")
    standard = ((table - table.mean()) / table.std()).fillna(0)
    nearest = (standard - standard.iloc[-1]).pow(2).sum(axis=1).nsmallest(6).index.tolist()
    assert labels(page)[:6] == nearest and labels(page, "#neighbours") == nearest[1:]


@pytest.mark.parametrize(("mapping", "width"), [("calibrated", 5), ("calibrated", 20), ("clipped", 5), ("raw", 5)])
def test_the_page_makes_the_faces_that_python_does(gallery, mapping, width):
    rows = np.random.default_rng(0).normal(size=(40, width))
    rows[:, 0], rows[3, 1], rows[4, 0], rows[5, 2] = np.exp(3 * rows[:, 0]), 1e3, np.nan, np.nan
    table, weights = pd.DataFrame(rows).add_prefix("c"), {"c1": 0.5}
    expected = fs.ChernoffFaces.fit(table, mapping, weights=weights).points(table)
    assert points_in(gallery(table, mapping=mapping, weights=weights), "inputs") == pytest.approx(expected, abs=1e-3)


def test_back_and_reload_restore_the_whole_view(gallery, tmp_path):
    page = gallery(WINE, group="cultivar")
    page.select_option("#x", label="flavanoids")
    page.select_option("#order", label="proline")
    page.check("#reverse")
    page.fill("#search", "wine 1")
    page.press("#faces", "End")
    page.press("#sliders input", "Home")

    def view():
        shown = (
            "[$('x').value, $('order').value, $('search').value, $('reverse').checked, dots, listed, main.scrollTop]"
        )
        return page.evaluate(shown), page.inner_text("#pinned"), page.inner_text("#sliders")

    before = view()
    (tmp_path / "other.html").write_text("<p>elsewhere")
    page.goto((tmp_path / "other.html").as_uri())
    page.go_back()
    assert view() == before
    page.reload()
    assert view() == before
    fs.ChernoffFaces.fit(WINE[:5]).write(WINE[:5], tmp_path / "g.html")
    page.reload()
    assert len(labels(page)) == 5 and page.input_value("#order") == "table" and page.input_value("#x") == "0"


def test_an_edited_face_says_so_and_has_its_own_neighbours(gallery):
    page = gallery(WINE.drop(columns="cultivar"))
    real = page.inner_html("#live")
    page.press("#sliders input", "ArrowLeft")
    assert page.text_content("#name") == "Edited from wine 0" and page.text_content("#changes") == "Changed: alcohol"
    assert labels(page, "#neighbours")[0] == "wine 0" and page.inner_html("#live") != real
    page.press("#sliders input", "ArrowRight")
    assert page.text_content("#name") == "wine 0"
    page.press("#sliders input", "Home")
    page.click("#reset")
    assert page.inner_html("#live") == real and "wine 0" not in labels(page, "#neighbours")


def test_sliders_reach_only_possible_values(gallery):
    random = np.random.default_rng(0)
    table = pd.DataFrame({"count": random.integers(0, 40, 60), "cylinders": random.choice([4, 6, 8], 60)})
    table = table.assign(manual=random.random(60) < 0.5, price=random.lognormal(3, 2, 60).round(2))
    sweep = """(input) => Array.from({ length: Number(input.max) + 1 }, (_, stop) => {
      input.value = stop;
      input.dispatchEvent(new Event("input"));
      return Number(input.nextSibling.value);
    })"""
    count, cylinders, manual, price = (
        slider.evaluate(sweep) for slider in gallery(table).locator("#sliders input").all()
    )
    assert count == list(range(table["count"].min(), table["count"].max() + 1))
    assert cylinders == [4, 6, 8] and manual == [0, 1]
    assert (price[0], price[-1]) == (table.price.min(), table.price.max()) and price == sorted(np.round(price, 2))


def test_a_wide_table_offers_its_real_columns(gallery):
    table = load_breast_cancer(as_frame=True).data
    page = gallery(table)
    assert page.locator("#sliders span").all_text_contents() == list(table.columns)
    assert page.locator("#legend b").all_text_contents() == list(table.columns)
    assert page.locator("#x option").all_text_contents() == [*table.columns, *(f"PC{k}" for k in range(1, 17))]
    assert "made of +worst texture" in page.locator("#components .entry").nth(3).text_content()
    page.click("#legend summary")
    page.wait_for_selector("#legend .drawing")
    page.press("#sliders input", "End")
    edited = table[:1].assign(**{"mean radius": table["mean radius"].max()})
    expected = fs.ChernoffFaces.fit(table).points(edited)
    assert points_in(page, "[inputsOf(state.values)]") == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("tail", [0, 3])
def test_ticks_lie_among_the_dots_as_their_values_do(gallery, tail):
    normal = np.random.default_rng(0).normal(size=200)
    values = np.exp(tail * normal) if tail else 1990 + normal
    page = gallery(pd.DataFrame({"a": values, "b": normal[::-1]}))
    ticks = page.locator("#scatter text.x").evaluate_all(
        "(all) => all.map((t) => [+t.textContent, +t.getAttribute('x')])"
    )
    places = np.array(page.evaluate("dots.map(({ x }) => x)"))
    assert len(ticks) >= 3 and all(((places < x) == (values < value)).all() for value, x in ticks)


def test_the_keyboard_reaches_everything_and_focus_stays_in_view(gallery):
    page = gallery(WINE, size=(1100, 600), group="cultivar")
    stops = []
    for _ in range(28):
        page.keyboard.press("Tab")
        stops.append(page.evaluate("document.activeElement.id"))
        assert in_view(page, "#faces .chosen" if stops[-1] == "faces" else ":focus")
    assert stops.index("reset") < 7 and "scatter" in stops and page.locator("#sliders input:focus").count()
    for _ in range(20):
        page.keyboard.press("Shift+Tab")
        assert in_view(page, ":focus")

    page.select_option("#order", "similar")
    page.press("#faces", "ArrowRight")
    assert page.text_content("#name").startswith(labels(page)[1]) and page.locator("#faces:focus").count()
    neighbour = labels(page, "#neighbours")[2]
    page.locator("#neighbours button").nth(2).press("Enter")
    assert page.text_content("#name").startswith(neighbour) and page.locator("#neighbours :focus").count()
    page.press("#scatter", "Home")
    page.press("#scatter", "ArrowRight")
    assert page.text_content("#name").startswith(WINE.alcohol.nsmallest(2).index[1])


def test_the_pointer_chooses_the_face_that_it_was_on(gallery):
    page = gallery(WINE.drop(columns="cultivar"))
    assert len(labels(page)) == 178
    page.click("#liken")
    for where in ("#faces", "#neighbours"):
        aimed = labels(page, where)[3]
        page.locator(f"{where} .face").nth(3).dblclick()
        assert page.text_content("#name") == aimed
    page.click("#scatter", position=page.evaluate("({ x: dots.at(-1).x, y: dots.at(-1).y })"))
    assert page.text_content("#name") == labels(page)[-1] and in_view(page, "#faces .chosen")


@pytest.mark.parametrize("size", [(360, 640), (740, 360)])
def test_on_a_phone_the_face_and_its_values_are_in_view_together(gallery, size):
    page = gallery(WINE, size=size, group="cultivar")
    page.click("#row40")
    assert all(in_view(page, part) for part in ("#row40", "#live", "#sliders output"))
    page.locator("#sliders input").last.press("End")
    assert in_view(page, "#live") and in_view(page, ":focus")
    assert page.evaluate("document.documentElement.scrollWidth") == size[0]
    page.click("#close")
    assert page.locator("aside").is_hidden() and in_view(page, "#row40")
    assert page.locator("#key span").nth(1).evaluate("(name) => getComputedStyle(name).color") == "rgb(28, 36, 48)"
