"""One training, from settings to float weights. Pipeline stages and sweeps both call `train`."""

import json
import shutil
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pytorch_lightning as pl

from facespace.formats.files import digest, files_in, read_json, staged, write_json
from facespace.training import hardware
from facespace.training.assembly import build, build_loss, reopen
from facespace.training.callbacks import Row
from facespace.training.feeding import Feed
from facespace.training.fitting import Fit
from facespace.training.folder import RUN_FILE, WEIGHTS, weights_file
from facespace.training.module import Learner
from facespace.training.outputs import header_of, write_curves, write_shown
from facespace.training.resuming import RUN_NOTE, claimed
from facespace.training.sets import Sets, open_sets
from facespace.training.starting import start_from
from facespace.training.store import refuse_sqlite_on_a_cluster
from facespace.training.tracking import Run
from facespace.training.weights import save_weights
from facespace.workspace.checks import check_training
from facespace.workspace.code import code_digest, names_in
from facespace.workspace.root import use_workspace_modules

Metrics = dict[str, float]
SLOW_EPOCH = 5  # seconds; of quicker epochs, only one in ten is shown


def train(config: dict[str, Any], out: Path, name: str, tags: Mapping[str, str], test: bool = True) -> Metrics:
    """Train as `config` says, log one MLflow run called `name`, fill `out`, and return the final metrics.

    An interrupted training with the same name, settings, data and code goes on from its last epoch.
    """
    use_workspace_modules()
    check_training(config)
    refuse_sqlite_on_a_cluster(config["trainer"]["nodes"])
    sets = open_sets(config)
    for missing in sets.left_out:
        print(f"{name}: {missing} is missing, so it is left out.", file=sys.stderr)
    return hardware.on_every_device(config["trainer"], _train, config, sets, out, name, dict(tags), test)


def input_digests(config: dict[str, Any], sets: Sets) -> dict[str, str]:
    """What decides a training's result, besides its settings."""
    return {
        "data_digest": digest(path for cache in sets.caches for path in files_in(cache.folder)),
        "code_digest": code_digest([f"{__name__}.train", *names_in(config)]),
        "start_digest": digest([weights_file(config["start_from"])]) if config["start_from"] else "none",
    }


def _train(config: dict[str, Any], sets: Sets, out: Path, name: str, tags: dict[str, str], test: bool) -> Metrics:
    hardware.keep_freed_memory()
    hardware.share_cores(config["trainer"])
    pl.seed_everything(config["seed"], verbose=False)
    samples, network = build(config, sets)
    started_from = start_from(network, samples, weights_file(config["start_from"])) if config["start_from"] else None
    learner = Learner(network, build_loss(config["loss"]), sets.splits, config)
    learner.check_optimizer()
    feed = Feed(samples, config["batch"], config["trainer"])

    inputs = input_digests(config, sets)
    with claimed("checkpoints", json.dumps([config, inputs, name, tags.get("sweep")], sort_keys=True)) as state:
        fit = Fit(config, state)
        facts = {"data": sets.main.source["variant"], "precision": fit.trainer.precision}
        facts |= {f"data_{other}": variant for other, variant in sets.record().get("mixed", {}).items()}
        with _tracked(state, name, tags | inputs | facts, config) as run:
            if run:
                fit.history.on_epoch = lambda row: _report(row, run, name, config["epochs"])
            fit.run(learner, feed)
            metrics = learner.score(feed.scoring("val")) | (_test_scores(learner, feed) if test else {})
            if run:
                with staged(out) as draft:
                    draft.mkdir()
                    save_weights(draft / WEIGHTS, network, header_of(samples, network, started_from))
                    write_json(draft / RUN_FILE, {"id": run.id, "model": tags["model"], "inputs": inputs})
                    _write_results(draft, config, metrics, fit, run)
                    write_shown(draft, samples, network)
    return metrics


@contextmanager
def _tracked(state: Path, name: str, tags: dict[str, str], config: dict[str, Any]) -> Iterator[Run | None]:
    """The training's MLflow run, in the process that logs. It ends as the block does."""
    if not hardware.is_first_process():
        yield None
        return
    note = state / RUN_NOTE
    run = Run.start(name, tags, note.read_text() if note.exists() else None)
    note.write_text(run.id)
    try:
        run.log_params(config)
        yield run
    except BaseException as error:
        run.end("FAILED" if isinstance(error, Exception) else "KILLED")
        raise
    run.end("FINISHED")


def _report(row: Row, run: Run, name: str, epochs: int) -> None:
    figures = {key: value for key, value in row.items() if key != "epoch" and not key.endswith("_samples")}
    run.log_metrics(figures, int(row["epoch"]))
    if row["seconds"] > SLOW_EPOCH or row["epoch"] % max(1, epochs // 10) == 0:
        shown = "  ".join(f"{key} {value:.4g}" for key, value in figures.items())
        print(f"{name}: epoch {row['epoch']}/{epochs}  {shown}", file=sys.stderr, flush=True)


def _test_scores(learner: Learner, feed: Feed) -> Metrics:
    scores = learner.score(feed.scoring("test"))
    return {feed.samples.test_name + key.removeprefix("test"): value for key, value in scores.items()}


def _write_results(folder: Path, config: dict[str, Any], metrics: Metrics, fit: Fit, run: Run) -> None:
    write_json(folder / "config.json", config)
    write_json(folder / "metrics.json", metrics)
    timing = write_curves(folder, fit.history.rows)
    run.log_metrics(metrics | timing, len(fit.history.rows))
    run.log_files(sorted(folder.iterdir()))
    if fit.kept_checkpoints.exists():
        shutil.move(fit.kept_checkpoints, folder)


def add_test_scores(folder: Path) -> Metrics:
    """Score a training that ran without its test set, record that in its folder and run, and return all its metrics."""
    config, samples, network, _ = reopen(folder)
    feed = Feed(samples, config["batch"], config["trainer"])
    scores = _test_scores(Learner(network, build_loss(config["loss"]), samples.sets.splits, config), feed)
    metrics = read_json(folder / "metrics.json") | scores
    write_json(folder / "metrics.json", metrics)
    if run := Run.of_training(folder):
        run.log_metrics(scores)
    return metrics
