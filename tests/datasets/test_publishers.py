"""The publishers' whole sets, on mocks of their layouts."""

from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from facespace.datasets import canada, celeba, fei, helen, london, w300, wflw, wider
from facespace.datasets.fetch import choose_variant, fetch
from facespace.datasets.record import download_failed, provenance
from facespace.errors import InputError
from facespace.formats.images import encode_image

OUT = Path("out")
PHOTO = encode_image(np.zeros((100, 100, 3), np.uint8), ".jpg")
PTS, TEM = "n_points: 1\n{\n2 3\n}", "189\n" + "2\t3\n" * 189 + "0\n"
WFLW_LISTS = "WFLW_annotations/list_98pt_rect_attr_train_test/list_98pt_rect_attr"


@pytest.fixture
def publish(workspace, packed):
    """Puts an archive in the mirror."""
    return lambda name, files: Path("mirror", name).write_bytes(packed(name, files))


def fetch_whole(dataset, **changes):
    assert choose_variant(dataset) == "whole"
    fetch(replace(dataset, variants={"whole": replace(dataset.variants["whole"], **changes)}), "whole", OUT)
    return provenance(OUT)


def wflw_list(photos):
    return "".join(f"{'1.5 ' * 196}0 0 9 9 1 0 0 0 1 0 {photo}\n" for photo in photos)


def test_300w(publish):
    files = {}
    for folder, count in w300.FACES.items():
        for ending in (".pts", ".png" if "lfpw" in folder else ".jpg", "_mirror.jpg"):
            files |= {f"ibug_300W/{folder}/{k // 2}_{k % 2}{ending}": PTS for k in range(count)}
    publish(w300.ARCHIVE, files)
    fetch_whole(w300.DATASET)
    assert Counter(sample.split for sample in w300.read_w300(OUT)) == {"train": 3148, "test": 554, "challenging": 135}


def test_fei_and_helen_pass_by_layout_and_their_digests_are_recorded(publish):
    digests = set()
    for content in ("one copy", "another"):
        for name, numbers, suffix in zip(
            fei.ARCHIVES, (range(1, 101), range(101, 201), range(1, 201)), ("jpg", "jpg", "pts"), strict=True
        ):
            publish(name, {f"{number}{letter}.{suffix}": content for number in numbers for letter in "ab"})
        publish("annotation.zip", {f"annotation/{number}.txt": content for number in range(1, 2331)})
        digests |= {fetch_whole(module.DATASET)["digest"] for module in (fei, helen)}
    assert len(digests) == 4
    publish("annotation.zip", {"annotation/1.txt": ""})
    with pytest.raises(InputError, match=r"1 files match \*.txt, not 2330"):
        fetch_whole(helen.DATASET)


def test_celeba_keeps_its_first_photos(publish, monkeypatch):
    monkeypatch.setattr(celeba, "KEPT", 2)
    publish("img_align_celeba.zip", {f"img_align_celeba/{number:06}.jpg": "" for number in (3, 1, 2)})
    fetch_whole(celeba.DATASET, counts={"*.jpg": 3})
    assert [photo.name for photo in celeba.read_celeba(OUT)] == ["000001.jpg", "000002.jpg"]


@pytest.fixture
def wider_mock(publish):
    names = [
        "0--Parade/0_Parade_0_1.jpg",
        "13--Interview/13_Interview_13_2.jpg",
        "59--people--driving--car/59_car_3.jpg",
    ]
    five = "30 35 0.0 50 35 1.0 40 45 0.0 32 55 0.0 48 55 0.0 0.8"
    faces = [f"20 10 40 60 {five}", f"20 10 31 60 {five}", "5 5 40 0 " + "-1.0 " * 15 + "0.3"]
    labels = "".join(f"# {name}\n" + "\n".join(faces) + "\n" for name in names)
    publish("WIDER_train.zip", {f"WIDER_train/images/{name}": PHOTO for name in names})
    publish("retinaface_gt_v1.1.zip", {"train/label.txt": labels, "val/label.txt": "# 0--Parade/val.jpg\n1 2 3 4\n"})
    return lambda: fetch_whole(wider.DATASET, counts={"*.jpg": 3, wider.LABELS: 1})


