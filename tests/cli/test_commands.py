import csv
from pathlib import Path

import numpy as np
import pytest

import facespace as fs
from facespace.cli import pipeline
from facespace.formats.images import photos_in


def test_numbered_frames_with_their_record(run, save_faces):
    save_faces(".", range(3))
    run("morph 0.png 1.png 2.png --out frames --frames 9")
    run("morph 0.png 1.png --out frames --frames 3 --shape -0.5:1.5 --smooth --mask oval --match-luminance")
    rows = list(csv.DictReader(Path("frames/frames.csv").read_text("utf-8-sig").splitlines()))
    assert [(r["shape"], r["colour"], r["smooth"]) for r in rows] == [
        ("-0.5", "0.0", "True"),
        ("0.5", "0.5", "True"),
        ("1.5", "1.0", "True"),
    ]
    assert [photo.name for photo in photos_in("frames")] == [row["file"] for row in rows]
    assert "holds other files" in run("morph 0.png 1.png --out .", status=1).err


def test_an_odd_sized_mp4_plays_in_a_browser(run, save_faces, open_page):
    save_faces(".", range(2))
    run("morph 0.png 1.png --out m.mp4 --size 151x201 --frames 6 --face-only")
    Path("page.html").write_text("<video id=v src=m.mp4 autoplay muted></video>")
    page = open_page("page.html")
    page.wait_for_function("v.ended")
    assert page.evaluate("[v.videoWidth, v.videoHeight]") == [152, 202]


def test_picking_among_several_faces(run, portraits):
    fs.write_image("two.png", np.hstack([portraits[0][0], portraits[1][0][:512]]))
    assert "using face 2 of 2" in run("average two.png --out mean.png --face two.png=2").err
    assert np.abs(fs.read_points("mean.pts") - fs.find_faces(portraits[0][0], "portrait")[0].points).mean() < 1


def test_average_transform_and_stimuli(run, save_faces):
    save_faces("neutral", range(4))
    save_faces("smiling", range(4), smile=1)
    Path("neutral/cut.png").write_bytes(Path("neutral/0.png").read_bytes()[:200])
    assert "cut.png" in run("average neutral --out mean.png --texture", status=1).err
    run("transform neutral/0.png --from mean.png --to smiling --out out")
    assert np.ptp(fs.read_points("out/0.pts")[48:, 0]) > 1.2 * np.ptp(fs.read_points("neutral/0.pts")[48:, 0])
    run("stimuli smiling --out set --size 90x120 --shape-of mean.png --symmetrise --mask outline --match-luminance")
    images = np.array([fs.read_image(photo) for photo in photos_in("set")])
    assert images.shape == (4, 120, 90, 3) and (images[:, 0] == 128).all()


def test_eigenfaces(run, save_faces):
    save_faces("set", range(8))
    run("eigenfaces fit set --out m.npz --align warp --mirror --variance 0.9999")
    assert float(run("eigenfaces reconstruct m.npz set/3.png --out r.png").out.split()[2]) < 1
    assert (
        run("eigenfaces explain m.npz set/3.png --out e.png --photos set").out.splitlines()[1].startswith("3.png,0.99")
    )
    run("eigenfaces edit m.npz set/3.png --add 1=2 --add 2=-1 --out edited.png")
    assert 0.5 < np.abs(fs.read_image("edited.png") - fs.read_image("set/3.png").astype(int)).mean() < 30


def test_identify_by_features(run):
    Path("t.csv").write_text("name,eye,ear\nmary,4,3\nlaura,4,0\n")
    run("identify enrol t.csv --out g.npz")
    assert run("identify match g.npz eye=4 ear=0").out == "laura\t100%\nmary\t50%\n"
    assert run("identify match g.npz eye=4@3").out == "mary\t33.33%\nlaura\t33.33%\n"
    assert run("identify match g.npz eye=1").out == "no match\n"


