"""`facespace init`, `configure`, `train` and `ui`, which need the `train` extra."""

import os
import sys
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from facespace.cli.batch import Batch, print_scores, tell
from facespace.errors import InputError

Overrides = Annotated[list[str] | None, Argument(help="Hydra overrides, such as seed=1.", show_default=False)]


def _need_train_extra() -> None:
    if not all(map(find_spec, ("hydra", "dvc", "torch", "pytorch_lightning", "mlflow"))):
        raise InputError('this command needs the train extra: in a facespace checkout, run `pip install ".[train]"`')


def init(
    folder: Annotated[Path, Argument(metavar="DIR", help="A new or empty folder.")],
    profile: Annotated[str | None, Option(metavar="demo|full", help="Synthetic data (default), or real.")] = None,
    update: Annotated[bool, Option("--update", help="Refresh the files that you have not edited.")] = False,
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
) -> None:
    """Train one model, or a sweep of them, logged to MLflow."""
    _need_train_extra()
    from facespace.training import hardware, sweep

    overrides = overrides or []
    if not multirun and not search:
        result = sweep.train_once(overrides)
        if hardware.is_first_process():
            print_scores({result["folder"]: result["metrics"]})
        return
    results = sweep.search(overrides, search) if search else sweep.sweep(overrides)
    summary = sweep.summarise(results)
    print_scores(
        {
            name: {key: mean if sd is None else f"{mean:.4g} ± {sd:.2g}" for key, (mean, sd) in metrics.items()}
            for name, metrics in sorted(summary.items(), key=lambda item: next(iter(item[1].values()))[0])
        }
    )
    tell(f"Models and summary.json are in {Path(results[0]['folder']).parent}")
    with Batch() as batch:
        for result in results:
            if "error" in result:
                batch.fail(f"{' '.join(result['settings'])}: {result['error']}")


def ui(port: Annotated[int, Option(help="The port on 127.0.0.1.")] = 5000) -> None:
    """Serve MLflow's pages for this workspace's runs, on loopback."""
    _need_train_extra()
    from facespace.workspace.root import tracking_uri

    if (uri := tracking_uri()).startswith("http"):
        tell(f"MLFLOW_TRACKING_URI names a server; open {uri}")
        return
    command = ["mlflow", "server", "--backend-store-uri", uri, "--host", "127.0.0.1", "--port", str(port)]
    os.environ["MLFLOW_SERVER_ENABLE_JOB_EXECUTION"] = "false"  # background workers that only LLM features need
    os.execv(sys.executable, [sys.executable, "-m", *command, "--workers", "1"])
