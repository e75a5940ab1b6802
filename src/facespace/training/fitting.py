"""Lightning's Trainer, from the `trainer` and `callbacks` settings."""

import inspect
import logging
import warnings
from pathlib import Path
from typing import Any

import pytorch_lightning as pl
import torch.utils.deterministic
from pytorch_lightning.loggers.logger import DummyLogger
from pytorch_lightning.utilities.exceptions import MisconfigurationException, SIGTERMException

from facespace.errors import InputError
from facespace.training import hardware
from facespace.training.building import chosen, make
from facespace.training.callbacks import EveryEpoch, History
from facespace.training.feeding import Feed
from facespace.training.module import Learner
from facespace.workspace.checks import check_keys

OWN_KEYS = ("nodes", "workers", "threads")  # the rest of `trainer` goes to Lightning
# Lightning's arguments that are decided elsewhere, and where.
TAKEN = {
    "max_epochs": "set `epochs`",
    "num_nodes": "set `trainer.nodes`",
    "callbacks": "add each as `+callbacks.NAME._target_=...`",
    "default_root_dir": "checkpoints go to the training's own folder",
    "enable_checkpointing": "resuming needs checkpoints; `callbacks=best` keeps one",
    "use_distributed_sampler": "the samples are shared out already",
    "reload_dataloaders_every_n_epochs": "each epoch draws its own samples",
}
SIGTERM_STATUS = 143


class Fit:
    """One run of the Trainer, which keeps its checkpoints in `folder` and goes on from the last one there."""

    def __init__(self, config: dict[str, Any], folder: Path) -> None:
        for chatty in ("pytorch_lightning", "lightning_fabric"):
            logging.getLogger(chatty).setLevel(logging.ERROR)
        warnings.filterwarnings("ignore", module="pytorch_lightning")
        self.history, self.resume_from = History(), folder / "resume.ckpt"
        self.kept_checkpoints = folder / "checkpoints"
        callbacks = [make(f"callbacks.{name}", spec) for name, spec in chosen(config["callbacks"]).items()]
        for callback in callbacks:
            if not isinstance(callback, pl.Callback):
                raise InputError(f"callbacks: {type(callback).__name__} is not a pytorch_lightning.Callback")
            if isinstance(callback, pl.callbacks.ModelCheckpoint) and callback.dirpath is None:
                callback.dirpath = str(self.kept_checkpoints)
        arguments = _arguments(config) | {"default_root_dir": folder}
        try:
            self.trainer = pl.Trainer(callbacks=[*callbacks, self.history, EveryEpoch(self.resume_from)], **arguments)  # type: ignore[arg-type]
        except (MisconfigurationException, ValueError, TypeError) as error:
            raise InputError(f"trainer: {error}") from None
        # A debugging aid that `deterministic` turns on, and that slows every allocation.
        torch.utils.deterministic.fill_uninitialized_memory = False  # type: ignore[attr-defined]

    def run(self, learner: Learner, feed: Feed) -> None:
        """Train. `learner` ends with the last weights or, if a `ModelCheckpoint` monitors a metric, with its best."""
        resume_from = self.resume_from if self.resume_from.exists() else None
        try:
            self.trainer.fit(learner, feed, ckpt_path=resume_from, weights_only=False)
        except SIGTERMException:
            raise SystemExit(SIGTERM_STATUS) from None  # Lightning's own status says that all went well
        except MisconfigurationException as error:
            raise InputError(str(error)) from None
        except RuntimeError as error:
            if "which is not available" in str(error):  # EarlyStopping's words for a misspelt metric
                raise InputError(f"callbacks: {error}") from None
            raise
        if not self.history.rows:
            raise InputError("no epoch was trained; see `epochs` and the limits under `trainer`")
        for keeper in self.trainer.checkpoint_callbacks:
            if isinstance(keeper, pl.callbacks.ModelCheckpoint) and keeper.monitor and keeper.best_model_path:
                learner.load_state_dict(torch.load(keeper.best_model_path, "cpu", weights_only=False)["state_dict"])
                break
        learner.to(self.trainer.strategy.root_device)  # Lightning has moved it back to the CPU


def _arguments(config: dict[str, Any]) -> dict[str, Any]:
    settings = config["trainer"]
    for key in settings.keys() & TAKEN.keys():
        raise InputError(f"trainer.{key} cannot be set: {TAKEN[key]}")
    lightnings = [name for name in inspect.signature(pl.Trainer).parameters if name not in TAKEN]
    check_keys("trainer", settings, [*OWN_KEYS, *lightnings])
    given = {key: value for key, value in settings.items() if key not in OWN_KEYS}
    made = {
        key: make(f"trainer.{key}", spec)
        for key, spec in given.items()
        if isinstance(spec, dict) and "_target_" in spec
    }
    defaults = {
        "strategy": "ddp" if settings["devices"] * settings["nodes"] > 1 else "auto",
        "precision": hardware.precision(settings, config["bf16"]),
        "deterministic": "warn",
        "logger": DummyLogger(),  # `History` takes what is logged to MLflow, but some callbacks insist on a logger
        "num_sanity_val_steps": 0,
        "enable_progress_bar": False,
        "enable_model_summary": False,
    }
    fixed = {
        "max_epochs": config["epochs"],
        "num_nodes": settings["nodes"],
        "use_distributed_sampler": False,
        "reload_dataloaders_every_n_epochs": 1,
    }
    return defaults | given | made | fixed