@pytest.mark.parametrize("name", ["imm", "fei"])
def test_identify_on_shifted_rescaled_and_covered_photos(run, real, name):
    photos = photos_in(real(name))
    pairs = list(
        zip(photos[0::6], photos[5::6], strict=True) if name == "imm" else zip(photos[0::2], photos[1::2], strict=True)
    )[:12]
    from facespace.geometry.align import from_complex, move
    from facespace.geometry.resample import resample

    for who, (known, probe) in enumerate(pairs):
        fs.write_image(f"people/p{who}/a.png", fs.read_image(known))
        image, matrix = fs.read_image(probe), from_complex(0.7 + 0.05 * who, complex(8 * who, 40))
        mouth = move(matrix, fs.find_faces(image)[0].points)[33, 1]
        covered = resample(image, matrix, (800, 640), (90, 90, 90))
        covered[int(mouth) :] = 0
        fs.write_image(f"probes/{who}.png", covered)
    run("identify enrol people --out g.npz")
    lines = run("identify match g.npz probes --part upper --top 1 --out m.png").out.splitlines()
    assert sum(line.split()[0] == f"p{who}" for who, line in enumerate(lines[1::2])) >= 11
    features = run("identify describe g.npz").out.splitlines()
    query = [f"{feature}={value}" for feature, value in zip(features[0].split(), features[1].split()[1:], strict=True)]
    assert run("identify match g.npz", *query).out.startswith("p0\t100%")


def test_chernoff_on_a_saved_scale(run):
    Path("t.csv").write_text("Title\n\nname;size;weight;kind\na;1,5;2;x\nb;2,5;1;y\nc;9;NA;x\n")
    err = run("chernoff t.csv --out a.svg --group KIND --weight size=2 --save m.npz").err
    run("chernoff t.csv --out b.svg --load m.npz")
    assert Path("a.svg").read_text() == Path("b.svg").read_text() and "missing values: 1" in err


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("morph 0.png --out m.mp4", "at least 2 photos"),
        ("morph 0.png 1.png --out m.avi", "m.avi: unknown extension"),
        ("morph 0.png other/2.png --out m.gif", "other/2.png has 58, 0.png has 68"),
        ("morph 0.png 1.png --out m.mp4 --frames 99999999", "100,000 frames"),
        ("morph 0.png 1.png --out m.mp4 --size 99999x99999", "over the limit"),
        ("morph 0.png 1.png --out m.mp4 --shape nan:1", "needs a number"),
        ("average 0.png 1.png --out 1.png", "would replace one of the inputs"),
        ("average 0.png 1.png --out 0.jpg/../1.pts", "unknown extension"),
        ("average 0.png 1.png --out m.png --weights 1", "1 numbers for 2"),
        ("stimuli 0.png --out .", "would replace one of the inputs"),
        ("eigenfaces fit empty --out m.npz", "empty: the folder holds no photos"),
        ("eigenfaces fit other --out m.npz", "at least 2 samples"),
        ("eigenfaces reconstruct 0.pts 0.png --out r.png", "0.pts: not a facespace model"),
        ("landmarks 0.png --out out --model 0.pts", "0.pts: not a model"),
        ("landmarks 0.png --out out --model slow", "slow: no such model"),
        ("chernoff none.csv --out c.html", "none.csv: No such file"),
        ("chernoff 0.png --out c.html", "unknown table format"),
        ("init .", "not empty"),
        ("configure", "not a workspace"),
    ],
)
def test_mistakes_get_a_message_and_write_nothing(run, save_faces, command, cause):
    save_faces(".", range(2))
    save_faces("other", [2], scheme="imm58")
    Path("empty").mkdir()
    before = {path: path.stat().st_mtime_ns for path in Path().rglob("*")}
    assert cause in run(command, status=1).err
    assert {path: path.stat().st_mtime_ns for path in Path().rglob("*")} == before


@pytest.mark.parametrize("command", ["init lab", "train", "configure", "ui"])
def test_without_the_extra_commands_say_how_to_get_it(run, monkeypatch, command):
    monkeypatch.setattr(pipeline, "find_spec", lambda name: None)
    assert 'pip install ".[train]"' in run(command, status=1).err
