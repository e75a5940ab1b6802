import shutil

import numpy as np
import pytest

import facespace as fs
from facespace.datasets import readers
from facespace.datasets.cache import Cache
from facespace.datasets.own import prepare_own
from facespace.datasets.subjects import embed_subjects
from facespace.datasets.synthetic import write_synthetic
from facespace.formats.files import digest, files_in
from facespace.geometry.align import align, mean_shape


def test_synthetic_sets_repeat(tmp_path):
    for name in "ab":
        write_synthetic("w300", 9, tmp_path / name)
    assert digest(files_in(tmp_path / "a")) == digest(files_in(tmp_path / "b"))
    assert {sample.split for sample in readers.read_w300(tmp_path / "a", 0.1)} == {"train", "val", "test"}


def test_subjects_that_share_books_lie_together():
    rows = embed_subjects(
        [["a", "b"]] * 5 + [["c", "d"]] * 5 + [["e"], ["a", "c"], ["rare"]] * 1 + [["e"]], lambda _, n: n > 1
    )
    assert list(rows.index) == list("abcde")
    assert np.linalg.norm(rows.loc["a"] - rows.loc["b"]) < np.linalg.norm(rows.loc["a"] - rows.loc["d"])


def test_all_faults_of_own_data_are_listed_at_once(tmp_path, save_faces):
    save_faces(tmp_path, range(9))
    (tmp_path / "0.png").unlink()
    (tmp_path / "1.png").write_bytes((tmp_path / "1.png").read_bytes()[:300])
    fs.write_points(tmp_path / "2.pts", np.ones((5, 2)))
    fs.write_points(tmp_path / "3.pts", fs.read_points(tmp_path / "3.pts") + 900)
    (tmp_path / "4.pts").unlink()
    (tmp_path / "test").mkdir()
    for suffix in (".png", ".pts"):
        shutil.copy(tmp_path / f"5{suffix}", tmp_path / f"test/copy{suffix}")
    with pytest.raises(fs.InputError, match="6 faults") as raised:
        prepare_own(str(tmp_path), None, None, None, 0.2)
    for fault in (
        "0.pts: its image is missing",
        "1.png: ",
        "2.png: 5 points",
        "far outside",
        "4.png: no landmark",
        "same photo",
    ):
        assert fault in str(raised.value)


def test_own_data_is_split_by_group(tmp_path, save_faces, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for who in range(5):
        save_faces(f"data/person{who}", (2 * who, 2 * who + 1))
    cache = Cache(prepare_own("data", None, r"person\d", "person4", 0.25))
    assert (
        sorted(cache.splits[::2]) == ["test", "train", "train", "train", "val"]
        and (cache.splits[::2] == cache.splits[1::2]).all()
    )


@pytest.mark.parametrize(
    ("name", "read", "scheme", "total", "test"),
    [
        ("imm", readers.read_imm, "imm58", 240, 48),
        ("w300", readers.read_w300, "ibug68", 3581, 554),
        ("helen", readers.read_helen, "helen194", 2330, 227),
    ],
)
def test_real_splits_and_mirror_pairs(real, name, read, scheme, total, test):
    samples = read(real(name), 0.1)
    assert (len(samples), sum(sample.split == "test" for sample in samples)) == (total, test)
    assert len({(sample.group, sample.split) for sample in samples}) == len({sample.group for sample in samples})
    mean = mean_shape(np.array([sample.points for sample in samples]))
    assert np.abs(align(fs.load_scheme(scheme).flip(mean, 1), mean) - mean).max() < 0.04 * np.ptp(mean[:, 0])


def test_the_other_real_sets(real):
    assert readers.read_fei(real("fei"))[1].shape == (199, 2, 46, 2)
    assert readers.read_names(real("names"))[:2] == ["mary", "patricia"]
    assert len(embed_subjects(readers.read_subjects(real("books")), lambda _, books: books >= 20)) == 1239
