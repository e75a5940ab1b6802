"""The Lightning module that trains every network."""

import math
import time
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pytorch_lightning as pl
import torch
from torch import Tensor
from torch.utils.data import DataLoader

from facespace.errors import check_choice
from facespace.training import hardware
from facespace.training.networks import Network, Tensors
from facespace.training.optimizer import Optimizer
from facespace.training.samples import Key, Samples


class Learner(pl.LightningModule):
    """Trains `network` on `samples`. `history` gains a row an epoch, and `on_epoch` is told of each."""

    def __init__(
        self,
        network: Network,
        loss: Callable[[Tensors, Tensors], Tensor],
        samples: Samples,
        config: dict[str, Any],
        on_epoch: Callable[[dict[str, float]], None],
    ) -> None:
        super().__init__()
        self.network, self.loss, self.samples, self.config, self.on_epoch = network, loss, samples, config, on_epoch
        self.network.to(memory_format=torch.channels_last)  # type: ignore[call-overload]
        self.history: list[dict[str, float]] = []
        self.count = len(samples.epoch(0))

    def _loader(self, keys: Sequence[Key], batch: int, workers: int = 0) -> DataLoader[Tensors]:
        samples: Any = self.samples
        own, pin = keys[self.global_rank :: self.trainer.world_size], self.device.type == "cuda"
        return DataLoader(samples, batch, sampler=own, num_workers=workers, pin_memory=pin, generator=torch.Generator())

    def _batches(self) -> tuple[int, int]:
        """The size of a batch in one process, and the batches in an epoch."""
        batch = max(1, min(self.config["batch"], self.count) // self.trainer.world_size)
        return batch, self.count // (batch * self.trainer.world_size)

    def train_dataloader(self) -> DataLoader[Tensors]:
        batch, steps = self._batches()
        keys = self.samples.epoch(self.current_epoch)[: batch * steps * self.trainer.world_size]
        return self._loader(keys, batch, hardware.workers(self.config["trainer"], self.device))

    def configure_optimizers(self) -> Any:
        settings, total = self.config["optimizer"], self._batches()[1] * self.config["epochs"]
        check_choice("schedule", settings["schedule"], ["constant", "linear"])
        bf16 = self.trainer.precision == "bf16-mixed"
        optimizer = Optimizer(self.parameters(), settings["lr"], settings["weight_decay"], settings["muon_width"], bf16)

        def rate(step: int) -> float:
            """A short warm-up, then a straight line down to nothing."""
            return (
                1 if settings["schedule"] == "constant" else min((step + 1) / math.ceil(total / 25), 1 - step / total)
            )

        return [optimizer], [{"scheduler": torch.optim.lr_scheduler.LambdaLR(optimizer, rate), "interval": "step"}]

    def on_train_epoch_start(self) -> None:
        torch.manual_seed(self.config["seed"] * 100_003 + self.current_epoch)  # a resumed epoch draws the same
        self.losses: list[Tensor] = []
        self.started = time.perf_counter()

    def training_step(self, batch: Tensors) -> Tensor:
        loss = self.loss(self.network(batch[self.network.reads]), batch)
        self.losses.append(loss.detach())
        return loss

    def on_train_epoch_end(self) -> None:
        loss = float(self.trainer.strategy.reduce(torch.stack(self.losses).mean()))
        if not math.isfinite(loss):
            raise FloatingPointError(f"the loss is {loss} in epoch {self.current_epoch + 1}; lower optimizer.lr")
        seconds, seen = time.perf_counter() - self.started, math.prod(self._batches()) * self.trainer.world_size
        row = {"epoch": self.current_epoch + 1, "train_loss": loss} | self.score("val")
        self.history.append(row | {"seconds": seconds, "samples_per_second": seen / seconds})
        if self.trainer.is_global_zero:
            self.on_epoch(self.history[-1])

    @torch.no_grad()
    def score(self, split: str) -> dict[str, float]:
        """Mean errors over a split. Each process takes its own share, unpadded, so every sample counts once."""
        self.network.eval()
        for buffer in self.network.buffers():  # each process has its own batch-norm statistics; the first's are saved
            if self.trainer.world_size > 1:
                torch.distributed.broadcast(buffer, 0)
        errors: list[dict[str, list[float]]] = []
        for batch in self._loader([(row, None) for row in self.samples.cache.rows(split).tolist()], 32):
            batch = {name: value.to(self.device) for name, value in batch.items()}
            measured = self.network.measure(self.network(batch[self.network.reads]), batch)
            errors.append({name: values.tolist() for name, values in measured.items()})
        self.network.train()
        if self.trainer.world_size > 1:
            shares: list[Any] = [None] * self.trainer.world_size
            torch.distributed.all_gather_object(shares, errors)
            errors = [part for share in shares for part in share]
        joined = {name: np.concatenate([part[name] for part in errors]) for name in errors[0]}
        means = {f"{split}_{name}": float(values.mean()) for name, values in joined.items()}
        return means | {f"{split}_samples": len(next(iter(joined.values())))}

    def on_save_checkpoint(self, checkpoint: dict[str, Any]) -> None:
        checkpoint["history"] = self.history

    def on_load_checkpoint(self, checkpoint: dict[str, Any]) -> None:
        self.history = checkpoint["history"]
