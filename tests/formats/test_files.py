import errno
import json

import av
import numpy as np
import pytest
from PIL import Image

import facespace as fs
from facespace.formats import saved
from facespace.formats.files import staged
from facespace.formats.guarded import Guard
from facespace.formats.labelled import read_labelled
from facespace.formats.video import Video, write_video


@pytest.mark.parametrize(
    ("fault", "raised"), [(KeyboardInterrupt(), KeyboardInterrupt), (OSError(errno.ENOSPC, "No space"), fs.InputError)]
)
def test_a_failed_write_leaves_the_earlier_file_and_nothing_else(tmp_path, fault, raised):
    (tmp_path / "a").write_text("earlier")
    with pytest.raises(raised), staged(tmp_path / "a") as draft:
        draft.write_text("half")
        raise fault
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("a", "earlier")]


def test_the_guard_replaces_only_its_own_files(tmp_path):
    Guard(tmp_path).write(tmp_path / "a.pts", "first")
    Guard(tmp_path).write(tmp_path / "a.pts", "second")
    (tmp_path / "a.pts").write_text("corrected")
    with pytest.raises(fs.InputError, match="kept"):
        Guard(tmp_path).write(tmp_path / "a.pts", "third")
    assert (tmp_path / "a.pts").read_text() == "corrected"


def test_saved_models_refuse_pickles_other_kinds_and_later_versions(tmp_path):
    path = tmp_path / "m.npz"
    np.savez(path, header=np.frombuffer(b'{"kind": "x", "version": 1}', np.uint8), a=np.array([print], object))
    with pytest.raises(fs.InputError, match="not a facespace model"):
        saved.load(path, "x")
    saved.save(path, "x", {"version": 2})
    for kind, cause in (("y", "holds x, not y"), ("x", "newer facespace")):
        with pytest.raises(fs.InputError, match=cause):
            saved.load(path, kind)


def test_mp4_at_an_odd_size_keeps_its_frames_and_colours(tmp_path):
    frames = [np.full((51, 75, 3), (200, 20 * k, 60), np.uint8) for k in range(9)]
    write_video(tmp_path / "a.mp4", frames, 25)
    video = Video(tmp_path / "a.mp4")
    assert video.fps == 25 and np.abs(np.array(list(video))[:, :51, :75] - np.array(frames, int)).max() <= 4
    write_video(tmp_path / "a.gif", frames, 25)
    with Image.open(tmp_path / "a.gif") as gif:
        assert (gif.n_frames, gif.size, gif.info["duration"]) == (9, (75, 51), 40)


def test_a_rotation_flag_is_obeyed(tmp_path):
    upright = np.zeros((64, 32, 3), np.uint8)
    upright[:16] = 255
    with av.open(str(tmp_path / "phone.mov"), "w") as container:
        stream = container.add_stream("libx264", 30, width=64, height=32)
        stream.set_display_rotation(-90)
        container.mux(stream.encode(av.VideoFrame.from_ndarray(np.rot90(upright).copy(), "rgb24")) + stream.encode())
    assert np.abs(next(iter(Video(tmp_path / "phone.mov"))) - upright.astype(int)).mean() < 3


def test_a_video_that_is_cut_short(tmp_path):
    write_video(tmp_path / "a.mp4", np.random.default_rng(0).integers(0, 255, (40, 64, 64, 3), np.uint8))
    content = (tmp_path / "a.mp4").read_bytes()
    (tmp_path / "a.mp4").write_bytes(content[: len(content) // 2])
    with pytest.raises(fs.InputError, match=r"a\.mp4: "):
        list(Video(tmp_path / "a.mp4"))


COCO = {"images": [{"id": 7, "file_name": "a.png"}], "annotations": [{"image_id": 7, "keypoints": [1, 2, 2, 3, 4, 1]}]}
LISTINGS = {
    "l.xml": "<dataset><images><image file='a.png'><box><part name='10' x='3' y='4'/><part name='9' x='1' y='2'/></box></image></images></dataset>",  # noqa: E501
    "l.json": json.dumps(COCO),
    "wide.csv": "Image,X10,Y10,X9,Y9\na.png,3,4,1,2",
    "long.csv": "file;point;x;y\na.png;1;3;4\na.png;0;1,0;2",
}


@pytest.mark.parametrize("name", LISTINGS)
def test_every_kind_of_label_listing(tmp_path, name):
    (tmp_path / name).write_text(LISTINGS[name])
    ((photo, points),), faults = read_labelled(tmp_path / name)
    assert (photo, points.tolist(), faults) == (tmp_path / "a.png", [[1, 2], [3, 4]], [])
