"""Opening the MLflow store: the workspace's SQLite file, unless `MLFLOW_TRACKING_URI` names another."""

import logging
import os
import sqlite3
import time
from contextlib import closing
from unittest.mock import patch

import mlflow
from filelock import FileLock
from mlflow.entities import Experiment
from mlflow.exceptions import MlflowException

from facespace.errors import InputError
from facespace.training.resuming import abandoned_runs
from facespace.workspace.root import scratch, tracking_uri, workspace_root

DEFAULT_EXPERIMENT = "facespace"
ARTIFACTS = "mlartifacts"
# MLflow stores absolute paths in these tables and columns.
PATH_COLUMNS = {
    "experiments": "artifact_location",
    "runs": "artifact_uri",
    "logged_models": "artifact_location",
    "model_versions": "storage_location",
}


def refuse_sqlite_on_a_cluster(nodes: int = 1, slurm: bool = False) -> None:
    """A cluster's workspace lies on a network disk, where SQLite's locks fail and the store can be corrupted."""
    on_cluster = nodes > 1 or slurm or "SLURM_JOB_ID" in os.environ
    if on_cluster and not os.environ.get("MLFLOW_TRACKING_URI"):
        raise InputError(
            "on SLURM or several nodes, the workspace's SQLite store is unsafe. Start `mlflow server` where the nodes "
            "reach it, and set MLFLOW_TRACKING_URI to its address"
        )


def open_client(create: bool = True) -> mlflow.MlflowClient:
    """A client of the store, whose paths are mended first if the workspace has moved."""
    uri, own = tracking_uri(), workspace_root() / "mlflow.db"
    is_own = uri == f"sqlite:///{own.as_posix()}"
    if is_own and not create and not own.exists():
        raise InputError(f"{own.parent} has no MLflow store; go to the workspace, or set MLFLOW_TRACKING_URI")
    logging.getLogger("mlflow").setLevel(logging.ERROR)
    os.environ.setdefault("MLFLOW_ENABLE_ARTIFACTS_PROGRESS_BAR", "false")
    with patch.dict(os.environ):  # MLflow would write the address there, where it would pass for the user's choice
        mlflow.set_tracking_uri(uri)
    with _store_lock():
        client = mlflow.MlflowClient(uri)
        if is_own:
            _follow_workspace()
    return client


def connect() -> tuple[mlflow.MlflowClient, str]:
    """A client and the experiment's id. Runs that a kill left `RUNNING` are marked `KILLED`."""
    try:
        client = open_client()
        with _store_lock():
            experiment = _experiment(client, os.environ.get("MLFLOW_EXPERIMENT_NAME") or DEFAULT_EXPERIMENT)
        for run in abandoned_runs():
            if client.search_runs([experiment], f"attributes.run_id = '{run}' and attributes.status = 'RUNNING'"):
                client.set_terminated(run, "KILLED")
    except MlflowException as error:
        raise InputError(f"the MLflow store {tracking_uri()} cannot be used: {error.message}") from None
    return client, experiment


def runs_page(server: str) -> str:
    """The address of the experiment's runs. MLflow's own first page lists none."""
    open_client(create=False)
    return f"{server.rstrip('/')}/#/experiments/{connect()[1]}/runs"


def _store_lock() -> FileLock:
    """Keeps parallel first runs from both creating the store."""
    scratch("").mkdir(exist_ok=True)
    return FileLock(scratch("mlflow.lock"))


def _experiment(client: mlflow.MlflowClient, name: str) -> str:
    experiment = client.get_experiment_by_name(name)
    if experiment and experiment.lifecycle_stage == "active":
        return experiment.experiment_id
    if experiment:
        _free_name(client, experiment)
    artifacts = None if tracking_uri().startswith("http") else (workspace_root() / ARTIFACTS).as_uri()
    kind = {"mlflow.experimentKind": "custom_model_development"}  # or the pages open on their views for LLMs
    return client.create_experiment(name, artifacts, kind)


def _free_name(client: mlflow.MlflowClient, deleted: Experiment) -> None:
    """A deleted experiment still holds its name, and only an active one can be renamed."""
    client.restore_experiment(deleted.experiment_id)
    client.rename_experiment(deleted.experiment_id, f"{deleted.name} (deleted, {time.strftime('%Y-%m-%d %H:%M:%S')})")
    client.delete_experiment(deleted.experiment_id)


def _follow_workspace() -> None:
    """Point the paths under an earlier place's `mlartifacts` at this one's. MLflow has no call for that."""
    here = (workspace_root() / ARTIFACTS).as_uri()
    with closing(sqlite3.connect(workspace_root() / "mlflow.db", timeout=60)) as store, store:
        query = "SELECT DISTINCT artifact_location FROM experiments WHERE artifact_location LIKE ?"
        for (there,) in store.execute(query, [f"file:%/{ARTIFACTS}"]).fetchall():
            for table, column in PATH_COLUMNS.items() if there != here else ():
                store.execute(f"UPDATE {table} SET {column} = replace({column}, ?, ?)", [there, here])
