import re
import runpy

import pytest
import yaml

import facespace as fs
from facespace.experiments import record, shipping
from facespace.experiments.scoring import SCORED, score_shipped
from facespace.experiments.trial import is_worse
from facespace.workspace.create import TEMPLATE


def test_each_shipped_network_is_an_output_of_the_recorded_run_or_is_named_as_older():
    outputs, card = record.recorded(TEMPLATE / "release"), (TEMPLATE / "docs/model-card.md").read_text("utf-8")
    named = set(re.findall(r"`(\w+)`", re.search(r"^Older than the record: (.*)$", card, re.MULTILINE)[1]))
    older = {name for name, path in record.SHIPPED.items() if outputs.get(name, {}).get("md5") != record.md5(path)}
    assert older == named


def test_the_recorded_scores_are_those_of_the_shipped_files():
    files = record.read_yaml(TEMPLATE / "release/scores.yaml")["files"]
    assert files == {name: record.md5(record.SHIPPED[name]) for name in SCORED}, "run `make scores`"


def test_the_manuals_tables_are_those_of_the_record():
    tool = runpy.run_path(str(TEMPLATE / "tools/manual_tables.py"))
    pages = [path.read_text("utf-8") for path in tool["PAGES"]]
    assert sorted(name for page in pages for _, name in tool["MARKED_TABLE"].findall(page)) == sorted(tool["TABLES"])
    assert list(map(tool["filled"], pages)) == pages


def test_scoring_names_the_sets_that_a_workspace_lacks(tmp_path):
    (tmp_path / "data/raw/w300").mkdir(parents=True)
    with pytest.raises(fs.InputError, match="has not fetched wflw, wider, london, canada, imm"):
        score_shipped(tmp_path, tmp_path / "release")


def test_a_small_loss_is_outweighed_by_a_larger_gain():
    assert not is_worse({"a": 1.02, "b": 0.9}, {"a": 1, "b": 1}) and is_worse({"a": 1.2, "b": 0.9}, {"a": 1, "b": 1})


@pytest.fixture
def workspace(tmp_path, monkeypatch):
    """Each network's file holds its error. The shipped ones have 2."""
    targets, stages = {}, {}
    for name, error in {"finder": "1", "fast": "3"}.items():
        targets[name], trained = tmp_path / f"{name}.onnx", tmp_path / f"full/models/{name}/model.onnx"
        trained.parent.mkdir(parents=True)
        trained.write_text(error)
        targets[name].write_text("2")
        stages[f"export@{name}"] = {"outs": [{"path": f"models/{name}/model.onnx", "md5": record.md5(trained)}]}
    (tmp_path / "full/results/metrics").mkdir(parents=True)
    (tmp_path / "full/dvc.lock").write_text(yaml.safe_dump({"stages": stages}))
    (tmp_path / "full/params.yaml").write_text("profile: {synthetic: null}")
    for module in (record, shipping):
        monkeypatch.setattr(module, "SHIPPED", targets)
    monkeypatch.setattr(shipping, "score_shipped", lambda _, release: (release / "scores.yaml").touch())
    monkeypatch.setattr(shipping, "judge_in", lambda *_: lambda name, files: {"error": float(files[name].read_text())})
    return tmp_path / "full"


def test_a_worse_network_is_refused_and_a_better_one_ships_with_its_record(workspace, tmp_path):
    assert shipping.ship(workspace, tmp_path / "release") == ["fast"]
    assert [path.read_text() for path in record.SHIPPED.values()] == ["1", "2"]
    assert record.recorded(tmp_path / "release")["finder"]["md5"] == record.md5(record.SHIPPED["finder"])
    assert (tmp_path / "release/scores.yaml").exists()


def test_a_file_that_the_lock_does_not_record_stops_everything(workspace, tmp_path):
    (workspace / "models/fast/model.onnx").write_text("0")
    with pytest.raises(fs.InputError, match="does not record its `fast`"):
        shipping.ship(workspace, tmp_path / "release")
    assert record.SHIPPED["finder"].read_text() == "2" and not (tmp_path / "release").exists()
