"""Exported models in MLflow: logging one with its name, signature and metrics, and getting one back by its address."""

import tempfile
import warnings
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import mlflow
import numpy as np
from mlflow.entities import LoggedModelOutput, Metric
from mlflow.exceptions import MlflowException
from mlflow.models import ModelSignature
from mlflow.types import Schema, TensorSpec

from facespace.errors import InputError
from facespace.formats.files import read_json
from facespace.training.folder import RUN_FILE
from facespace.training.store import open_client
from facespace.training.tracking import Run

IN_RUN = "model"  # so that `runs:/ID/model` is the model, whatever its name


def log_model(trained: Path, model: Path, header: dict[str, Any]) -> None:
    """Add `model` to the run of the training in `trained`, and register it as the next version under its name."""
    if not (run := Run.of_training(trained)):
        return  # the weights were pulled from another machine, or their run was deleted
    name = read_json(trained / RUN_FILE)["model"]
    with tempfile.TemporaryDirectory() as scratch, warnings.catch_warnings(action="ignore"):
        folder = str(Path(scratch, IN_RUN))
        mlflow.pyfunc.save_model(
            folder,
            python_model=str(Path(__file__).with_name("pyfunc.py")),
            artifacts={"model": str(model)},
            model_config={"kind": header["kind"]},
            signature=_signature(header),
            pip_requirements=["mlflow"],  # facespace is not on a registry, so it cannot be listed by name
        )
        run.client.log_artifacts(run.id, folder, IN_RUN)
        logged = run.client.create_logged_model(run.experiment, name, run.id, {"terms": " ".join(header["terms"])})
        run.client.log_model_artifacts(logged.model_id, folder)
    run.client.finalize_logged_model(logged.model_id, "READY")
    run.client.log_outputs(run.id, [LoggedModelOutput(logged.model_id, 0)])
    when, scores = logged.creation_timestamp, read_json(trained / "metrics.json")
    run.client.log_batch(
        run.id, [Metric(key, value, when, _epochs(trained), logged.model_id) for key, value in scores.items()]
    )
    with suppress(MlflowException):  # it is there already
        run.client.create_registered_model(name)
    run.client.create_model_version(name, f"models:/{logged.model_id}", run.id, model_id=logged.model_id)


def _epochs(trained: Path) -> int:
    return len((trained / "curves.csv").read_text("utf-8-sig").splitlines()) - 1


def _signature(header: dict[str, Any]) -> ModelSignature:
    """What `Exported.predict` takes and gives for each kind of model."""
    image = TensorSpec(np.dtype(np.uint8), (-1, -1, 3))
    if header["kind"] == "landmarks":
        given, shape = image, (-1, header["scheme"]["points"], 2)
    elif header["kind"] == "finder":
        given, shape = image, (-1, 5)  # type: ignore[assignment]
    else:
        given, shape = TensorSpec(np.dtype(float), (-1, -1, 2)), (-1, -1, 2)
    return ModelSignature(Schema([given]), Schema([TensorSpec(np.dtype(float), shape)]))


def download(address: str) -> Path:
    """The file of `runs:/ID`, `runs:/ID/model` or `models:/NAME/VERSION`, which lasts as long as this process."""
    return next(Path(_downloaded(address).name).rglob("model.onnx"))


@cache
def _downloaded(address: str) -> tempfile.TemporaryDirectory[str]:
    is_bare_run = address.startswith("runs:/") and address.strip("/").count("/") == 1
    folder = tempfile.TemporaryDirectory(prefix="facespace-model-")
    try:
        open_client(create=False)
        mlflow.artifacts.download_artifacts(
            f"{address.rstrip('/')}/{IN_RUN}" if is_bare_run else address, dst_path=folder.name
        )
    except (MlflowException, OSError) as error:
        raise InputError(f"{address}: {getattr(error, 'message', error)}") from None
    if not any(Path(folder.name).rglob("model.onnx")):
        raise InputError(f"{address}: it holds no network that facespace exported")
    return folder
