"""One MLflow run a training."""

import subprocess
import time
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any
from urllib.parse import urlparse

from filelock import FileLock
from mlflow.entities import Metric, Param
from mlflow.exceptions import MlflowException

from facespace.formats.files import read_json
from facespace.training.folder import RUN_FILE
from facespace.training.store import connect
from facespace.workspace.root import scratch


def flatten(config: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Nested settings as `("optimizer.lr", 0.001)` pairs."""
    for key, value in config.items():
        yield from flatten(value, f"{prefix}{key}.") if isinstance(value, Mapping) else [(f"{prefix}{key}", value)]


def git_commit() -> str:
    """The workspace's commit, or `none` before its first."""
    result = subprocess.run(["git", "rev-parse", "--verify", "-q", "HEAD"], capture_output=True, text=True, check=False)
    return result.stdout.strip() or "none"


class Run:
    """A run in the store. Make one with `start`, `find`, `of_training` or `of_sweep`."""

    def __init__(self, client: Any, info: Any) -> None:
        self.client, self.id, self.experiment = client, info.run_id, info.experiment_id
        self.is_local = urlparse(info.artifact_uri).scheme in ("", "file")  # whether its files stay on this machine

    @classmethod
    def start(cls, name: str, tags: Mapping[str, str], resume: str | None = None) -> "Run":
        """A new run, or the earlier one that `resume` names if the store still has it."""
        if resume and (run := cls.find(resume)):
            run.client.update_run(resume, "RUNNING")
            return run
        client, experiment = connect()
        tags = {"mlflow.source.git.commit": git_commit(), "mlflow.source.name": "facespace", **tags}
        if "sweep" in tags:
            tags["mlflow.parentRunId"] = cls.of_sweep(tags["sweep"]).id
        return cls(client, client.create_run(experiment, run_name=name, tags=tags).info)

    @classmethod
    def find(cls, run_id: str) -> "Run | None":
        """The run with this id, unless it was deleted or belongs to another store."""
        client, _ = connect()
        try:
            info = client.get_run(run_id).info
        except MlflowException:
            return None
        return cls(client, info) if info.lifecycle_stage == "active" else None

    @classmethod
    def of_training(cls, folder: Path) -> "Run | None":
        """The run that filled `folder`, if this store has it."""
        return cls.find(read_json(folder / RUN_FILE)["id"])

    @classmethod
    def of_sweep(cls, sweep: str) -> "Run":
        """The run that a sweep's trainings are nested under, made by whichever of them starts first."""
        client, experiment = connect()
        with FileLock(scratch("sweep.lock")):
            if found := client.search_runs([experiment], f"tags.parent_of = '{sweep}'"):
                return cls(client, found[0].info)
            run = cls.start(f"sweep {sweep}", {"parent_of": sweep})
            run.end("FINISHED")
        return run

    def log_params(self, config: Mapping[str, Any]) -> None:
        """Record settings under their dotted names."""
        self.client.log_batch(self.id, params=[Param(key, str(value)) for key, value in flatten(config)])

    def log_metrics(self, metrics: Mapping[str, float], step: int = 0) -> None:
        """Record one point of each curve."""
        now = int(time.time() * 1000)
        self.client.log_batch(self.id, metrics=[Metric(key, value, now, step) for key, value in metrics.items()])

    def log_files(self, paths: Iterable[Path]) -> None:
        """Copy files into the run."""
        for path in paths:
            self.client.log_artifact(self.id, str(path))

    def end(self, status: str) -> None:
        """Mark the run `FINISHED`, `FAILED` or `KILLED`."""
        self.client.set_terminated(self.id, status)
