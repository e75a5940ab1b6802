import json
import os

import cv2
import numpy as np
import pytest

import facespace as fs
from facespace.editor import keeping
from facespace.editor.checks import CHECKS
from facespace.formats.beside import read_beside
from facespace.formats.saving import save_faces
from facespace.geometry.recognise import mean_shapes

FIRST = "api/photos/0"
WING = np.array([[20, 50], [60, 20], [140, 15], [200, 45], [150, 80], [70, 85.0]])


def moved(opened, point=8, **others):
    """A change that moves one point of the first face 5 pixels down."""
    face = opened["faces"][0]
    points = np.array(face["points"])
    points[point, 1] += 5
    return opened | {"faces": [face | {"points": points.tolist()} | others]}


@pytest.mark.parametrize("format", ["pts", "tem", "json", "csv"])
def test_a_correction_keeps_its_format_and_is_never_replaced(start, ask, run, photo, format):
    run(f"landmarks a.jpg --out . --format {format}")
    editor = start(photo)
    change = moved(ask(editor, FIRST), hidden=[3])
    assert change["faces"][0]["pinned"] == []
    assert ask(editor, FIRST, "PUT", change)["file"] == f"a.{format}"
    saved = photo.with_suffix(f".{format}").read_bytes()
    run(f"landmarks a.jpg --out . --format {format} --detect", status=1)
    assert photo.with_suffix(f".{format}").read_bytes() == saved
    expected = np.array(change["faces"][0]["points"])
    expected[3] = np.nan
    assert np.allclose(read_beside(photo).faces[0].points, expected, atol=1e-3, equal_nan=True)


def test_checks_pins_and_hidden_points_outlast_the_editor_and_a_check_lapses_with_its_points(start, ask, photo):
    editor = start(photo)
    change = moved(ask(editor, FIRST), checked=True, pinned=[8], hidden=[3])
    ask(editor, FIRST, "PUT", change)
    assert editor.checked == [photo]
    with photo.with_name(CHECKS).open("a") as file:
        file.write('\n{"version":1,"fa')

    face = ask(start(photo), FIRST)["faces"][0]
    assert (face["checked"], face["pinned"], face["hidden"]) == (True, [8], [3])
    assert np.allclose(face["points"][3], change["faces"][0]["points"][3], atol=4)
    fs.write_points(photo.with_suffix(".json"), np.array(face["points"]) + 1)
    assert not ask(editor, FIRST)["faces"][0]["checked"]


def test_checking_makes_a_models_file_a_correction_and_leaves_a_persons_as_it_is(start, ask, photo, portraits):
    def check(editor):
        opened = ask(editor, FIRST)
        ask(editor, FIRST, "PUT", opened | {"faces": [opened["faces"][0] | {"checked": True}]})
        return opened["faces"][0]

    (path,) = save_faces(photo, [fs.Face(portraits[0][1])])
    check(start(photo))
    assert not read_beside(photo).replaceable

    fs.write_points(path, portraits[0][1] + 0.5)
    path.write_text(text := "# by hand\n" + path.read_text())
    assert check(start(photo))["pinned"] == list(range(68))
    assert path.read_text() == text


@pytest.mark.parametrize("theirs", ["other points", "nonsense"])
def test_a_file_that_changed_meanwhile_is_a_conflict_and_both_versions_are_kept(start, ask, photo, portraits, theirs):
    fs.write_points(path := photo.with_suffix(".pts"), portraits[0][1])
    editor = start(photo)
    change = moved(ask(editor, FIRST))
    fs.write_points(path, portraits[0][1] + 2) if theirs == "other points" else path.write_text(theirs)
    on_disk = path.read_bytes()
    ask(editor, FIRST)  # another tab has noticed

    assert str(kept_at := photo.parent / keeping.KEPT) in ask(editor, FIRST, "PUT", change, status=409).text
    assert path.read_bytes() == on_disk
    assert np.allclose(fs.read_points(editor.unsaved[photo]), change["faces"][0]["points"], atol=1e-3)

    ask(editor, FIRST, "PUT", change | {"overwrite": True})
    assert np.allclose(fs.read_points(path), change["faces"][0]["points"], atol=1e-3)
    assert [copy.read_bytes() for copy in kept_at.iterdir()] == [on_disk]
    assert not editor.unsaved


def test_a_failed_write_leaves_the_file_whole_and_a_copy_elsewhere(
    start, ask, photo, portraits, monkeypatch, tmp_path_factory
):
    fs.write_points(path := photo.with_suffix(".pts"), portraits[0][1])
    editor, before, replace = start(photo), path.read_bytes(), os.replace
    change, elsewhere = moved(ask(editor, FIRST)), tmp_path_factory.mktemp("elsewhere")

    def full_disk(source, target):
        if photo.parent in target.parents:
            raise OSError(28, "No space left on device")
        replace(source, target)

    with monkeypatch.context() as patch:
        patch.setattr(type(photo), "replace", full_disk)
        patch.setattr(keeping, "_elsewhere", lambda: elsewhere)
        assert "No space left" in ask(editor, FIRST, "PUT", change, status=422).text
    assert path.read_bytes() == before
    assert editor.unsaved[photo].parent == elsewhere
    assert np.allclose(fs.read_points(editor.unsaved[photo]), change["faces"][0]["points"], atol=1e-3)
    ask(editor, FIRST, "PUT", change)
    assert np.allclose(fs.read_points(path), change["faces"][0]["points"], atol=1e-3)


