"""One MLflow run a training, in the workspace's SQLite store unless `MLFLOW_TRACKING_URI` names another."""

import logging
import subprocess
import time
from collections.abc import Iterator, Mapping
from typing import Any

import mlflow
from filelock import FileLock
from mlflow.entities import Metric, Param

from facespace.workspace.root import scratch, tracking_uri, workspace_root

EXPERIMENT = "facespace"


def connect() -> tuple[mlflow.MlflowClient, str]:
    """A client and the experiment's id. The lock keeps parallel first runs from both creating the store."""
    uri = tracking_uri()
    scratch("").mkdir(exist_ok=True)
    with FileLock(scratch("mlflow.lock")):
        logging.getLogger("mlflow").setLevel(logging.ERROR)
        mlflow.set_tracking_uri(uri)
        client = mlflow.MlflowClient(uri)
        if experiment := client.get_experiment_by_name(EXPERIMENT):
            return client, experiment.experiment_id
        artifacts = None if uri.startswith("http") else (workspace_root() / "mlartifacts").as_uri()
        kind = {"mlflow.experimentKind": "custom_model_development"}  # or the pages open on their views for LLMs
        return client, client.create_experiment(EXPERIMENT, artifacts, kind)


def flatten(config: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Nested settings as `("optimizer.lr", 0.001)` pairs."""
    for key, value in config.items():
        yield from flatten(value, f"{prefix}{key}.") if isinstance(value, Mapping) else [(f"{prefix}{key}", value)]


def git_commit() -> str:
    """The workspace's commit, or `none` before its first."""
    result = subprocess.run(["git", "rev-parse", "--verify", "-q", "HEAD"], capture_output=True, text=True, check=False)
    return result.stdout.strip() or "none"


class Run:
    """A new run, or the earlier one that `resume` names if the store still has it."""

    def __init__(self, name: str, tags: Mapping[str, str], resume: str | None = None) -> None:
        self.client, self.experiment = connect()
        if resume and self.client.search_runs([self.experiment], f"attributes.run_id = '{resume}'"):
            self.id = resume
            self.client.update_run(resume, "RUNNING")
        else:
            tags = {"mlflow.source.git.commit": git_commit(), "mlflow.source.name": "facespace", **tags}
            tags |= {"mlflow.parentRunId": Run.of_sweep(tags["sweep"]).id} if "sweep" in tags else {}
            self.id = self.client.create_run(self.experiment, run_name=name, tags=tags).info.run_id

    @classmethod
    def of_sweep(cls, sweep: str) -> "Run":
        """The run that a sweep's trainings are nested under, made by whichever of them starts first."""
        client, experiment = connect()
        with FileLock(scratch("sweep.lock")):
            found = client.search_runs([experiment], f"tags.parent_of = '{sweep}'")
            run = cls(f"sweep {sweep}", {"parent_of": sweep}, found[0].info.run_id if found else None)
            run.end("FINISHED")
        return run

    def log_params(self, config: Mapping[str, Any]) -> None:
        """Record settings under their dotted names."""
        self.client.log_batch(self.id, params=[Param(key, str(value)) for key, value in flatten(config)])

    def log_metrics(self, metrics: Mapping[str, float], step: int = 0) -> None:
        """Record one point of each curve."""
        now = int(time.time() * 1000)
        self.client.log_batch(self.id, metrics=[Metric(key, value, now, step) for key, value in metrics.items()])

    def end(self, status: str) -> None:
        """Mark the run `FINISHED`, `FAILED` or `KILLED`."""
        self.client.set_terminated(self.id, status)
