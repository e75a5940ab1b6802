import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import facespace as fs
from facespace.formats.video import Video, write_video
from facespace.landmarks.portraits import PointSource


def names(folder):
    return sorted(p.relative_to(folder).as_posix() for p in Path(folder).rglob("[!.]*") if p.is_file())


def test_a_messy_folder(run, portraits):
    for name in ("in/a.jpg", "in/sub/a.JPG", "in/写真 1.png"):
        fs.write_image(name, portraits[0][0])
    fs.write_image("in/a.png", np.hstack([portraits[0][0], portraits[1][0][:512]]))
    fs.write_image("in/blank.png", np.zeros((99, 99, 3)))
    for name in ("in/._a.jpg", "in/.DS_Store", "in/empty.jpg"):
        Path(name).touch()
    err = run("landmarks in missing.jpg --out out", status=1).err
    assert names("out/in") == ["a.jpg.pts", "a.png.face2.pts", "a.png.pts", "sub/a.pts", "写真 1.pts"]
    assert all(fault in err for fault in ("blank.png: no face", "empty.jpg: the file is empty", "missing.jpg: No such"))
    assert fs.read_points("out/in/写真 1.pts") == pytest.approx(portraits[0][1], abs=0.1)


def test_a_corrected_file_is_used_and_never_replaced(run, portraits):
    fs.write_image("a.png", portraits[0][0])
    run("landmarks a.png --out . --model fast")
    run("landmarks a.png --out .")
    assert fs.read_points("a.pts") == pytest.approx(portraits[0][1], abs=0.01)
    fs.write_points("a.pts", portraits[0][1] + 5)
    corrected = Path("a.pts").read_bytes()
    run("landmarks a.png --out . --overlay")
    assert "a.pts: kept" in run("landmarks a.png --out . --detect", status=1).err
    run("landmarks a.png --out out --format tem --pupils")
    assert Path("a.pts").read_bytes() == corrected
    assert fs.read_points("out/a.tem")[2:] == pytest.approx(portraits[0][1] + 5, abs=0.01)


def test_outputs_carry_no_location(run, portraits):
    exif = Image.Exif()
    exif.get_ifd(0x8825)[2] = (55.0, 40.0, 0.0)
    Image.fromarray(portraits[0][0]).save("a.jpg", exif=exif)
    run("landmarks a.jpg --out out --overlay")
    run("average a.jpg --out out/mean.jpg")
    assert [len(Image.open(name).getexif()) for name in ("a.jpg", "out/a.overlay.jpg", "out/mean.jpg")] == [1, 0, 0]


def test_the_users_boxes(run, portraits):
    fs.write_image("in/a.png", portraits[0][0])
    Path("boxes.csv").write_text("Image;Left;Top;Right;Bottom\na.png;175;80;275;180\n")
    for option in ("--boxes boxes.csv", "--box 175,80,275,180"):
        run(f"landmarks in --out out --format json {option}")
        assert np.abs(fs.read_points("out/a.json") - portraits[0][1]).mean() < 0.5


def test_video(run, portraits):
    write_video("clip.mp4", (np.roll(portraits[0][0][:301], 4 * k, 1) for k in range(10)))
    run("landmarks clip.mp4 --out out --format json --overlay")
    run("landmarks clip.mp4 --out out")
    frames = json.loads(Path("out/clip.json").read_text())["frames"]
    assert [frame["faces"][0]["face"] for frame in frames] == [1] * 10
    assert np.abs(frames[9]["faces"][0]["points"] - (portraits[0][1] + (36, 0))).mean() < 1
    assert len(list(Video("out/clip.overlay.mp4"))) == 10 and len(Path("out/clip.csv").read_text().split()) == 681


def test_the_command_stays_light(tmp_path, portraits):
    fs.write_image(tmp_path / "a.jpg", portraits[0][0])
    for arguments, heavy in (("--help", "numpy"), ("landmarks a.jpg --out out", "torch scipy pandas matplotlib av")):
        command = [sys.executable, "-X", "importtime", "-m", "facespace", *arguments.split()]
        log = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True).stderr
        assert not {line.split()[-1] for line in log.splitlines()} & set(heavy.split())


def test_points_follow_their_photo_through_ordinary_use(run, portraits):
    (image, points), (other, _) = portraits
    fs.write_image("in/x.JPG", np.hstack([image, other[:512]]))
    run("landmarks in --out in --overlay --model fast")
    before = Path("in/x.pts").read_bytes()
    run("stimuli in/x.JPG --out in --size 100x120")
    assert Path("in/x.pts").read_bytes() == before
    source = PointSource(pick={"": 2})
    assert source.marks(Path("in/x.JPG")).origin == "written"
    assert source.points(Path("in/x.JPG")) == pytest.approx(fs.read_points("in/x.face2.pts"))
    fs.write_image("in/x.JPG", image[20:, 50:])
    assert np.abs(PointSource().points(Path("in/x.JPG")) - (points - (50, 20))).mean() < 1


def test_a_face_with_unlabelled_points_is_converted_and_drawn_but_not_averaged(run, portraits):
    image, points = portraits[0]
    fs.write_image("a.png", image)
    fs.write_points("a.tem", np.where(np.arange(68)[:, None] == 30, np.nan, points))
    run("landmarks a.png --out out --format json --overlay")
    assert json.loads(Path("out/a.json").read_text())["faces"][0]["points"][30] == [None, None]
    assert "point 30 is not labelled" in run("average a.png --out mean.png", status=1).err


def test_a_templates_own_lines_are_kept(run):
    fs.write_image("a.png", np.zeros((99, 99, 3)))
    Path("a.tem").write_bytes(b"3\n10 20\n30 40\n50 20\n2\n0\n3\n0 1 0\n1\n3\n0 1 2  \n\xfd")
    run("landmarks a.png --out out --format tem")
    assert Path("out/a.tem").read_text().endswith("20.000\n2\n0\n3\n0 1 0\n1\n3\n0 1 2\n")


def test_faces_near_the_smallest_size_bring_a_hint(run, portraits):
    small = np.array(Image.fromarray(portraits[0][0][:260, 100:360]).resize((120, 120)))
    fs.write_image("crowd.png", np.tile(small, (1, 3, 1)))
    assert "--min-face" in run("landmarks crowd.png --out out --model fast").err
    assert "--min-face" not in run("landmarks crowd.png --out out --model fast --min-face 20").err


@pytest.mark.parametrize("out", ["in", "in/made"])
def test_a_rerun_does_not_take_in_its_own_results(run, drawn, out):
    for who in range(2):
        image, points = drawn(who)
        fs.write_image(f"in/{who}.jpg", image)
        fs.write_points(f"in/{who}.pts", points)
    for _ in range(2):
        run(f"stimuli in --out {out} --size 50x60")
    assert [path.name for path in sorted(Path("in").rglob("*.png"))] == ["0.png", "1.png"]
