import json
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageOps

import facespace as fs
from facespace.formats.labelled import read_labels
from facespace.formats.listings.sheets import read_boxes
from facespace.formats.saving import save_faces
from facespace.geometry.recognise import mean_shapes

SHAPE = mean_shapes()["ibug68"] + (30, 20)
THREE = [[10, 20], [30, 40], [50, 60]]
NONE = [np.nan, np.nan]


@pytest.fixture(autouse=True)
def photos(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("a.jpg", "b.jpg"):
        Image.new("RGB", (200, 160)).save(name)


def read(name, content):
    Path(name).write_text(content if isinstance(content, str) else json.dumps(content))
    return read_labels(name)


def check(labels, *expected):
    assert not labels.faults
    assert np.array([points for _, points in labels.faces]) == pytest.approx(np.array(expected, float), nan_ok=True)


def coco(*annotations, size=(200, 160), **more):
    image = {"id": 7, "file_name": "a.jpg", "width": size[0], "height": size[1]}
    return {"images": [image], "annotations": [{"image_id": 7, **record} for record in annotations], **more}


def triples(points):
    return [value for x, y in np.asarray(points).tolist() for value in (x, y, 2)]


def dlib(*boxes):
    parts = ("".join(f"<part name='{name}' x='{x}' y='{y}'/>" for name, (x, y) in box.items()) for box in boxes)
    return f"<dataset><images><image file='a.jpg'><box>{'</box><box>'.join(parts)}</box></image></images></dataset>"


def cvat(shapes, meta=""):
    return f"<annotations>{meta}<image name='a.jpg' width='200' height='160'>{shapes}</image></annotations>"


def task(address, *named, **more):
    values = [{"x": x / 2, "y": y / 1.6, "keypointlabels": [name]} for name, (x, y) in named]
    size = {"original_width": 200, "original_height": 160}
    result = [{"type": "keypointlabels", **size, "value": value, **more} for value in values]
    return {"data": {"img": address}, "annotations": [{"result": result}]}


POINT = "<points label='{}' points='{},{}' outside='{}'/>"
NUMBERED = list(zip(["2", "9", "10"], THREE, strict=True))
LISTINGS = {
    "wide.csv": "Image,X10,Y10,X9,Y9,X2,Y2\na.jpg,50,60,30,40,10,20",
    "long.csv": "file;point;x;y\na.jpg;10;50;60\na.jpg;2;10,0;20\na.jpg;9;30;40",
    "subject.csv": "subject,photo,x0,y0,x1,y1,x2,y2\nanna,a.jpg,10,20,30,40,50,60",
    "unheaded.csv": "name,src,x0,y0,x1,y1,x2,y2\nanna,A.JPG,10,20,30,40,50,60",
    "repeated.csv": "image,x,y,x,y,x,y\na.jpg,10,20,30,40,50,60",
    "stem.csv": "name,tag,x0,y0,x1,y1,x2,y2\na,k,10,20,30,40,50,60",
    "windows.csv": "image,x0,y0,x1,y1,x2,y2\nC:\\lab\\a.jpg,10,20,30,40,50,60",
    "box.csv": "image,box_x,box_y,box_w,box_h,x0,y0,x1,y1,x2,y2\na.jpg,1,2,9,9,10,20,30,40,50,60",
    "bare_box.csv": "image,x,y,w,h,eyeX,eyeY,noseX,noseY,chinX,chinY\na.jpg,1,2,9,9,10,20,30,40,50,60",
    "corners.csv": "image,x1,y1,x2,y2,p0_x,p0_y,p1_x,p1_y,p2_x,p2_y\na.jpg,1,2,9,9,10,20,30,40,50,60",
    "openface.csv": "image,gaze_0_x,gaze_0_y,x_0,x_1,x_2,y_0,y_1,y_2,X_0,X_1,X_2,Y_0,Y_1,Y_2\n"
    "a.jpg,1,1,10,30,50,20,40,60,1,2,3,4,5,6",
    "numbers.xml": dlib(dict(NUMBERED[::-1]), {}),
    "words.xml": dlib({"nose": THREE[2], "left_eye": THREE[1], "chin_tip_at_front": THREE[0]}),
    "cvat.xml": cvat("<points label='face' points='10,20;30,40;50,60'/>"),
    "single.xml": cvat("".join(POINT.format(name, *point, 0) for name, point in NUMBERED[::-1])),
    "coco.json": coco({"keypoints": triples(THREE)}, {"bbox": [1, 2, 3, 4]}, {"keypoints": [0] * 9}, {"keypoints": []}),
    "categories.json": coco(
        {"keypoints": triples(SHAPE[:17]), "category_id": 1},
        {"keypoints": triples(THREE), "category_id": 2},
        categories=[{"id": 1, "name": "person"}, {"id": 2, "name": "Face"}],
    ),
    "wholebody.json": coco(
        {"keypoints": triples(SHAPE[:17]), "face_kpts": triples(THREE), "face_valid": True},
        {"keypoints": triples(SHAPE[:17]), "face_kpts": [0] * 9, "face_valid": False},
    ),
    "uploaded.json": [task("/data/upload/3/0a1b2c3d-a.jpg", *NUMBERED[::-1]), {"data": {"img": "b.jpg"}}],
    "local.json": [task("/data/local-files/?d=my%20set/a.jpg", *NUMBERED)],
    "l.TPS": "lm=1\n10 139\nCURVES=1\nPOINTS=2\n30 119\n50,0 99\nIMAGE=a.jpg\nID=0\nSCALE=0.15\nLM=0\nIMAGE=b.jpg\n",
}


@pytest.mark.parametrize("name", LISTINGS)
def test_every_kind_of_listing(name):
    labels = read(name, LISTINGS[name])
    check(labels, THREE)
    assert labels.faces[0][0] == Path("a.jpg")


def test_named_points_are_matched_and_missing_ones_unlabelled():
    rows = "image,point,x,y\na.jpg,eye,10,20\na.jpg,nose,30,40\na.jpg,chin,50,60\nb.jpg,Chin,50,60\nb.jpg,eye,10,20"
    lacking = [THREE[0], NONE, THREE[2]]
    check(labels := read("l.csv", rows), THREE, lacking)
    assert labels.names == ("eye", "nose", "chin")
    check(read("l.xml", dlib(dict(NUMBERED), {"02": THREE[0], "10": THREE[2]})), THREE, lacking)
    check(read("l.json", coco({"keypoints": [10, 20, 2, 0, 0, 0, 50, 60, 1]})), lacking)
    check(read("l.tps", "LM=3\n10 139\n-1 -1\n50 99\nIMAGE=a.jpg"), lacking)
    for mark in ("0,0", "-1,-1", ",", "NA,NA"):
        check(read("l.csv", f"image,x0,y0,x1,y1,x2,y2\na.jpg,10,20,{mark},50,60"), lacking)
    names = "".join(f"<label><name>{name}</name></label>" for name in ("face", "eye", "nose", "chin"))
    points = POINT.format("chin", 50, 60, 0) + POINT.format("nose", 1, 1, 1) + POINT.format("eye", 10, 20, 0)
    check(read("l.xml", cvat(f"<skeleton label='face'>{points}</skeleton>", f"<meta>{names}</meta>")), lacking)


def test_a_known_scheme_with_points_that_no_face_labels():
    labels = read("l.xml", dlib({n: SHAPE[n] for n in range(1, 67) if n != 30}))
    assert labels.scheme.name == "ibug68" and np.flatnonzero(np.isnan(labels.faces[0][1][:, 0])).tolist() == [0, 30, 67]


def test_a_folder_matches_names_between_files_and_reads_further_faces():
    for photo, named in {"a": NUMBERED, "b": NUMBERED[::2]}.items():
        shapes = [{"label": name, "points": [point], "shape_type": "point"} for name, point in named]
        Path(f"{photo}.json").write_text(json.dumps({"shapes": shapes}))
    check(read_labels("."), THREE, [THREE[0], NONE, THREE[2]])
    Path("a.json").unlink()
    save_faces(Path("a.jpg"), [fs.Face(SHAPE), fs.Face(SHAPE + 9)])
    assert [(photo.name, len(points)) for photo, points in read_labels(".").faces[:2]] == [("a.jpg", 68)] * 2


@pytest.mark.parametrize("orientation", range(2, 9))
@pytest.mark.parametrize("on_stored_pixels", [True, False])
def test_labels_of_a_photo_that_exif_turns(orientation, on_stored_pixels):
    numbered = np.zeros((160, 200), np.int32)
    numbered.flat = np.arange(numbered.size)
    exif = Image.Exif()
    exif[274] = orientation
    Image.new("RGB", (200, 160)).save("a.jpg", exif=exif)
    index = Image.fromarray(numbered)
    index.getexif()[274] = orientation
    upright = np.array(ImageOps.exif_transpose(index))
    stored = np.column_stack(np.divmod(upright[SHAPE[:, 1].astype(int), SHAPE[:, 0].astype(int)], 200)[::-1])
    given, size = (stored, (200, 160)) if on_stored_pixels else (SHAPE, upright.shape[::-1])
    check(read("l.json", coco({"keypoints": triples(given)}, size=size)), SHAPE)
    check(read("l.json", coco({"keypoints": triples(given)}, size=(0, 0))), SHAPE)
    fs.write_points("a.pts", given)
    assert read_labels(".").faces[0][1] == pytest.approx(SHAPE)
    assert "EXIF" in read("l.csv", LISTINGS["subject.csv"]).faults[0]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("l.json", coco({"keypoints": triples(THREE)}, size=(400, 320)), "400x320, and it is 200x160"),
        ("l.json", coco({"keypoints": [1, 2, 3, 4]}), "not triples"),
        ("l.csv", "image,width,height,x0,y0,x1,y1\na.jpg,100,80,10,20,30,40", "100x80"),
        ("l.csv", "image,x0,y0,x1,y1\na.jpg,0.1,0.2,0.5,0.9", "fractions"),
        ("l.csv", "image,x0,y0,x1,y1\na.jpg,300,20,400,50", "outside"),
        ("l.csv", "image,point,x,y\na.jpg,eye,10,20\na.jpg,eye,30,40", "two points named 'eye'"),
        ("l.csv", "image,x0,y0,x1,y1\np/a.jpg,10,20,30,40\nq/a.jpg,10,20,30,40", "but so may p/a.jpg"),
    ],
)
def test_a_face_that_cannot_be_right_is_a_fault(name, content, cause):
    (fault,) = read(name, content).faults
    assert cause in fault and "a.jpg" in fault


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("l.xml", "<annotation><filename>a.jpg</filename></annotation>", "not dlib's XML"),
        ("l.xml", "<annotations><track/></annotations>", "CVAT for images"),
        ("l.xml", dlib({}), "boxes without parts"),
        ("l.json", [{"img": "a.jpg"}], "JSON-MIN"),
        ("l.json", coco(*({"keypoints": triples(THREE), "category_id": n} for n in (1, 2))), "several categories"),
        ("l.csv", "who,where,x0,y0,x1,y1\nanna,here,10,20,30,40", "which column"),
        ("l.csv", "image,x0,y0,x1,y1,x2\na.jpg,10,20,30,40,50", "'x2' has no partner"),
        ("l.tps", "LM3=1\n1 2 3", "three dimensions"),
    ],
)
def test_a_listing_that_cannot_be_read_says_why(name, content, cause):
    with pytest.raises(fs.InputError, match=f"{name}: .*{cause}"):
        read(name, content)


