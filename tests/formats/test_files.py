import errno
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

import facespace as fs
from facespace.formats import saved
from facespace.formats.files import staged
from facespace.formats.guarded import Guard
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


def test_a_killed_command_leaves_nothing_half_written(tmp_path):
    script = """import os, signal, time
from facespace.formats.files import end_cleanly_when_killed
from facespace.formats.files import staged
end_cleanly_when_killed()
with staged("a") as draft:
    draft.write_text("half")
    os.kill(os.getpid(), signal.SIGTERM)
    time.sleep(60)"""
    assert subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=False).returncode == 143
    assert not list(tmp_path.iterdir())
