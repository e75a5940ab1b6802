import csv
import hashlib
import os
import sys
from pathlib import Path

import numpy as np
import pytest

import facespace as fs
from facespace.geometry.align import align, mean_shape
from facespace.morphing import sitters
from facespace.morphing.finishing import Finish
from facespace.morphing.sets import write_stimuli

ABSOLUTE = "--size 120x150 --eyes 45,70,75,70 --luminance 130 --contrast 22 --mask oval --background 10,20,30 --grey"


def rows(path):
    with Path(path).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def digest(path):
    return hashlib.sha256(Path(path).read_bytes()).hexdigest()


def names(folder, pattern="*.png"):
    return sorted(path.name for path in Path(folder).glob(pattern))


@pytest.fixture
def groups(run, save_faces):
    save_faces("a", range(2))
    save_faces("b", range(2, 4), smile=1, size=(200, 220))


@pytest.mark.parametrize(
    ("command", "manifest"),
    [
        ("morph a/0.png b/2.png --frames 3 --shape -0.5:1.5 --out out", "out/frames.csv"),
        ("average a b --out out/mean.png", "out/mean.manifest.csv"),
        ("transform a --from a --to b --shape -0.5,1 --out out", "out/manifest.csv"),
        ("stimuli a b --caricature 0.5 --symmetrise --out out", "out/manifest.csv"),
    ],
)
def test_every_command_gives_the_same_finish_and_a_manifest(run, groups, command, manifest):
    run(f"{command} {ABSOLUTE}")
    listed = rows(manifest)
    assert {Path("out", row["file"]) for row in listed} == set(Path("out").rglob("*.png"))
    for row in listed:
        image, points = fs.read_image(Path("out", row["file"])), fs.read_points(Path("out", row["points_file"]))
        face = image[np.ptp(image, axis=2) == 0]  # whatever holds any of the background is not grey
        assert (face.mean(), face.std()) == pytest.approx((130, 22), abs=0.5)
        assert len(face) == pytest.approx(np.pi * 27 * 39.6, rel=0.03)
        assert fs.load_scheme("ibug68").eyes(points).ravel() == pytest.approx((45, 70, 75, 70), abs=0.06)
        assert image[0, 0].tolist() == [10, 20, 30]
        role = "source" if "source" in row else "from"
        assert row[f"{role}_sha256"] == digest(row[role]) and row["sha256"] == digest(Path("out", row["file"]))
        assert row[f"{role}_points_sha256"] == digest(row[f"{role}_points"])
        assert (row["eyes"], row["luminance"], row["command"]) == ("45,70,75,70", "130.0", command.split()[0])


@pytest.mark.parametrize(
    "command", ["morph a --frames 2 --out out", "stimuli a --out out", "average a --out out/mean.png"]
)
def test_align_eyes_levels_and_fixes_them_without_a_size(run, groups, command):
    run(f"{command} --align eyes")
    eyes = [fs.load_scheme("ibug68").eyes(fs.read_points(path)).ravel() for path in Path("out").glob("*.pts")]
    assert eyes and all(each == pytest.approx((59.5, 96, 99.5, 96), abs=0.06) for each in eyes)


def test_levels_share_a_folder_and_its_manifest(run, groups):
    for levels in ("--shape -0.5,0", "--shape 0.5 --colour 0", "--shape -0.5", ""):
        run(f"transform a/0.png --from a --to b --out out {levels}")
    assert {row["file"]: (row["shape"], row["colour"]) for row in rows("out/manifest.csv")} == {
        "0_shape-0.5.png": ("-0.5", "-0.5"),
        "0_shape0.png": ("0.0", "0.0"),
        "0_shape0.5_colour0.png": ("0.5", "0.0"),
        "0.png": ("1.0", "1.0"),
    }
    assert np.array_equal(fs.read_image("out/0_shape0.png"), fs.read_image("a/0.png"))
    to = rows("out/manifest.csv")[0]["to_sha256"]
    members = [row["source"] for row in rows("out/manifest.groups.csv") if row["group_sha256"] == to]
    assert members == ["b/2.png", "b/3.png"]


def test_caricatures_and_anti_faces_of_a_folder(run, groups):
    run("stimuli a --caricature 0.5,-2 --out out")
    face = fs.read_points("a/0.pts")
    norm = align(mean_shape(np.array([face, fs.read_points("a/1.pts")])), face)
    for amount in (0.5, -2):
        made = fs.read_points(f"out/0_caricature{amount}.pts")
        assert np.abs(made - (face + amount * (face - norm))).mean() < 0.1 < np.abs(made - face).mean()


def test_symmetry_levels_are_named(run, groups):
    run("stimuli a/0.png --symmetry -1,0.5 --out out")
    run("stimuli a/0.png --symmetry-colour 1 --out out")
    assert names("out") == ["0_symmetry-1.png", "0_symmetry0.5.png", "0_symmetry0_colour1.png"]


def test_points_keep_the_inputs_format_and_detection_is_recorded(run, drawn, portraits):
    image, points = drawn(0, scheme="frl189")
    fs.write_image("a.png", image)
    fs.write_points("a.tem", points)
    fs.write_image("b.png", portraits[0][0])
    run("stimuli a.png --out out")
    run("stimuli b.png --out out")
    assert [(r["points_file"], r["scheme"], r["source_points"]) for r in rows("out/manifest.csv")] == [
        ("a.tem", "frl189", "a.tem"),
        ("b.pts", "frl189", "portrait.onnx"),
    ]


