"""Comparing two models on a labelled set, and the bootstrap alone."""

import numpy as np
from scipy import stats

import facespace as fs
from benchmarks.harness import command, race
from benchmarks.inputs import folder_of, portraits
from facespace.landmarks.bootstrap import RESAMPLES, paired_difference


def run() -> None:
    for count in (30, 300):
        folder = folder_of(f"set{count}", count, portraits((640, 480)), True)
        job = f"compare two models, {count} photos"
        command(job, f"evaluate {folder} --model accurate --model fast --errors errors.csv")
        race(job, lambda folder=folder: fs.evaluate(folder, "accurate", "fast").to_dict(), rounds=1)
    for count in (689, 6890):  # 300-W's full test set, and ten times that
        _bootstrap(np.random.default_rng(0).normal(size=count))


def _bootstrap(differences: np.ndarray) -> None:
    photos = np.arange(len(differences))
    scipys = {"SciPy": lambda: stats.bootstrap([differences], np.mean, n_resamples=RESAMPLES, method="percentile")}
    race(f"a bootstrap interval, {len(differences):,} faces", lambda: paired_difference(differences, photos), scipys)
