"""What a finished training leaves behind, in its folder and in its MLflow run."""

import os
import warnings
from pathlib import Path

import mlflow

from facespace.datasets.record import RECORD
from facespace.figures import learning
from facespace.figures.canvas import save_figure
from facespace.formats.files import write_json
from facespace.formats.spreadsheet import write_csv
from facespace.training.module import Learner
from facespace.training.tracking import Run


def write_results(learner: Learner, metrics: dict[str, float], out: Path, run: Run) -> None:
    """The model, its metrics, curves, figures and settings. Times are kept apart, since no rerun repeats them."""
    network, samples, history = learner.network.cpu().eval(), learner.samples, learner.history
    header = samples.header() | {"source": samples.cache.source}
    model = network.export(samples, header, out)
    seconds = sum(row["seconds"] for row in history)
    rate = sum(row["seconds"] * row["samples_per_second"] for row in history) / seconds
    timing = {"train_minutes": seconds / 60, "mean_samples_per_second": rate}
    names = [name for name in history[0] if name not in ("seconds", "samples_per_second")]
    write_csv(out / "curves.csv", [names, *([row[name] for name in names] for row in history)])
    for name, content in {"metrics": metrics, "timing": timing, "config": learner.config}.items():
        write_json(out / f"{name}.json", content)
    write_json(out / RECORD, samples.cache.source)
    for name, figure in ({"curves": learning.curves(history)} | network.figures(samples)).items():
        save_figure(figure, out / f"{name}.png", samples.cache.source["variant"] == "synthetic")

    run.log_metrics(metrics | timing, len(history))
    for path in sorted(set(out.iterdir()) - {model}):
        run.client.log_artifact(run.id, str(path))
    os.environ.setdefault("MLFLOW_ENABLE_ARTIFACTS_PROGRESS_BAR", "false")
    with mlflow.start_run(run.id, run.experiment), warnings.catch_warnings(action="ignore"):
        mlflow.pyfunc.log_model(
            name="model",
            python_model=str(Path(__file__).with_name("pyfunc.py")),
            artifacts={"model": str(model)},
            model_config={"kind": header["kind"]},
            pip_requirements=["mlflow"],  # facespace is not on a registry, so it cannot be listed by name
        )
