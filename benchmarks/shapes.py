"""Face spaces and measures, beside the usual Python: SciPy's Procrustes in a loop, then scikit-learn's PCA."""

from functools import partial

import numpy as np
from scipy.spatial import procrustes
from sklearn.decomposition import PCA

import facespace as fs
from benchmarks.harness import command, race
from benchmarks.inputs import drawn, folder_of


def _usual(shapes: np.ndarray) -> PCA:
    mean = shapes[0]
    for _ in range(3):
        aligned = np.array([procrustes(mean, shape)[1] for shape in shapes])
        mean = aligned.mean(0)
    return PCA(20).fit(aligned.reshape(len(shapes), -1))


def run() -> None:
    faces, random = [drawn(who) for who in range(100)], np.random.default_rng(0)
    for count in (100, 10_000):
        shapes = np.array([faces[k % 100][1] for k in range(count)]) + random.normal(0, 0.5, (count, 68, 2))
        peers = {"SciPy `procrustes` and scikit-learn `PCA`": partial(_usual, shapes)}
        race(f"a face space of {count:,} shapes", partial(fs.FaceSpace.fit, shapes, None, 20), peers, rounds=3)
        race(f"measures of {count:,} shapes", partial(fs.measure, shapes, axis=(shapes[::2], shapes[1::2])), rounds=3)
    for count in (100, 1000):
        folder = folder_of(f"f{count}", count, faces, True)
        command(f"measure, {count:,} photos with points", f"measure {folder} --out m.csv")
        command(f"shapes fit, {count:,} photos with points", f"shapes fit {folder} --out s.npz")
    command("shapes sample, 100 faces", "shapes sample s.npz --out new --count 100")
