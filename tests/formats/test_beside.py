import hashlib
import json
import os
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import facespace as fs
from facespace.formats.beside import read_beside
from facespace.formats.images import photos_in
from facespace.formats.points import format_faces
from facespace.formats.saving import save_correction, save_faces, save_picture
from facespace.geometry.recognise import mean_shapes
from facespace.landmarks.portraits import PointSource

PHOTO = Path("a.png")
SHAPE = mean_shapes()["ibug68"] + 20
FIRST, SECOND = fs.Face(SHAPE), fs.Face(SHAPE * 0.8 + (150, 0))


def picture(level=0, size=(300, 200)):
    return np.full((size[1], size[0], 3), level, np.uint8)


def age(path, seconds=60):
    os.utime(path, (Path(path).stat().st_mtime - seconds,) * 2)


def points(photo=PHOTO):
    return np.array([face.points for face in read_beside(Path(photo)).faces])


def names():
    return sorted(path.name for path in Path().glob("[!.]*"))


def labelme(shape):
    shapes = [{"label": str(n), "points": [p], "shape_type": "point"} for n, p in enumerate(shape.tolist())]
    box = {"label": "hat", "points": [[1, 2], [9, 9]], "shape_type": "rectangle"}
    return json.dumps({"version": "5.2.1", "shapes": [box, *shapes[::-1]], "imageWidth": 300, "imageHeight": 200})


def openface(shape):
    headings = ["face", "confidence", "gaze_0_x", "gaze_0_y", "eye_lmk_x_0", "eye_lmk_y_0"]
    headings += [f"{axis}_{n}" for axis in "xyXY" for n in range(68)]
    return ", ".join(headings) + "\n" + ", ".join(map(str, [0, 0.9, 1, 2, 3, 4, *shape.T.ravel(), *-shape.T.ravel()]))


