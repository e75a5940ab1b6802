"""A training as a stage of the pipeline."""

from pathlib import Path
from typing import Any

from facespace.formats.files import write_json, write_text
from facespace.training.queued import name_and_sweep
from facespace.training.run import train
from facespace.workspace.plan import settings_of


def train_stage(params: dict[str, Any], out: Path, metrics_file: Path, curves_file: Path) -> None:
    """Train the model that `out` is named after. DVC gets its first validation error, and its curves."""
    model = out.name
    name, tags = name_and_sweep(model, params)
    tags |= {"model": model, "profile": params["profile"]["name"], "recipe": params["recipe"]["name"]}
    measure, score = next(iter(train(settings_of(params, model), out, name, tags).items()))
    write_json(metrics_file, {"measure": measure, "score": float(f"{score:.5g}")})
    write_text(curves_file, (out / "curves.csv").read_text("utf-8-sig"))
