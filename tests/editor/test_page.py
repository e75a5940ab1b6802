"""The editor in Chromium. Every test fails if the page throws, or asks for anything but its own server."""

from types import SimpleNamespace

import cv2
import numpy as np
import pytest
from playwright.sync_api import expect

import facespace as fs
from facespace.editor.carrying import carry
from facespace.formats.beside import read_beside

expect.set_options(timeout=30_000)
SPOTS = """async (points) => {
  const { editor } = await import("./main.js");
  const { toScreen } = await import("./draw.js");
  const { left, top } = editor.viewport.canvas.getBoundingClientRect();
  return points.map((point) => toScreen(editor.viewport.view, point)).map(([x, y]) => [x + left, y + top]);
}"""


class Visit:
    def __init__(self, page, editor):
        self.page, self.editor = page, editor

    def open(self, tile=0):
        self.page.locator(".tile[data-drawn]").nth(tile).click()
        expect(self.page.locator("#canvas")).to_be_focused()
        return self

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def spots(self, *points):
        """Where points of the photo are on the screen."""
        return np.array(self.page.evaluate(SPOTS, np.array(points, float).tolist()))

    def drag(self, start, end):
        start, end = self.spots(start, end)
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.mouse.move(*end, steps=2)
        self.page.mouse.up()

    def touch(self, *steps):
        """Fingers go down at the first step's spots, move through the others, and lift."""
        session = self.page.context.new_cdp_session(self.page)
        for kind, spots in [("Start", steps[0]), *(("Move", step) for step in steps[1:]), ("End", [])]:
            fingers = [{"x": x, "y": y, "id": number} for number, (x, y) in enumerate(spots)]
            session.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": fingers})

    def click(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()

    def says(self, selector, text):
        expect(self.page.locator(selector)).to_contain_text(text)

    def saved(self, photo):
        """The points on disk, once every command so far has run and is saved."""
        self.page.evaluate("async () => (await import('./main.js')).inTurn(() => {})")
        expect(self.page.locator("#saved")).not_to_have_text("Saving…")
        return np.array([face.points for face in read_beside(photo).faces])


@pytest.fixture
def visit(browser, start):
    made = SimpleNamespace(pages=[], faults=[])

    def go(*photos, touch=False, **options):
        editor, page = (
            start(*photos, **options),
            browser.new_page(viewport={"width": 900, "height": 600}, has_touch=touch),
        )
        own = (editor.address, "data:", "blob:")
        page.on("pageerror", lambda error: made.faults.append(error))
        page.on("request", lambda request: request.url.startswith(own) or made.faults.append(request.url))
        made.pages.append(page)
        page.goto(editor.address)
        expect(page.locator(".tile[data-drawn]").first).to_be_visible()
        expect(page.locator("#progress")).not_to_contain_text("looking")
        return Visit(page, editor)

    yield go
    for page in made.pages:
        page.close()
    assert not made.faults


def test_the_sheet_puts_doubtful_faces_first_shows_names_as_text_and_checks(visit, photo, portraits):
    image, points = portraits[0]
    odd = photo.with_name('<img src=x onerror="throw 1"> & é.jpg')
    fs.write_image(odd, image)
    fs.write_points(odd.with_suffix(".pts"), points + (0, 10))
    fs.write_image(photo.with_name("wall.png"), np.full((90, 90, 3), 99, np.uint8))
    user = visit(photo.parent)
    expect(user.page.locator(".tile .name")).to_have_text(["wall.png", odd.name, "a.jpg"])
    expect(user.page.locator(".tile .badge")).to_have_text(["no points", "doubtful", ""])
    expect(user.page.locator(".tile[data-drawn]")).to_have_count(3)
    assert user.page.locator("img").count() == 0

    user.page.wait_for_timeout(450)
    user.press("Shift+Enter")
    expect(user.page.locator(".tile .badge")).to_have_text(["no points", "✓ checked", "✓ checked"])
    user.open(0).says("#prompt", "No points here")
    user.press("Enter")
    user.says("#status", "Every face is checked")
    assert np.allclose(user.saved(photo), fs.find_faces(fs.read_image(photo))[0].points, atol=0.5)
    assert len(user.editor.checked) == 3
    assert photo.with_suffix(".pts").exists()


def test_a_drag_carries_as_python_does_and_can_be_undone(visit, photo):
    user = visit(photo).open()
    user.press("Enter")
    (before,) = user.saved(photo)
    user.open().page.mouse.move(*user.spots(before[8])[0])
    user.says("#tip", "jaw 9 of 17 · point 8")

    user.drag(before[8], before[8] + (1, 4))
    (after,) = user.saved(photo)
    assert np.allclose(after[8], before[8] + (1, 4), atol=0.3)
    shifts = carry(before, fs.load_scheme("ibug68"), [], 8).shifts(after[8] - before[8])
    assert np.allclose(after, before + shifts, atol=0.01) and shifts[7, 1] > 2
    user.drag(after[6], after[6] + (0, 6))
    (third,) = user.saved(photo)
    assert (third[8] == after[8]).all() and third[5, 1] > after[5, 1] + 1

    user.press("Control+z", "Control+z")
    assert np.allclose(user.saved(photo), before, atol=1e-3)
    user.press("Control+y")
    assert np.allclose(user.saved(photo), after, atol=1e-3)
    user.page.keyboard.down("Shift")
    user.drag(after[19], after[19] - (0, 5))
    assert np.flatnonzero((user.saved(photo)[0] != after).any(1)).tolist() == [17, 18, 19, 20, 21]


def test_the_keyboard_alone_corrects_hides_removes_and_places(visit, photo, portraits):
    fs.write_points(photo.with_suffix(".tem"), portraits[0][1])
    before, user = fs.read_points(photo.with_suffix(".tem")), visit(photo)
    user.press("Enter")
    expect(user.page.locator("#canvas")).to_be_focused()
    user.press(">", ">", ".", "ArrowRight", "ArrowRight", "Shift+ArrowUp", ".", "h")
    user.says("#status", "left brow 3 of 5 · point 19 · hidden")
    expected = before.copy()
    expected[18], expected[19] = before[18] + (2, -10), np.nan
    assert np.allclose(user.saved(photo), expected, atol=1e-3, equal_nan=True)
    user.press("Control+z", "Control+z")
    assert np.allclose(user.saved(photo), before, atol=1e-3)

    user.press("Delete")
    assert len(user.saved(photo)) == 0
    corner, across = ["Shift+ArrowLeft", "Shift+ArrowUp"], ["Shift+ArrowRight", "Shift+ArrowDown"]
    user.press("b", *corner * 4, "Enter", *across * 8, "Enter")
    assert np.allclose(user.saved(photo), before, atol=2)
    assert [path.name for path in read_beside(photo).files] == ["a.tem"]


def test_fingers_drag_pan_pinch_and_place(visit, photo, portraits):
    fs.write_points(photo.with_suffix(".pts"), before := portraits[0][1])
    user = visit(photo, touch=True)
    user.page.locator(".tile").tap()
    expect(user.page.locator("#canvas")).to_be_focused()
    start, end = user.spots(before[4], before[4] + (-6, 0)) + (-12, 0)  # a finger need not cover its point
    user.touch([start], [(start + end) / 2], [end])
    assert np.allclose(user.saved(photo)[0] - before, np.eye(68)[4, :, None] * (-6, 0), atol=0.3)

    eyes = user.spots(before[36], before[45])
    user.touch([(200, 300)], [(220, 310)], [(240, 330)])
    assert np.allclose(user.spots(before[36]), eyes[0] + (40, 30), atol=1)
    eyes += (40, 30)
    user.touch(eyes, eyes + [(-20, 0), (20, 0)], eyes + [(-40, 0), (40, 0)])
    assert np.allclose(user.spots(before[36], before[45]), eyes + [(-40, 0), (40, 0)], atol=5)
    assert np.allclose(user.saved(photo)[0, 36], before[36], atol=1e-3)

    for name in ("Remove", "3 clicks"):
        user.page.get_by_role("button", name=name).tap()
    user.says("#prompt", "the eye on the left")
    for spot in user.spots(before[36:42].mean(0), before[42:48].mean(0), before[48:].mean(0)):
        user.touch([spot])
    assert np.allclose(user.saved(photo), before, atol=2)


def test_several_faces_are_checked_in_turn_and_a_box_adds_one(visit, tmp_path, portraits):
    image, points = portraits[0]
    fs.write_image(photo := tmp_path / "two.jpg", np.hstack([image, image, np.full_like(image, 99)]))
    user = visit(photo, format="pts")
    expect(user.page.locator(".tile[data-drawn]")).to_have_count(2)
    user.open().press("Enter")
    user.says("#progress", "1 of 2 checked")
    assert np.allclose(np.sort(user.saved(photo)[:, 30, 0]), points[30, 0] + np.array([0, 512]), atol=2)

    user.click("Box")
    user.says("#prompt", "Drag a box")
    user.drag((1100, 100), (1300, 340))
    assert np.allclose(fs.Face(user.saved(photo)[2]).box, (1100, 100, 1300, 340), atol=3)
    user.says("#title", "face 3 of 3")
    assert (tmp_path / "two.face3.pts").exists()


def test_a_conflict_and_a_lost_server_are_shown_and_lose_nothing(visit, photo, portraits):
    fs.write_points(path := photo.with_suffix(".pts"), before := portraits[0][1])
    user = visit(photo).open()
    user.press(".", "ArrowDown")
    user.saved(photo)
    fs.write_points(path, before + 3)
    user.press("ArrowDown")
    user.says("#problems", "changed on disk")
    user.click("Use the file's")
    expect(user.page.locator("#problems")).to_be_empty()
    assert np.allclose(user.saved(photo), before + 3, atol=1e-3)
    assert not user.editor.unsaved and len(list(photo.parent.glob(".facespace-kept/*.mine.json"))) == 1
    user.press("Control+z")
    assert np.allclose(user.saved(photo)[0, :2], before[:2] + [(0, 2), (0, 0)], atol=1e-3)

    fs.write_points(path, before + 5)
    user.press("ArrowDown")
    user.click("Use mine")
    assert np.allclose(user.saved(photo)[0, 0], before[0] + (0, 3), atol=1e-3)

    user.editor.close()
    user.press("h")
    user.says("#problems", "does not answer")
    with user.page.expect_download() as download:
        user.click("Download my points")
    download.value.save_as(copy := photo.with_name("copy.json"))
    assert np.isnan(fs.read_points(copy)[0]).all() and np.allclose(fs.read_points(copy)[1:], before[1:], atol=1e-3)


def test_zooming_into_a_large_photo_shows_its_own_pixels_under_the_points(visit, tmp_path):
    image = np.full((2400, 3200, 3), 128, np.uint8)
    image[1000, 1500] = 255
    fs.write_image(photo := tmp_path / "large.bmp", image)
    fs.write_points(photo.with_suffix(".pts"), np.array([[1500, 1000], [200, 200], [3000, 2200.0]]))
    user = visit(photo).open()
    with user.page.expect_response(lambda response: "side=1024" in response.url):  # it comes after the detail
        user.press(".", *["+"] * 13, "v")
    shot = cv2.imdecode(np.frombuffer(user.page.screenshot(), np.uint8), cv2.IMREAD_GRAYSCALE)
    left, top = (user.spots((1500, 1000))[0] - 40).astype(int)
    bright = np.argwhere(shot[top : top + 80, left : left + 80] > 200)
    assert np.allclose(bright.mean(0)[::-1] + (left, top) + 0.5, user.spots((1500, 1000))[0], atol=1)
