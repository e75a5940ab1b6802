"""`facespace train`: one training, a Hydra sweep or an Optuna search. Each run fills its own folder under `runs/`."""

import secrets
import sys
import time
import traceback
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any
from unittest.mock import patch

import hydra
import numpy as np
from hydra.core.hydra_config import HydraConfig
from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.core.override_parser.types import IntervalSweep, Override
from omegaconf import DictConfig, OmegaConf

from facespace.errors import InputError, blame
from facespace.formats.files import read_json, write_json
from facespace.training.run import train
from facespace.training.tracking import Run
from facespace.workspace.settings import compose

Result = dict[str, Any]  # "settings" that differ, the "folder", and "metrics" or an "error"
SHARED = ("profile", "recipe", "own_data")  # keys of the config that a training reads only through interpolation


def _new_folder() -> Path:
    return Path("runs", f"{time.strftime('%Y%m%d-%H%M%S')}-{secrets.token_hex(2)}")


def _parse(overrides: Sequence[str]) -> list[Override]:
    with blame("overrides", hydra.errors.HydraException):
        return OverridesParser.create().parse_overrides(list(overrides))


def _train(
    config: dict[str, Any], out: Path, overrides: Sequence[str], name: str, sweep: str | None
) -> dict[str, float]:
    model = next((item.partition("=")[2] for item in overrides if item.startswith("model=")), "detector")
    tags = {"model": model, "profile": config["profile"]["name"], "recipe": config["recipe"]["name"]}
    settings = {key: value for key, value in config.items() if key not in SHARED}
    return train(settings, out, name or model, tags | ({"sweep": sweep} if sweep else {}))


def train_once(overrides: Sequence[str]) -> Result:
    """One training."""
    if any(override.is_sweep_override() for override in _parse(overrides)):
        raise InputError("an override lists several values; add -m to sweep them, or --search N")
    folder = _new_folder()
    metrics = _train(compose(Path(), "train", overrides), folder, overrides, " ".join(overrides), None)
    return {"settings": list(overrides), "folder": str(folder), "metrics": metrics}


def _attempt(config: dict[str, Any], out: Path, overrides: Sequence[str], swept: Sequence[str], sweep: str) -> Result:
    """One of a sweep's trainings. Its failure is a result, so that the others go on."""
    settings = [item for item in overrides if item.partition("=")[0] in swept]
    result: Result = {"settings": settings, "folder": str(out)}
    try:
        result["metrics"] = _train(config, out, overrides, " ".join(settings), sweep)
    except Exception as error:
        result["error"] = f"{type(error).__name__}: {error}"
        if not isinstance(error, InputError):
            traceback.print_exc()
    return result


def _job(config: DictConfig, swept: Sequence[str], folder: Path) -> None:
    job = HydraConfig.get()
    plain: Any = OmegaConf.to_container(config, resolve=True)
    out = folder / str(job.job.num)
    write_json(out.with_suffix(".json"), _attempt(plain, out, list(job.overrides.task), swept, folder.name))


def sweep(overrides: Sequence[str]) -> list[Result]:
    """Every combination of the overrides' values, through Hydra's launcher."""
    parsed, folder = _parse(overrides), _new_folder()
    if any(override.is_interval_sweep() for override in parsed):
        raise InputError("an interval has no list of values to sweep; use --search N")
    swept = [override.get_key_element() for override in parsed if override.is_sweep_override()]
    first = [
        f"{o.get_key_element()}={next(o.sweep_string_iterator())}" if o.is_sweep_override() else o.input_line
        for o in parsed
    ]
    compose(Path(), "train", [str(item) for item in first])  # a misspelt key stops here, with a plain message
    places = [f"hydra.sweep.dir={folder.as_posix()}/hydra", "hydra/job_logging=none", "hydra/hydra_logging=none"]
    job = partial(_job, swept=swept, folder=folder)
    with patch.object(sys, "argv", ["facespace", "-m", *overrides, *places]):  # Hydra reads only the command line
        hydra.main(str(Path("conf").resolve()), "train", "1.3")(lambda config: job(config))()
    return [read_json(path) for path in sorted(folder.glob("*.json"), key=lambda path: int(path.stem))]


def search(overrides: Sequence[str], trials: int) -> list[Result]:
    """An Optuna search of the overrides' intervals and choices, for the lowest validation error."""
    import optuna

    parsed, folder, results = _parse(overrides), _new_folder(), []
    swept = [override.get_key_element() for override in parsed if override.is_sweep_override()]
    if not swept:
        raise InputError("nothing to search; give a range such as 'optimizer.lr=tag(log,interval(1e-4,1e-2))'")
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    study = optuna.create_study(sampler=optuna.samplers.TPESampler(seed=0, n_startup_trials=max(2, trials // 4)))
    for number in range(trials):
        trial = study.ask()
        chosen = [_suggest(trial, override) for override in parsed]
        results.append(_attempt(compose(Path(), "train", chosen), folder / str(number), chosen, swept, folder.name))
        if "error" in results[-1]:
            study.tell(trial, state=optuna.trial.TrialState.FAIL)
        else:
            study.tell(trial, next(iter(results[-1]["metrics"].values())))
    return results


def _suggest(trial: Any, override: Override) -> str:
    key, values = override.get_key_element(), override.value()
    if isinstance(values, IntervalSweep):
        suggest = trial.suggest_int if isinstance(values.start, int) else trial.suggest_float
        return f"{key}={suggest(key, values.start, values.end, log='log' in values.tags):.6g}"
    if override.is_sweep_override():
        return f"{key}={trial.suggest_categorical(key, list(override.sweep_string_iterator()))}"
    return str(override.input_line)


def summarise(results: Sequence[Result]) -> dict[str, dict[str, tuple[float, float | None]]]:
    """For each setting, each metric's mean over seeds and, given several, their standard deviation.

    The sweep's folder and its parent run in MLflow get a copy.
    """
    groups: dict[str, list[dict[str, float]]] = {}
    for result in results:
        if "metrics" in result:
            name = " ".join(item for item in result["settings"] if not item.startswith("seed="))
            groups.setdefault(name or "all seeds", []).append(result["metrics"])
    summary = {
        name: {
            key: (float(np.mean(values)), float(np.std(values, ddof=1)) if len(runs) > 1 else None)
            for key in runs[0]
            if not key.endswith("_samples") and (values := [run[key] for run in runs])
        }
        for name, runs in groups.items()
    }
    folder = Path(results[0]["folder"]).parent
    write_json(folder / "summary.json", {"runs": results, "mean_and_sd": summary})
    parent = Run.of_sweep(folder.name)
    parent.client.log_artifact(parent.id, str(folder / "summary.json"))
    for only in summary.values() if len(summary) == 1 else ():
        parent.log_metrics(
            {f"{k}_{n}": v for k, both in only.items() for n, v in zip(("mean", "sd"), both, strict=True) if v}
        )
    return summary
