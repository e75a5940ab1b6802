import os
from pathlib import Path

import numpy as np
import pytest

import facespace as fs
from facespace.eigenfaces.photos import fit_eigenfaces, read_face
from facespace.landmarks.marking import with_pupils


def test_the_library_fits_a_folder_as_the_command_does(run, save_faces):
    save_faces("set", range(4))
    fs.write_image("set/0.overlay.jpg", np.zeros((9, 9, 3)))
    run("eigenfaces fit set --out m.npz --align warp")
    model = fit_eigenfaces("set", align="warp")
    assert model.names == ["0.png", "1.png", "2.png", "3.png"]
    assert model.components == pytest.approx(fs.Eigenfaces.load("m.npz").components, abs=1e-6)
    assert model.weights(model.framing.apply(*read_face(model, "set/2.png")))[2] == pytest.approx(1, abs=0.01)
    Path("set/1.png").write_bytes(b"")
    with pytest.raises(fs.InputError, match=r"1\.png: the file is empty"):
        fit_eigenfaces("set")


def test_as_many_points_in_another_order_are_refused(run, save_faces):
    save_faces("set", range(3))
    for file in Path("set").glob("*.pts"):
        fs.write_points(file, with_pupils(fs.Face(fs.read_points(file))).points)
    run("eigenfaces fit set --out m.npz")
    fs.write_points("set/0.pts", np.roll(fs.read_points("set/0.pts"), -2, 0))
    assert "follow openpose70" in run("eigenfaces reconstruct m.npz set/0.png --out r.png", status=1).err
    assert "different orders" in run("eigenfaces fit set --out m.npz", status=1).err


def test_a_name_that_is_not_utf8(run, save_faces):
    save_faces("set", range(3))
    for suffix in (".png", ".pts"):
        try:
            Path("set/0" + suffix).rename(os.fsdecode(b"set/Ren\xe9") + suffix)
        except OSError:
            pytest.skip("this file system takes only UTF-8 names")
    run("landmarks set --out out --format tps")
    run("eigenfaces fit set --out m.npz")
    assert "Ren\\xe9.png," in run("eigenfaces explain m.npz set/1.png --out e.png --photos set").out
