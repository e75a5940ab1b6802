import json

import pytest

from facespace.errors import InputError
from facespace.workspace.create import ORIGINALS, TEMPLATE, create_workspace
from facespace.workspace.settings import compose, composed


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new, 1))


def test_a_folder_with_other_files_is_refused(tmp_path):
    (tmp_path / "thesis.tex").touch()
    with pytest.raises(InputError, match="not empty"):
        create_workspace(tmp_path, update=True)
    assert [path.name for path in tmp_path.iterdir()] == ["thesis.tex"]


def test_an_update_joins_our_changes_with_the_users_and_keeps_the_profile(tmp_path):
    create_workspace(tmp_path, "quick")
    record = json.loads((tmp_path / ORIGINALS).read_text())
    earlier = {"conf/config.yaml": ("fps: 30", "fps: 25"), "pipelines/mix.py": ("Note a set", "Record a set")}
    for name, (old, new) in earlier.items():  # as if an earlier release had made it
        edit(tmp_path / name, old, new)
        record["files"][name] = (tmp_path / name).read_text()
    record["files"]["pipelines/retired.py"] = "pass\n"
    (tmp_path / "pipelines/retired.py").write_text("pass\n")
    (tmp_path / ORIGINALS).write_text(json.dumps(record))

    edit(tmp_path / "conf/config.yaml", "frames: 45", "frames: 9")
    edit(tmp_path / "pipelines/mix.py", "write_text(note, ", "write_text(note, 'mine' + ")
    edit(tmp_path / "conf/model/nose.yaml", "[80, 60]", "[40, 30]")
    create_workspace(tmp_path, update=True)

    params = composed(tmp_path)
    assert (params["morph"], params["nose"]["samples"]["size"]) == ({"frames": 9, "fps": 30}, [40, 30])
    assert params["profile"]["name"] == "quick" and not (tmp_path / "pipelines/retired.py").exists()
    assert all(words in (tmp_path / "pipelines/mix.py").read_text() for words in ("Note a set", "'mine'"))
    assert create_workspace(tmp_path, update=True) == [] and composed(tmp_path) == params


def test_an_unedited_workspace_of_version_1_becomes_a_new_one(version_1, tmp_path):
    assert create_workspace(version_1, update=True) == []
    create_workspace(tmp_path / "new", "tiny")
    assert composed(version_1) == composed(tmp_path / "new")


def test_the_edits_and_own_files_of_version_1_still_act(version_1):
    conf = version_1 / "conf"
    edit(conf / "config.yaml", "w300: {validation: 0.05", "w300: {validation: 0.2")
    edit(conf / "config.yaml", "  - model@own: own\n", "  - model@own: own\n  - model@mine: mine\n")
    edit(
        conf / "model/parts/base.yaml", "weight_decay: 0.05, schedule: linear", "weight_decay: 0.3, schedule: constant"
    )
    edit(conf / "model/points58.yaml", "/augment: studio", "/augment: wild")
    edit(conf / "model/fast.yaml", "muon_width: 256", "muon_width: 64")
    edit(conf / "augment/studio.yaml", "rotate: 12", "rotate: 3")
    edit(version_1 / "dvc.yaml", "stages:\n", "stages:\n  ours: {cmd: echo ours}\n")
    edit(version_1 / ".dvc/config", "[cache]", "['remote \"disk\"']\n    url = ../store\n[cache]")
    edit(version_1 / "pipelines/morph.py", "#", "# mine")
    (conf / "augment/mild.yaml").write_text("geometry: {rotate: 2, flip: true}\nappearance: {colour: 0.1}\n")
    mine = (
        (conf / "recipe/tuned/nose.yaml")
        .read_text()
        .replace("  - _self_", "  - /dataset: imm\n  - /augment: mild\n  - _self_")
    )
    mine = mine.replace("muon_width: 256", "schedule: linear") + "samples: {size: [80, 60], framing: whole}\n"
    (conf / "model/mine.yaml").write_text("# @package _global_\n" + mine)

    notes = create_workspace(version_1, update=True)
    params = composed(version_1)
    assert params["datasets"]["w300"]["prepare"]["validation"] == params["scenes"]["validation"] == 0.2
    assert (params["nose"]["optimizer"]["weight_decay"], params["nose"]["scheduler"]["end"]) == (0.3, 1)
    assert (params["nose"]["augment"]["geometry"]["rotate"], params["points58"]["augment"]["glasses"]) == (3, 0.05)
    assert params["fast"]["optimizer"]["muon_width"] == 64 and "mine" in params["plan"]["trainings"]
    own = compose(version_1, "train", ["model=mine"])
    assert own["scheduler"]["end"] == 0 and own["optimizer"].keys() == params["nose"]["optimizer"].keys()
    assert own["augment"]["geometry"] == {"rotate": 2, "flip": True, "_target_": "facespace.training.augment.Reframe"}
    assert "echo ours" in (version_1 / "dvc.yaml").read_text() and "../store" in (version_1 / ".dvc/config").read_text()

    (lost,) = (note for note in notes if "could not" in note)
    assert (
        lost.startswith("pipelines/morph.py")
        and "# mine" in (version_1 / "before-update/1/pipelines/morph.py").read_text()
    )
    assert (version_1 / "pipelines/morph.py").read_text() == (TEMPLATE / "pipelines/morph.py").read_text()
