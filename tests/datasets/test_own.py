import shutil

import pytest

import facespace as fs
from facespace.datasets.cache import Cache
from facespace.datasets.own import prepare_own


def test_all_faults_of_own_data_are_listed_at_once(tmp_path, save_faces):
    save_faces(tmp_path, range(9))
    (tmp_path / "0.png").unlink()
    (tmp_path / "1.png").write_bytes((tmp_path / "1.png").read_bytes()[:300])
    fs.write_points(tmp_path / "2.pts", fs.read_points(tmp_path / "2.pts")[[36, 45, 30, 48, 54]])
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
        "3.pts: 68 of its 68 points lie outside",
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
