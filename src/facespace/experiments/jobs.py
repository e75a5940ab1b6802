"""One training with its export and figures, all in one folder under `runs/`."""

import secrets
import time
import traceback
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from facespace.errors import InputError
from facespace.experiments.figures import draw_training
from facespace.experiments.overrides import composed_training, model_name, parse, training_settings
from facespace.export.models import export_training
from facespace.formats.files import read_json
from facespace.training import hardware
from facespace.training.folder import RUN_FILE
from facespace.training.run import Metrics, input_digests, train
from facespace.training.sets import open_sets
from facespace.workspace.root import use_workspace_modules

Result = dict[str, Any]  # the "settings" that differ, the "folder", and "metrics" or an "error"


def new_folder() -> Path:
    """A folder under `runs/` that is named by the time."""
    return Path("runs", f"{time.strftime('%Y%m%d-%H%M%S')}-{secrets.token_hex(2)}")


def train_once(overrides: Sequence[str]) -> Result:
    """One training in the workspace that is the current folder, as `facespace train` runs it."""
    for override in parse(overrides):
        if override.is_sweep_override():
            raise InputError("an override lists several values; add -m to sweep them, or --search N")
        if override.key_or_group.startswith(("launcher", "hydra")):
            raise InputError(f"{override.input_line} has no effect on a single training; add -m")
    folder = new_folder()
    metrics = _job(composed_training(overrides), folder, overrides, " ".join(overrides), {}, test=True)
    return {"settings": list(overrides), "folder": str(folder), "metrics": metrics}


def attempt(
    config: dict[str, Any], out: Path, overrides: Sequence[str], swept: Sequence[str], test: bool = True
) -> Result:
    """One of a sweep's trainings, in a subfolder of the sweep's. Its failure is a result, so that the others go on."""
    settings = [item for item in overrides if item.partition("=")[0] in swept]
    result: Result = {"settings": settings, "folder": str(out)}
    try:
        result["metrics"] = _job(config, out, overrides, " ".join(settings), {"sweep": out.parent.name}, test)
    except InputError as error:
        result["error"] = str(error)
    except Exception as error:
        result["error"] = f"{type(error).__name__}: {error}"
        traceback.print_exc()
    return result


def _job(
    config: dict[str, Any], out: Path, overrides: Sequence[str], name: str, tags: dict[str, str], test: bool
) -> Metrics:
    """Do whichever of the three steps `out` still lacks."""
    use_workspace_modules()
    settings, model = training_settings(config), model_name(overrides)
    if _holds(out, settings):
        metrics = read_json(out / "metrics.json")
    else:
        tags = tags | {"model": model, "profile": config["profile"]["name"], "recipe": config["recipe"]["name"]}
        metrics = train(settings, out, name or model, tags, test)
    if hardware.is_first_process():
        if not any(out.glob("model.*")):
            export_training(out, out)
        if not (out / "curves.png").exists():
            draw_training(out, out, config["upload_photos"])
    return metrics


def _holds(folder: Path, settings: dict[str, Any]) -> bool:
    """Whether `folder` holds the training of these settings, on today's data and code."""
    if not (folder / RUN_FILE).exists() or read_json(folder / "config.json") != settings:
        return False
    return read_json(folder / RUN_FILE)["inputs"] == input_digests(settings, open_sets(settings))
