"""One training, from config to an exported model. Pipeline stages and sweeps both call `train`."""

import hashlib
import json
import logging
import os
import shutil
import sys
import warnings
from collections.abc import Mapping
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any

import pytorch_lightning as pl
import torch.utils.deterministic
from filelock import BaseFileLock, FileLock, Timeout
from hydra.utils import instantiate

from facespace.datasets.cache import Cache
from facespace.formats.files import digest, files_in, staged
from facespace.landmarks.shipped import model_path
from facespace.training import hardware
from facespace.training.export import start_from
from facespace.training.module import Learner
from facespace.training.networks import Network
from facespace.training.results import write_results
from facespace.training.samples import Samples
from facespace.training.tracking import Run
from facespace.workspace.code import code_digest, targets_in
from facespace.workspace.root import scratch


class EveryEpoch(pl.callbacks.Checkpoint):
    """Replaces one checkpoint after each epoch, by a rename, so that a kill at any moment leaves a whole one."""

    def __init__(self, path: Path) -> None:
        self.path = path

    def on_train_epoch_end(self, trainer: pl.Trainer, pl_module: pl.LightningModule) -> None:
        trainer.save_checkpoint(self.path.with_suffix(".partial"), weights_only=False)
        if trainer.is_global_zero:
            self.path.with_suffix(".partial").replace(self.path)


def train(config: dict[str, Any], out: Path, name: str, tags: Mapping[str, str] | None = None) -> dict[str, float]:
    """Train as `config` says, log one MLflow run called `name`, fill `out`, and return the final metrics.

    An interrupted training with the same name, settings, data and code goes on from its last epoch.
    """
    dataset = config["dataset"]  # a stage's cache, or a `_target_` that makes one
    cache = instantiate(dataset) if "_target_" in dataset else dataset["cache"]
    return hardware.on_every_device(config["trainer"], _train, config, Cache(cache), out, name, dict(tags or {}))


def build(config: dict[str, Any], cache: Cache) -> tuple[Samples, Network]:
    """The samples and the untrained network that `config` describes."""
    make_samples, make_network = (
        instantiate(config[key], _convert_="all", _partial_=True) for key in ("samples", "network")
    )
    samples = make_samples(cache, config["seed"], config.get("augment"))
    return samples, make_network(samples)


def _claim(identity: str) -> tuple[Path, BaseFileLock]:
    """The checkpoint folder of a training, locked. An identical one that is running at the same time gets its own."""
    name = hashlib.sha256(identity.encode()).hexdigest()[:20]
    scratch("checkpoints").mkdir(parents=True, exist_ok=True)
    for twin in count():
        lock = FileLock(scratch("checkpoints") / f"{name}-{twin}-rank{os.environ.get('RANK', 0)}.lock")
        with suppress(Timeout):
            lock.acquire(blocking=False)
            break
    return scratch("checkpoints") / f"{name}-{twin}", lock


def _train(config: dict[str, Any], cache: Cache, out: Path, name: str, tags: dict[str, str]) -> dict[str, float]:
    start = model_path(config["start_from"]) if config["start_from"] else None
    inputs = {
        "data_digest": digest(files_in(cache.folder)),
        "code_digest": code_digest([__name__, *targets_in(config)]),
        "start_digest": digest([start]) if start else "none",
    }
    state, lock = _claim(json.dumps([config, inputs, name, tags.get("sweep")], sort_keys=True))
    run = None
    if hardware.is_first_process():
        state.mkdir(parents=True, exist_ok=True)
        note = state / "run"
        run = Run(name, tags | inputs | {"data": cache.source["variant"]}, note.read_text() if note.exists() else None)
        note.write_text(run.id)
        run.log_params(config)

    def on_epoch(row: dict[str, float]) -> None:
        assert run is not None
        run.log_metrics({key: value for key, value in row.items() if key != "epoch"}, int(row["epoch"]))
        if row["seconds"] > 5 or row["epoch"] % max(1, config["epochs"] // 10) == 0:
            figures = "  ".join(f"{key} {value:.4g}" for key, value in row.items() if key != "epoch")
            print(f"{name}: epoch {row['epoch']}/{config['epochs']}  {figures}", file=sys.stderr, flush=True)

    try:
        hardware.keep_freed_memory()
        hardware.share_cores(config["trainer"])
        pl.seed_everything(config["seed"], verbose=False)
        samples, network = build(config, cache)
        if start:
            start_from(network, start)
        learner = Learner(network, instantiate(config["loss"], _partial_=True), samples, config, on_epoch)
        metrics = _fit(learner, config, state / "last.ckpt")
        if run:
            with staged(out) as draft:
                write_results(learner, metrics, draft, run)
            run.end("FINISHED")
            shutil.rmtree(state)
    except BaseException as error:
        if run:
            run.end("FAILED" if isinstance(error, Exception) else "KILLED")
        raise
    finally:
        lock.release()
    return metrics


def _fit(learner: Learner, config: dict[str, Any], checkpoint: Path) -> dict[str, float]:
    for chatty in ("pytorch_lightning", "lightning_fabric"):
        logging.getLogger(chatty).setLevel(logging.ERROR)
    warnings.filterwarnings("ignore", module="pytorch_lightning")
    settings = config["trainer"]
    trainer = pl.Trainer(
        accelerator=settings["accelerator"],
        devices=settings["devices"],
        num_nodes=settings["nodes"],
        strategy="ddp" if settings["devices"] * settings["nodes"] > 1 else "auto",
        precision=hardware.precision(settings, config["bf16"]),
        max_epochs=config["epochs"],
        callbacks=[EveryEpoch(checkpoint)],
        deterministic="warn",
        logger=False,
        enable_progress_bar=False,
        enable_model_summary=False,
        use_distributed_sampler=False,
        reload_dataloaders_every_n_epochs=1,
    )
    # A debugging aid that `deterministic` turns on, and that slows every allocation.
    torch.utils.deterministic.fill_uninitialized_memory = False  # type: ignore[attr-defined]
    trainer.fit(learner, ckpt_path=checkpoint if checkpoint.exists() else None)
    learner.to(trainer.strategy.root_device)  # Lightning has moved it back to the CPU
    return learner.score("val") | (learner.score("test") if len(learner.samples.cache.rows("test")) else {})