@pytest.fixture(autouse=True)
def photo(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    fs.write_image(PHOTO, picture())


@pytest.mark.parametrize("suffix", [".pts", ".tem", ".json", ".csv", ".tps"])
def test_further_faces_are_read_and_go_when_a_rerun_finds_fewer(suffix):
    save_faces(PHOTO, [FIRST, SECOND], suffix)
    assert points() == pytest.approx(np.array([FIRST.points, SECOND.points])) and read_beside(PHOTO).origin == "written"
    save_faces(PHOTO, [FIRST], suffix)
    assert len(points()) == 1 and names() == sorted(["a.png", f"a{suffix}"])


def test_the_edited_file_wins_and_keeps_the_other_faces():
    save_faces(PHOTO, [FIRST, SECOND])
    fs.write_points("a.TEM", SHAPE + 3)
    assert points() == pytest.approx(np.array([SHAPE + 3, SECOND.points])) and read_beside(PHOTO).origin == "edited"


def test_two_files_from_elsewhere_must_agree():
    fs.write_points("a.pts", SHAPE)
    fs.write_points("a.tem", SHAPE + 0.04)
    assert points()[0] == pytest.approx(SHAPE)
    fs.write_points("a.tem", SHAPE + 1)
    with pytest.raises(fs.InputError, match=r"a\.pts and a\.tem hold different points"):
        points()


@pytest.mark.parametrize("changed", [picture(9), picture(size=(150, 100))])
def test_own_points_of_an_earlier_picture_are_passed_over(changed):
    save_faces(PHOTO, [FIRST, SECOND])
    fs.write_image(PHOTO, changed)
    marks = read_beside(PHOTO)
    assert (marks.faces, marks.origin, len(marks.notes)) == ([], "none", 1)


def test_edited_points_of_an_earlier_picture():
    save_faces(PHOTO, [FIRST])
    fs.write_points("a.pts", SHAPE + 1)
    age("a.pts")
    fs.write_image(PHOTO, picture(9))
    assert "has changed" in read_beside(PHOTO).notes[0]
    fs.write_image(PHOTO, picture(size=(200, 200)))
    with pytest.raises(fs.InputError, match=r"300x200, and a\.png is now 200x200"):
        points()


def test_a_version_1_ledger_in_a_folder_above():
    photo, file = Path("sub/b.png"), Path("sub/b.pts")
    fs.write_image(photo, picture())
    fs.write_points(file, SHAPE)
    Path(".facespace-written").write_text(hashlib.sha256(b"b.pts" + file.read_bytes()).hexdigest()[:24] + "\n")
    assert read_beside(photo).origin == "written"
    age(file)
    assert read_beside(photo).origin == "none"
    save_faces(photo, [SECOND])
    assert points(photo)[0] == pytest.approx(SECOND.points)


@pytest.mark.parametrize(
    ("shape", "cause"),
    [(SHAPE + 900, "outside"), (SHAPE * 0, "0,0"), (SHAPE / 300, "fractions"), (SHAPE * 0 + 7, "one")],
)
@pytest.mark.parametrize("name", ["a.pts", "a.tem"])
def test_points_that_cannot_belong(name, shape, cause):
    fs.write_points(name, shape)
    with pytest.raises(fs.InputError, match=f"{name}: .*{cause}"):
        points()


def test_a_point_at_the_origin_is_missing_unless_the_corners_are_pinned():
    fs.write_points("a.tem", np.vstack([SHAPE, (0, 0)]))
    assert np.isnan(points()[0, 68]).all()
    fs.write_points("a.tem", np.vstack([SHAPE, (0, 0), (299, 199)]))
    assert points()[0, 68].tolist() == [0, 0]


@pytest.mark.parametrize(("name", "text"), [("a.json", labelme(SHAPE)), ("a.csv", openface(SHAPE))])
def test_other_programs_points(name, text):
    Path(name).write_text(text)
    (face,) = read_beside(PHOTO).faces
    assert face.points == pytest.approx(SHAPE) and face.scheme.name == "ibug68"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", "time,x,y,pupil\n0,20,30,3\n1,25,35,3\n"),
        ("a.csv", "frame,face,point,x,y\n0,1,0,20,30\n"),
        ("a.csv", "rater,score\n1,5\n"),
        ("a.png.json", '{"title": "a.png", "points": 12}'),
        ("a.json", '{"shapes": [{"label": "hat", "points": [[1, 2], [3, 4]], "shape_type": "rectangle"}]}'),
    ],
)
def test_other_data_is_not_a_face(name, text):
    Path(name).write_text(text)
    assert read_beside(PHOTO).origin == "none"
    assert save_faces(PHOTO, [FIRST]) == [Path("a.pts")]


def test_a_table_that_may_be_other_data():
    Path("a.csv").write_text("observer,x,y\n1,20,30\n2,25,35\n")
    with pytest.raises(fs.InputError, match="'observer'"):
        points()


@pytest.mark.parametrize("extension", ["JPG", "Jpg"])
def test_a_new_picture_leaves_its_namesakes_points(extension):
    Image.fromarray(picture()).save(f"x.{extension}", "JPEG")
    save_faces(Path(f"x.{extension}"), [FIRST])
    save_picture(Path("x.png"), picture(1), [SECOND])
    assert points(f"x.{extension}")[0] == pytest.approx(SHAPE) and points("x.png")[0] == pytest.approx(SECOND.points)


def test_a_file_that_may_be_for_either_of_two_photos():
    fs.write_image("a.jpg", picture())
    fs.write_points("a.pts", SHAPE)
    with pytest.raises(fs.InputError, match=r"for a\.png or for a\.jpg"):
        points()
    fs.write_points("a.jpg.pts", SHAPE + 1)
    assert points()[0] == pytest.approx(SHAPE) and points("a.jpg")[0] == pytest.approx(SHAPE + 1)


