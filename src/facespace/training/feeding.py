"""Batches for each epoch and process."""

import math
from collections.abc import Sequence
from typing import Any

import pytorch_lightning as pl
import torch
from torch.utils.data import DataLoader

from facespace.training import hardware
from facespace.training.heads import Tensors
from facespace.training.samples import Key, Samples

SCORING_BATCH = 32


class Feed(pl.LightningDataModule):
    """`batch` is the total over all processes. An epoch's last, smaller batch is left out."""

    def __init__(self, samples: Samples, batch: int, settings: dict[str, Any]) -> None:
        super().__init__()
        self.samples, self.batch, self.settings = samples, batch, settings
        self._rank, self._processes, self._device = 0, 1, torch.device("cpu")

    def setup(self, stage: str) -> None:
        assert self.trainer is not None
        self._rank, self._processes = self.trainer.global_rank, self.trainer.world_size
        self._device = self.trainer.strategy.root_device

    def train_dataloader(self) -> DataLoader[Tensors]:
        assert self.trainer is not None
        keys, processes = self.samples.epoch(self.trainer.current_epoch), self._processes
        own_batch = max(1, min(self.batch, len(keys)) // processes)
        whole_batches = len(keys) // (own_batch * processes)
        workers = hardware.workers(self.settings, self._device)
        return self._loader(keys[: whole_batches * own_batch * processes], own_batch, workers)

    def val_dataloader(self) -> DataLoader[Tensors]:
        return self.scoring("val")

    def scoring(self, split: str) -> DataLoader[Tensors]:
        """A split of every set, unaugmented. A few samples come twice, so that each process has as many."""
        sets, processes = self.samples.sets, self._processes
        rows = [row for name in (split, *(f"{split}_{other}" for other in sets.mixed)) for row in sets.rows(name)]
        padded = (rows * processes)[: math.ceil(len(rows) / processes) * processes]
        return self._loader([(int(row), None) for row in padded], SCORING_BATCH)

    def _loader(self, keys: Sequence[Key], batch: int, workers: int = 0) -> DataLoader[Tensors]:
        samples: Any = self.samples
        own, pin = keys[self._rank :: self._processes], self._device.type == "cuda"
        return DataLoader(samples, batch, sampler=own, num_workers=workers, pin_memory=pin, generator=torch.Generator())