def test_the_network_doubts_a_misplaced_point_of_a_file(start, ask, photo, portraits):
    points = portraits[0][1].copy()
    points[30] += 12
    fs.write_points(photo.with_suffix(".pts"), points)
    assert np.argmax(ask(start(photo), FIRST)["faces"][0]["doubts"]) == 30


def test_new_faces_take_the_scheme_and_format_of_the_folder(start, ask, photo, portraits):
    photo.with_name("b.jpg").write_bytes(photo.read_bytes())
    fs.write_points(photo.with_name("b.tem"), mean_shapes()["frl189"] + 200)
    editor = start(photo.parent)
    opened = ask(editor, FIRST)
    assert ask(editor, FIRST, "PUT", opened)["file"] == "a.tem"
    assert np.allclose(fs.read_points(photo.with_suffix(".tem"))[[18, 27]], portraits[0][1][[36, 45]], atol=3)
    photo.with_suffix(".tem").unlink()
    assert ask(start(photo.parent, model="fast"), FIRST)["scheme"]["name"] == "ibug68"


def test_a_subject_that_is_no_face_starts_as_a_ring_and_then_as_the_last_one_checked(start, ask, tmp_path):
    for name in "ab":
        fs.write_image(tmp_path / f"{name}.png", np.full((200, 300, 3), 200, np.uint8))
    (tmp_path / "wing.yaml").write_text("name: wing\npoints: 6\nlines: [0-5 0]")
    editor = start(tmp_path, scheme=tmp_path / "wing.yaml")
    ring = ask(editor, f"{FIRST}/template", "POST", {"box": [20, 15, 200, 85]})
    assert np.allclose(fs.Face(np.array(ring["points"])).box, [20, 15, 200, 85])
    ask(editor, FIRST, "PUT", ask(editor, FIRST) | {"faces": [ring | {"points": WING.tolist(), "checked": True}]})
    assert json.loads((tmp_path / "a.json").read_text())["scheme"] == "wing"

    anchors = np.array([anchor["point"] for anchor in ask(editor, "api/photos/1/template")["anchors"]])
    mirrored = ask(editor, "api/photos/1/template", "POST", {"clicks": (anchors * (-1, 1) + (280, 9)).tolist()})
    assert np.allclose(mirrored["points"], WING * (-1, 1) + (280, 9))


def test_one_bad_photo_does_not_stop_the_others(start, ask, photo):
    photo.with_name("0.jpg").write_text("no picture")
    editor = start(photo.parent)
    assert "0.jpg: not an image" in ask(editor, FIRST)["summary"]["error"]
    assert len(ask(editor, "api/photos/1")["faces"]) == 1


@pytest.mark.parametrize("times", [7, 2])
def test_a_large_jpeg_gives_the_points_of_its_whole_pixels(start, ask, tmp_path, portraits, times):
    image = np.full((1800, 4003, 3), 120, np.uint8)
    head = cv2.resize(portraits[0][0][:250, 100:350], None, fx=times, fy=times, interpolation=cv2.INTER_CUBIC)
    image[: len(head), -len(head) :] = head
    fs.write_image(photo := tmp_path / "large.jpg", image)
    (face,) = ask(start(photo), FIRST)["faces"]
    assert np.abs(face["points"] - fs.find_faces(fs.read_image(photo))[0].points).mean() < 0.2 * times


def test_a_checked_correction_teaches_the_carrying(start, ask, photo):
    editor = start(photo)
    opened = ask(editor, FIRST)
    face = opened["faces"][0]
    corrected = np.array(face["points"])
    corrected[[19, 57], 1] += 5
    before = ask(editor, f"{FIRST}/carry", "POST", face | {"point": 19})["gains"][57][1][1]
    changes = {"points": corrected.tolist(), "start": face["points"], "pinned": [19, 57], "checked": True}
    ask(editor, FIRST, "PUT", opened | {"faces": [face | changes]})
    assert ask(editor, f"{FIRST}/carry", "POST", face | {"point": 19})["gains"][57][1][1] > before + 0.1


def test_a_named_model_looks_again_at_a_models_points_but_not_at_a_persons(start, ask, photo, portraits):
    save_faces(photo, [fs.Face(wrong := portraits[0][1] + 5)])
    assert np.allclose(ask(start(photo), FIRST)["faces"][0]["points"], wrong, atol=1e-3)
    assert np.abs(ask(start(photo, model="fast"), FIRST)["faces"][0]["points"] - portraits[0][1]).mean() < 1
    fs.write_points(photo.with_suffix(".pts"), wrong + 1)
    assert np.allclose(ask(start(photo, model="fast"), FIRST)["faces"][0]["points"], wrong + 1, atol=1e-3)