def test_wider_leaves_out_wflws_test_photos(wider_mock, publish):
    tested, trained = ["13--Interview_1/13_Interview_13_2.jpg"] * 2500, ["0--Parade/0_Parade_0_1.jpg"]
    lists = {f"{WFLW_LISTS}_test.txt": wflw_list(tested), f"{WFLW_LISTS}_train.txt": wflw_list(trained)}
    publish("WFLW_annotations.tar.gz", lists)
    assert wider_mock()["note"] == "1 photos that hold WFLW's test faces are left out."
    assert not download_failed(OUT)
    assert [sample.group for sample in wider.read_wider(OUT)] == ["0_Parade_0_1.jpg", "59_car_3.jpg"]
    assert sorted(OUT.rglob("*.jpg")) == [scene.photo for scene in wider.read_scenes(OUT)]
    scene = wider.read_scenes(OUT)[0]
    assert scene.boxes[:, 2].tolist() == [40, 31, 40] and np.isnan(scene.points).all((1, 2)).tolist() == [0, 0, 1]
    assert scene.points[0, 1].tolist() == [50, 35]  # a covered point is still labelled


def test_wider_says_when_wflws_list_is_missing(wider_mock, publish, capsys):
    assert "WFLW's test list was missing" in wider_mock()["note"] and len(wider.read_wider(OUT)) == 3
    assert "WFLW_annotations.tar.gz: the download from https://" in capsys.readouterr().err
    assert download_failed(OUT)  # so the next run tries again
    publish("wflw-sample.zip", {f"{WFLW_LISTS}_test.txt": wflw_list(["0--Parade/0_Parade_0_1_face302.jpg"])})
    assert "Only the 1 photos" in wider_mock()["note"] and len(wider.read_wider(OUT)) == 2


def test_wider_refuses_the_labels_of_other_photos(wider_mock, publish):
    publish("retinaface_gt_v1.1.zip", {"train/label.txt": "# 0--Parade/other.jpg\n"})
    with pytest.raises(InputError, match="lists photos that are not there"):
        wider_mock()


def test_wflw_keeps_only_its_test_set(publish):
    tested, trained = [f"19--Couple_1/19_Couple_{k % 3}.jpg" for k in range(2500)], ["0--Parade/0_Parade_1.jpg"]
    lists = {f"{WFLW_LISTS}_test.txt": wflw_list(tested), f"{WFLW_LISTS}_train.txt": wflw_list(trained)}
    publish("WFLW_annotations.tar.gz", lists)
    publish("WFLW_images.tar.gz", {f"WFLW_images/{name}": "" for name in tested + trained})
    fetch_whole(wflw.DATASET)
    faces = wflw.read_wflw(OUT)
    assert len(faces) == 2500 and {face.photo for face in faces} == set(OUT.rglob("*.jpg"))
    assert {(face.split, *sorted(face.flags)) for face in faces} == {("test", "occlusion", "pose")}
    publish("WFLW_images.tar.gz", {f"WFLW_images/{name}": "" for name in tested[:2]})
    with pytest.raises(InputError, match=r"1 photos of .* are not there, such as 19_Couple_2.jpg"):
        fetch_whole(wflw.DATASET)


def test_london(publish):
    people = range(1, 103)
    neutral = {f"neutral_front/{number:03}_03.{suffix}": TEM for number in people for suffix in ("jpg", "tem")}
    publish("neutral_front.zip", neutral | {"__MACOSX/neutral_front/._001_03.jpg": ""})
    publish("smiling_front.zip", {f"smiling_front/{n:03}_08.{suffix}": "" for n in people for suffix in ("jpg", "tem")})
    rows = "".join(f'"{number:03}",NA,"female","white"\r\n' for number in people)
    Path("mirror", london.TABLE).write_text(f"face_id,face_age,face_gender,face_eth\r\n{rows}", newline="")
    fetch_whole(london.DATASET)
    assert all(sitter.smiling.is_file() and sitter.gender == "female" for sitter in london.read_sitters(OUT))
    assert [sample.unit for sample in london.read_london(OUT)] == [1] * 102
    Path("mirror", london.TABLE).write_text("<html>")
    with pytest.raises(InputError, match=r"london_faces_info.csv lists 0 people"):
        fetch_whole(london.DATASET)


def test_canada(publish):
    files = {f"stim-437f/inst/canada/{k:03}{'fm'[k % 2]}.{suffix}": TEM for k in range(40) for suffix in ("jpg", "tem")}
    publish("webmorphR.stim.zip", files | {"stim-437f/inst/other/001m.jpg": ""})
    fetch_whole(canada.DATASET)
    assert [(sample.split, sample.unit) for sample in canada.read_canada(OUT)] == [("test", 1)] * 40


def test_the_whole_set_is_preferred_to_the_reduced_one(publish):
    assert choose_variant(canada.DATASET) == "whole"
    publish("canada-reduced.zip", {})
    assert choose_variant(canada.DATASET) == "reduced"
    publish("webmorphR.stim.zip", {})
    assert choose_variant(canada.DATASET) == "whole"
