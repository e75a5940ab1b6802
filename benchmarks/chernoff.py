"""Chernoff faces, beside the ChernoffFace package."""

from functools import partial

import numpy as np
import pandas as pd

import facespace as fs
from benchmarks.harness import command, peer, race


def ours(rows: np.ndarray) -> None:
    fs.ChernoffFaces.fit(rows).write(rows, "ours.png")


def theirs(package: object, rows: np.ndarray) -> None:
    from matplotlib import pyplot

    package.chernoff_face(data=rows, titles=list(map(str, range(len(rows)))), figsize=(20, 20)).savefig("theirs.png")
    pyplot.close("all")


def run() -> None:
    rows, package = np.random.default_rng(0).random((10_000, 16)), peer("ChernoffFace")
    for count in (100, 1000):
        peers = {"ChernoffFace": partial(theirs, package, rows[:count])} if package else {}
        race(f"Chernoff, {count} faces to PNG", partial(ours, rows[:count]), peers, rounds=2 if count < 1000 else 1)
    for suffix, usual in {"png": 100, "svg": 100, "pdf": 100, "html": 1000}.items():
        for count in (usual, 10 * usual):
            pd.DataFrame(rows[:count]).add_prefix("c").to_csv("t.csv", index=False)
            command(f"Chernoff, {count} rows to {suffix.upper()}", f"chernoff t.csv --out faces.{suffix}")
