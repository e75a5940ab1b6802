import json
from pathlib import Path

import pytest
import yaml

import facespace as fs
from facespace.experiments import jobs
from facespace.experiments.search import search
from facespace.experiments.sweep import sweep
from facespace.training.store import connect


@pytest.fixture
def stopped_once(monkeypatch):
    """The second training is interrupted before it starts. Gives the names of those that are trained."""
    names, train = [], jobs.train

    def interrupting(config, out, name, *rest):
        names.append(name)
        if len(names) == 2:
            raise KeyboardInterrupt
        return train(config, out, name, *rest)

    monkeypatch.setattr(jobs, "train", interrupting)
    monkeypatch.setattr(jobs, "export_training", lambda *_: None)
    monkeypatch.setattr(jobs, "draw_training", lambda *_: None)
    return names


def test_a_sweep_goes_on_where_it_stopped(workspace, stopped_once):
    overrides = [*workspace, "seed=0,1,2"]
    with pytest.raises(KeyboardInterrupt):
        sweep(overrides)
    results = sweep(overrides)
    assert stopped_once == ["seed=0", "seed=1", "seed=1", "seed=2"]
    assert len({result["metrics"]["val_nme"] for result in results}) == 3
    assert sweep(overrides)[0]["folder"] != results[0]["folder"]


def test_a_search_goes_on_too_and_scores_only_its_choice_on_the_test_set(workspace, stopped_once):
    overrides = [*workspace, "optimizer.lr=tag(log,interval(1e-4,1e-1))"]
    with pytest.raises(KeyboardInterrupt):
        search(overrides, 3)
    results = search(overrides, 3)
    assert len(stopped_once) == 4 and stopped_once[1] == stopped_once[2]

    best = min(results, key=lambda result: result["metrics"]["val_nme"])
    client, experiment = connect()
    runs = client.search_runs([experiment], f"tags.sweep = '{Path(best['folder']).parent.name}'")
    assert [run.info.run_name for run in runs if "test_crop_nme" in run.data.metrics] == best["settings"]
    tested = [r for r in results if "test_crop_nme" in json.loads(Path(r["folder"], "metrics.json").read_text())]
    assert tested == [best] and best["chosen"]["test_crop_samples"] == 5


def test_slurm_is_refused_before_anything_is_submitted(workspace):
    with pytest.raises(fs.InputError, match="MLFLOW_TRACKING_URI"):
        sweep([*workspace, "launcher=slurm", "seed=0,1"])


def test_the_command_prints_its_settings_and_explains_a_bad_label_file(run, caches, tmp_path, monkeypatch):
    (tmp_path / "labels.xml").write_text("<dataset><images>")
    monkeypatch.chdir(caches)
    assert yaml.safe_load(run("train model=nose optimizer.lr=1e-3 --cfg job").out)["optimizer"]["lr"] == 0.001
    (line,) = run(f"train model=own own_data={tmp_path / 'labels.xml'}", status=1).err.splitlines()
    assert line.startswith(f"error: {tmp_path / 'labels.xml'}: ")
