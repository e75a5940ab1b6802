"""The Lightning module that trains every network."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
import pytorch_lightning as pl
import torch
from torch import Tensor

from facespace.training.building import make
from facespace.training.convolutions import avoid_barriers
from facespace.training.heads import Tensors
from facespace.training.networks import Network
from facespace.training.schedules import scheduler_config

Errors = dict[int, dict[str, float]]  # by row, so that a sample which two processes scored counts once
EPOCH_SEEDS = 100_003  # between one seed's epochs and the next one's


class Learner(pl.LightningModule):
    """Logs `train_loss`, and each of the network's errors as `val_nme` and the like. `splits` names each row's."""

    def __init__(
        self, network: Network, loss: Callable[[Tensors, Tensors], Tensor], splits: np.ndarray, config: dict[str, Any]
    ) -> None:
        super().__init__()
        self.network, self.loss, self.splits, self.config = network, loss, splits, config
        self.network.to(memory_format=torch.channels_last)  # type: ignore[call-overload]
        avoid_barriers(self.network)
        self.errors: Errors = {}

    def configure_optimizers(self) -> Any:
        return self._optimizer(int(self.trainer.estimated_stepping_batches), self.trainer.precision == "bf16-mixed")

    def check_optimizer(self) -> None:
        """Refuse settings that the optimiser or the scheduler does not take, before a run is logged."""
        self._optimizer(steps=100, bf16=False)

    def _optimizer(self, steps: int, bf16: bool) -> dict[str, Any]:
        optimizer = make("optimizer", self.config["optimizer"], list(self.parameters()), bf16=bf16)
        scheduler = scheduler_config(self.config["scheduler"], optimizer, steps, self.config["epochs"])
        return {"optimizer": optimizer, "lr_scheduler": scheduler}

    def on_train_epoch_start(self) -> None:
        torch.manual_seed(self.config["seed"] * EPOCH_SEEDS + self.current_epoch)  # a resumed epoch draws the same

    def training_step(self, batch: Tensors) -> Tensor:
        loss = self.loss(self.network(batch[self.network.reads]), batch)
        self.log("train_loss", loss, on_step=False, on_epoch=True, batch_size=len(batch["row"]), sync_dist=True)
        return loss

    def validation_step(self, batch: Tensors) -> None:
        self.errors |= self.measure(batch)

    def on_validation_epoch_end(self) -> None:
        self.log_dict(self.means(self.errors))
        self.errors = {}

    def measure(self, batch: Tensors) -> Errors:
        """Each sample's errors, in full precision."""
        with torch.autocast(self.device.type, enabled=False):
            measured = self.network.measure(self.network(batch[self.network.reads]), batch)
        table = torch.stack(list(measured.values()), 1).tolist()
        return {
            row: dict(zip(measured, values, strict=True))
            for row, values in zip(batch["row"].tolist(), table, strict=True)
        }

    def means(self, errors: Errors) -> dict[str, float]:
        """The mean of each error over all processes' samples, and their count, under each split's name."""
        if torch.distributed.is_initialized():
            shares: list[Any] = [None] * torch.distributed.get_world_size()
            torch.distributed.all_gather_object(shares, errors)
            errors = {row: values for share in shares for row, values in share.items()}
        by_split: dict[str, list[dict[str, float]]] = {}
        for row in sorted(errors):
            by_split.setdefault(self.splits[row], []).append(errors[row])
        means = {}  # type: dict[str, float]
        for split, samples in by_split.items():
            means |= {f"{split}_{name}": float(np.mean([each[name] for each in samples])) for name in samples[0]}
            means[f"{split}_samples"] = len(samples)
        return means

    @torch.no_grad()
    def score(self, batches: Iterable[Tensors]) -> dict[str, float]:
        """`means` over batches, outside Lightning's loops, where callbacks may swap the weights."""
        self.network.eval()
        if torch.distributed.is_initialized():
            # Each process has its own batch-norm statistics; the first's are kept.
            for buffer in self.network.buffers():
                torch.distributed.broadcast(buffer, 0)
        errors: Errors = {}
        for batch in batches:
            errors |= self.measure({name: value.to(self.device) for name, value in batch.items()})
        return self.means(errors)
