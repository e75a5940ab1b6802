import shutil
from pathlib import Path

import mlflow
import numpy as np
import pytest

import facespace as fs
from facespace.experiments.figures import draw_training
from facespace.experiments.jobs import train_once
from facespace.training.resuming import RUN_NOTE, claimed
from facespace.training.store import connect, runs_page
from facespace.training.tracking import Run


@pytest.fixture
def store(workspace, tmp_path, monkeypatch):
    """A folder with a store of its own."""
    connect()
    (tmp_path / "lab").mkdir()
    shutil.copy("mlflow.db", tmp_path / "lab")  # making one takes seconds
    monkeypatch.chdir(tmp_path / "lab")
    monkeypatch.setenv("MLFLOW_EXPERIMENT_NAME", "mine")
    Path("note.txt").write_text("kept")
    return tmp_path / "lab"


def test_a_deleted_experiment_stays_deleted_and_new_runs_go_on(store):
    old = Run.start("old", {})
    old.client.delete_experiment(old.experiment)
    new = Run.start("new", {}, resume=old.id)
    assert new.client.get_experiment(new.experiment).name == "mine"
    assert [run.info.run_name for run in new.client.search_runs([new.experiment])] == ["new"]
    assert runs_page("http://127.0.0.1:5000") == f"http://127.0.0.1:5000/#/experiments/{new.experiment}/runs"


def test_a_moved_workspace_keeps_its_runs_and_writes_nothing_where_it_was(store, monkeypatch):
    old = Run.start("old", {})
    old.log_files([Path("note.txt")])
    monkeypatch.chdir(store.rename(store.with_name("moved lab")))
    Run.start("new", {}).log_files([Path("note.txt")])
    assert mlflow.artifacts.load_text(f"runs:/{old.id}/note.txt") == "kept"
    assert len(list(Path("mlartifacts").rglob("note.txt"))) == 2 and not store.exists()


def test_a_run_that_was_killed_is_marked_and_a_live_one_is_not(store):
    def status():
        return connect()[0].get_run(run.id).info.status

    run = Run.start("t", {})
    with pytest.raises(KeyboardInterrupt), claimed("checkpoints", "t") as state:
        (state / RUN_NOTE).write_text(run.id)
        assert status() == "RUNNING"
        raise KeyboardInterrupt
    assert status() == "KILLED"


def test_slurm_needs_a_store_that_the_user_names(trained, monkeypatch):
    monkeypatch.setenv("SLURM_JOB_ID", "7")
    with pytest.raises(fs.InputError, match="SQLite store is unsafe"):
        trained()


@pytest.mark.parametrize(
    ("artifacts", "upload", "sent"),
    [("", False, True), ("mlflow-artifacts:/1", False, False), ("s3://b/1", False, False), ("s3://b/1", True, True)],
)
def test_photos_reach_a_store_elsewhere_only_if_asked(trained, tmp_path, monkeypatch, artifacts, upload, sent):
    if artifacts:
        monkeypatch.setenv("MLFLOW_EXPERIMENT_NAME", tmp_path.name)
        client = mlflow.MlflowClient(f"sqlite:///{Path('mlflow.db').resolve()}")
        client.create_experiment(tmp_path.name, artifacts)
    logged = []
    monkeypatch.setattr(mlflow.MlflowClient, "log_artifact", lambda _, run, path: logged.append(Path(path).name))
    draw_training(trained("epochs=1").folder, tmp_path, upload)
    harmless = {"weights.safetensors", "config.json", "metrics.json", "run.json", "timing.json", "curves.csv"}
    assert set(logged) - harmless == {"curves.png", "filters.png"} | ({"batch.png"} if sent else set())
    assert (tmp_path / "batch.png").exists()


def test_a_logged_model_has_a_name_a_signature_and_metrics_and_loads_by_its_address(workspace, drawn):
    result, (image, points) = train_once(workspace), drawn(0)
    run, box = Run.of_training(Path(result["folder"])), [*points.min(0), *points.max(0)]
    (logged,) = run.client.search_logged_models([run.experiment], f"source_run_id = '{run.id}'")
    assert logged.name == "nose" and {m.key: m.value for m in logged.metrics}["val_nme"] == result["metrics"]["val_nme"]
    assert mlflow.models.get_model_info(logged.model_uri).signature.outputs.inputs[0].shape == (-1, 68, 2)
    expected = fs.find_faces(image, result["folder"], boxes=box)[0].points
    for address in (f"runs:/{run.id}", f"runs:/{run.id}/model", logged.model_uri, "models:/nose/latest"):
        assert np.array_equal(fs.find_faces(image, address, boxes=box)[0].points, expected)
    with pytest.raises(fs.InputError, match="models:/nobody/1: "):
        fs.find_faces(image, "models:/nobody/1")