def test_a_picture_whose_points_were_corrected_is_kept():
    save_picture(Path("b.png"), picture(1), [FIRST])
    fs.write_points("b.tem", SHAPE + 1)
    with pytest.raises(fs.InputError, match=r"b\.tem: kept"):
        save_picture(Path("b.png"), picture(2), [FIRST])
    assert fs.read_image("b.png").max() == 1


def test_no_file_is_written_if_one_is_in_the_way():
    fs.write_points("a.face2.pts", SHAPE + 1)
    with pytest.raises(fs.InputError, match="kept"):
        save_faces(PHOTO, [FIRST, SECOND])
    assert names() == ["a.face2.pts", "a.png"]


def test_an_approved_result_is_no_longer_replaced():
    save_faces(PHOTO, [FIRST, SECOND], ".json")
    save_faces(PHOTO, [FIRST, SECOND])
    age("a.json")
    marks = save_correction(PHOTO, [FIRST])
    assert (len(marks.faces), marks.origin, names()) == (1, "edited", ["a.json", "a.png", "a.pts"])
    with pytest.raises(fs.InputError, match="kept"):
        save_faces(PHOTO, [SECOND])
    marks = save_correction(PHOTO, [])
    assert (marks.faces, marks.origin) == ([], "edited")
    assert save_correction(PHOTO, [SECOND]).files == (Path("a.pts"),)


@pytest.mark.parametrize(
    ("name", "text", "stays", "written"),
    [
        (
            "a.tem",
            format_faces(".tem", [FIRST]).rsplit("\n9\n", 1)[0] + "\n1\n0\n3\n4 5 4\n",
            "\n1\n0\n3\n4 5 4\n",
            None,
        ),
        ("a.tps", format_faces(".tps", [FIRST], size=(300, 200)) + "SCALE=0.15\n", "SCALE=0.15", None),
        ("a.json", labelme(SHAPE), '"hat"', None),
        ("a.csv", openface(SHAPE), "gaze_0_x", "a.pts"),
    ],
    ids=["tem", "tps", "labelme", "openface"],
)
def test_a_correction_keeps_what_else_its_file_holds(name, text, stays, written):
    Path(name).write_text(text)
    moved = SHAPE + 2
    moved[7] = np.nan
    marks = save_correction(PHOTO, [fs.Face(moved)])
    assert marks.faces[0].points == pytest.approx(moved, nan_ok=True)
    assert marks.files == (Path(written or name),) and stays in Path(name).read_text()


def test_a_folders_photos_are_without_results_and_with_linked_folders():
    for name in ("in/a.png", "in/a.overlay.jpg", "in/out/frame1.png", "elsewhere/b.png"):
        fs.write_image(name, picture())
    save_picture(Path("in/out/a.png"), picture(), [FIRST])
    save_picture(Path("in/mean.png"), picture(), [FIRST])
    for link, target in {"linked": "../elsewhere", "twice": "../elsewhere", "loop": ".", "up": ".."}.items():
        Path("in", link).symlink_to(target)
    assert photos_in("in", out=Path("in/out")) == [Path("in/a.png"), Path("in/linked/b.png"), Path("in/mean.png")]
    assert Path("in/mean.png") not in photos_in("in", out=Path("in/mean.png"))
    assert Path("in/a.png") in photos_in("in", out=Path("in/a.png"))  # so that replacing it is refused


def test_named_points_correspond_between_photos():
    fs.write_image("b.png", picture())
    Path("a.csv").write_text("point,x,y\neye,10,20\nnose,30,40\n")
    Path("b.csv").write_text("point,x,y\nNose,31,41\neye,11,21\n")
    assert PointSource().chosen([PHOTO, Path("b.png")])[Path("b.png")].points.tolist() == [[11, 21], [31, 41]]
    Path("b.csv").write_text("point,x,y\nchin,31,41\neye,11,21\n")
    with pytest.raises(fs.InputError, match="no point named 'nose'"):
        PointSource().chosen([PHOTO, Path("b.png")])
