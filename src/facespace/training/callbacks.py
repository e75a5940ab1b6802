"""The two callbacks that every training has."""

import math
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pytorch_lightning as pl

from facespace.errors import InputError

Row = dict[str, float]
TIMES = ("seconds", "samples_per_second")  # the entries of a row that no rerun repeats


class History(pl.Callback):
    """Keeps a row an epoch of all that was logged, and tells `on_epoch` of each."""

    def __init__(self) -> None:
        self.rows: list[Row] = []
        self.on_epoch: Callable[[Row], None] = lambda row: None

    def on_train_epoch_start(self, trainer: pl.Trainer, pl_module: pl.LightningModule) -> None:
        self._started, self._seen = time.perf_counter(), 0

    def on_train_batch_start(self, trainer: pl.Trainer, pl_module: pl.LightningModule, batch: Any, _: int) -> None:
        self._seen += len(batch["row"]) * trainer.world_size

    def on_train_batch_end(self, trainer: pl.Trainer, pl_module: pl.LightningModule, *_: Any) -> None:
        self._seconds = time.perf_counter() - self._started

    def on_train_epoch_end(self, trainer: pl.Trainer, pl_module: pl.LightningModule) -> None:
        logged = {name: float(value) for name, value in trainer.callback_metrics.items()}
        epoch, loss = trainer.current_epoch + 1, logged["train_loss"]
        if not math.isfinite(loss):
            advice = "lower optimizer.lr or, in a loss of your own, leave out the unlabelled points, which are NaN"
            raise InputError(f"the loss is {loss} in epoch {epoch}; {advice}")
        times = {"seconds": self._seconds, "samples_per_second": self._seen / self._seconds}
        self.rows.append({"epoch": epoch, "train_loss": loss} | logged | times)
        if trainer.is_global_zero:
            self.on_epoch(self.rows[-1])

    def state_dict(self) -> dict[str, Any]:
        return {"rows": self.rows}

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        self.rows = state_dict["rows"]


class EveryEpoch(pl.callbacks.Checkpoint):
    """Replaces one checkpoint after each epoch, by a rename, so that a kill at any moment leaves a whole one."""

    def __init__(self, path: Path) -> None:
        self.path = path

    def on_train_epoch_end(self, trainer: pl.Trainer, pl_module: pl.LightningModule) -> None:
        is_last = trainer.should_stop or trainer.current_epoch + 1 == trainer.max_epochs
        if is_last:  # a resumed training repeats this epoch, so that it stops here too, and callbacks see it end
            return
        trainer.save_checkpoint(self.path.with_suffix(".partial"), weights_only=False)
        if trainer.is_global_zero:
            self.path.with_suffix(".partial").replace(self.path)