def test_a_plain_continuum_starts_with_the_photo_and_a_video_has_a_manifest(run, groups):
    run("morph a --frames 3 --out frames")
    assert np.array_equal(fs.read_image("frames/frame-001.png"), fs.read_image("a/0.png"))
    run("morph a --frames 3 --out m.gif")
    assert [(row["file"], row["shape"]) for row in rows("m.manifest.csv")] == [
        ("m.gif", s) for s in ("0.0", "0.5", "1.0")
    ]


def test_edited_points_of_a_frame_are_not_replaced(run, groups):
    run("morph a --frames 2 --out frames")
    fs.write_points("frames/frame-001.pts", fs.read_points("frames/frame-001.pts") + 1)
    assert "edited points" in run("morph a --frames 2 --out frames", status=1).err


def test_a_target_out_of_reach_is_said_and_recorded(run, groups):
    assert "with 8-bit levels" in run("stimuli a --out out --luminance 250 --contrast 60").err
    assert all("contrast" in row["missed"] for row in rows("out/manifest.csv"))


@pytest.mark.parametrize("name", ["x.JPG", "x.Jpeg", "x.jpg"])
def test_writing_beside_the_photos_keeps_their_points(run, drawn, name):
    image, points = drawn(0)
    fs.write_image("photos/x.jpg", image)
    Path("photos/x.jpg").rename(f"photos/{name}")
    fs.write_points("photos/x.pts", points)
    before = Path("photos/x.pts").read_bytes()
    for _ in range(2):
        assert "1 written" in run("stimuli photos --out photos --size 100x120").err
    assert Path("photos/x.pts").read_bytes() == before
    assert fs.read_points("photos/x.png.pts") != pytest.approx(points, abs=1)


def test_overlays_and_earlier_results_are_not_faces(run, groups):
    fs.write_image("a/0.overlay.jpg", fs.read_image("a/0.png"))
    for _ in range(2):
        assert "2 written" in run("stimuli a --out a/set").err
        assert "2 faces" in run("average b --out b/mean.png").err


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_awkward_file_names(run, groups):
    for old, new in (("0", os.fsdecode(b"Ren\xe9")), ("1", "=1+1")):
        for suffix in (".png", ".pts"):
            Path(f"a/{old}{suffix}").rename(f"a/{new}{suffix}")
    run("morph a --frames 2 --out frames")
    assert rows("frames/frames.csv")[0]["to"] == "a/Ren\\xe9.png"
    run("stimuli a --out out")
    run("stimuli b --out out")
    assert [row["file"] for row in rows("out/manifest.csv")] == ["./=1+1.png", "Ren\\xe9.png", "2.png", "3.png"]


def test_python_does_the_same_and_stops_at_a_bad_photo(run, groups):
    run("stimuli a --out command --size 90x120 --mask oval --match-luminance")
    written = write_stimuli("a", "python", Finish((90, 120), mask="oval"), match_luminance=True)
    assert [digest(path) for path in written] == [digest(f"command/{who}.png") for who in range(2)]
    assert len({row["oval"] for row in rows("python/manifest.csv")}) == 1
    Path("a/cut.png").write_bytes(Path("a/0.png").read_bytes()[:200])
    with pytest.raises(fs.InputError, match=r"cut\.png"):
        write_stimuli("a", "python")


def test_the_default_model_yields_to_the_points_that_photos_bring(run, groups):
    Path("a/0.pts").unlink()
    assert [sitters.default_model(map(Path, each)) for each in (["a/0.png"], ["a/0.png", "a/1.png"])] == [
        "portrait",
        "accurate",
    ]


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("transform a --from a --to b --shape 0,1 --colour 0,1,2 --out out", "shape has 2 levels and colour has 3"),
        ("transform a --from a --to b --shape 50%,1 --out out", "needs a number"),
        ("transform a --from a --to b --eyes 50,50,500,50 --out out", "outside the canvas"),
        ("stimuli a --norm b --out out", "give the caricature's amount"),
        ("stimuli a/0.png --caricature 1 --out out", "its own mean"),
        ("stimuli a --eyes 1,2,3 --out out", "X1,Y1,X2,Y2"),
        ("stimuli a --out theirs", "not a manifest"),
        ("stimuli other/x.jpg --out other", "another of the folder's photos"),
        ("average a --background transparent --out m.jpg", "transparent background needs"),
        ("morph a --background transparent --out m.mp4", "cannot be transparent"),
    ],
)
def test_mistakes_get_a_message_and_write_nothing(run, groups, command, cause):
    Path("theirs").mkdir()
    Path("theirs/manifest.csv").write_text("photo,rating\n0.png,7\n")
    for name in ("x.jpg", "x.png"):
        fs.write_image(f"other/{name}", fs.read_image("a/0.png"))
    before = {path: path.stat().st_mtime_ns for path in Path().rglob("*")}
    assert cause in run(command, status=1).err
    assert {path: path.stat().st_mtime_ns for path in Path().rglob("*")} == before
