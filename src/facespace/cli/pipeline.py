"""`facespace init`, `configure`, `train` and `ui`, which need the `train` extra."""

import os
import sys
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from facespace.cli.batch import Batch, print_scores, tell
from facespace.errors import InputError, check_choice

Overrides = Annotated[list[str] | None, Argument(help="Hydra overrides, such as seed=1.", show_default=False)]


def _need_train_extra() -> None:
    if not all(map(find_spec, ("hydra", "dvc", "torch", "pytorch_lightning", "mlflow"))):
        raise InputError('this command needs the train extra: in a facespace checkout, run `pip install ".[train]"`')


def init(
    folder: Annotated[Path, Argument(metavar="DIR", help="A new or empty folder.")],
    profile: Annotated[
        str | None, Option(metavar="demo|quick|full", help="Synthetic data (default); real data, briefly; or in full.")
    ] = None,
    update: Annotated[bool, Option("--update", help="Take this version's files, and keep your edits.")] = False,
) -> None:
    """Make a pipeline workspace."""
    _need_train_extra()
    from facespace.workspace.create import create_workspace

    for note in create_workspace(folder, profile, update):
        tell(note)
    tell(f"Workspace ready. Run `dvc repro` in {folder}.")


def configure(
    overrides: Overrides = None,
    if_changed: Annotated[bool, Option("--if-changed", help="Only if conf/ or the profile has changed.")] = False,
) -> None:
    """Compose this workspace's conf/ into params.yaml."""
    _need_train_extra()
    from facespace.workspace import settings

    settings.configure(Path(), overrides or [], if_changed)


def train(
    overrides: Overrides = None,
    multirun: Annotated[bool, Option("--multirun", "-m", help="Sweep every combination of the values.")] = False,
    search: Annotated[int | None, Option(metavar="TRIALS", min=1, help="Search the ranges with Optuna.")] = None,
    cfg: Annotated[str | None, Option(metavar="job", help="Print the training's settings, and stop.")] = None,
) -> None:
    """Train one model, or a sweep of them, logged to MLflow."""
    _need_train_extra()
    overrides = overrides or []
    if cfg is not None:
        _print_settings(cfg, overrides)
    elif search:
        from facespace.experiments.search import search as run_search

        _print_sweep(run_search(overrides, search))
    elif multirun:
        from facespace.experiments.sweep import sweep

        _print_sweep(sweep(overrides))
    else:
        _train_once(overrides)


def _print_settings(part: str, overrides: list[str]) -> None:
    import yaml

    from facespace.experiments.overrides import composed_training

    check_choice("--cfg", part, ["job"])
    print(yaml.safe_dump(composed_training(overrides), sort_keys=False, allow_unicode=True), end="")


def _train_once(overrides: list[str]) -> None:
    from facespace.experiments.jobs import train_once
    from facespace.training.hardware import is_first_process

    result = train_once(overrides)
    if is_first_process():
        print_scores({result["folder"]: result["metrics"]})


def _print_sweep(results: list[dict[str, Any]]) -> None:
    """The settings from best to worst, then a search's choice with its test scores, then the failures."""
    from facespace.experiments.summary import summarise

    ranked = sorted(summarise(results).items(), key=lambda item: next(iter(item[1].values()))[0])
    print_scores(
        {
            name: {key: mean if sd is None else f"{mean:.4g} ± {sd:.2g}" for key, (mean, sd) in metrics.items()}
            for name, metrics in ranked
        }
    )
    for chosen in (result for result in results if "chosen" in result):
        print(f"\nChosen: {' '.join(chosen['settings'])}")
        print_scores({chosen["folder"]: chosen["chosen"]})
    tell(f"Models and summary.json are in {Path(results[0]['folder']).parent}")
    with Batch() as batch:
        for failed in (result for result in results if "error" in result):
            batch.fail(f"{' '.join(failed['settings'])}: {failed['error']}")


def ui(port: Annotated[int, Option(help="The port on 127.0.0.1.")] = 5000) -> None:
    """Serve MLflow's pages for this workspace's runs, on loopback."""
    _need_train_extra()
    from facespace.training.store import runs_page
    from facespace.workspace.root import tracking_uri

    if (uri := tracking_uri()).startswith("http"):
        tell(f"MLFLOW_TRACKING_URI names a server. The runs are at {runs_page(uri)}")
        return
    tell(f"The runs are at {runs_page(f'http://127.0.0.1:{port}')}")
    command = ["mlflow", "server", "--backend-store-uri", uri, "--host", "127.0.0.1", "--port", str(port)]
    os.environ["MLFLOW_SERVER_ENABLE_JOB_EXECUTION"] = "false"  # background workers that only LLM features need
    os.execv(sys.executable, [sys.executable, "-m", *command, "--workers", "1"])