def test_a_box_goes_to_one_photo():
    Path("boxes.csv").write_text("file,left,top,right,bottom\nA,1,2,3,4\nsub\\b.jpg,5,6,7,8")
    photos = [Path(name) for name in ("a.jpg", "sub/a.jpg", "b.jpg", "sub/b.jpg")]
    assert read_boxes(Path("boxes.csv"), photos)[0] == {photos[0]: [[1, 2, 3, 4]], photos[3]: [[5, 6, 7, 8]]}
    with pytest.raises(fs.InputError, match="more of its path"):
        read_boxes(Path("boxes.csv"), [Path("x/a.jpg"), Path("y/a.jpg")])


def test_a_name_may_be_spelt_in_several_ways_and_a_stray_one_is_noted():
    rows = "image,point,x,y\na.jpg,left_eye,10,20\na.jpg,nose,30,40\nb.jpg,Nose.,30,40\nb.jpg,Left eye,10,20"
    check(read("l.csv", rows), THREE[:2], THREE[:2])
    assert "'noes' (1)" in read("l.csv", rows.replace("Nose.", "noes")).notes[0]


def test_labelme_files_that_lie_apart_from_their_photos():
    Path("labels").mkdir()
    for photo, named in {"a": NUMBERED[::-1], "b": NUMBERED[::2]}.items():
        shapes = [{"label": name, "points": [point], "shape_type": "point"} for name, point in named]
        Path(f"labels/{photo}.json").write_text(json.dumps({"shapes": shapes, "imagePath": f"..\\{photo}.jpg"}))
    check(read_labels("labels"), THREE, [THREE[0], NONE, THREE[2]])
    check(read_labels("labels/a.json"), THREE)


def test_one_photos_own_file():
    check(read("a.csv", "face, x_0, x_1, x_2, y_0, y_1, y_2\n0, 10, 30, 50, 20, 40, 60"), THREE)
    check(read("b.json", {"shapes": [{"label": "face", "points": SHAPE.tolist(), "shape_type": "linestrip"}]}), SHAPE)


def test_coco_categories_that_order_their_points_differently():
    categories = [
        {"id": 1, "name": "face", "keypoints": [*"abc"]},
        {"id": 2, "name": "cat face", "keypoints": [*"cba"]},
    ]
    records = {"keypoints": triples(THREE), "category_id": 1}, {"keypoints": triples(THREE[::-1]), "category_id": 2}
    check(read("l.json", coco(*records, categories=categories)), THREE, THREE)
