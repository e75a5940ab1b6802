"""Eigenfaces, beside scikit-learn and OpenCV."""

from functools import partial

import cv2
import numpy as np
from sklearn.decomposition import PCA

import facespace as fs
from benchmarks.harness import command, process, race
from benchmarks.inputs import drawn, folder_of

STREAM = """import numpy as np, facespace as fs
faces, random = np.load("faces.npy"), np.random.default_rng(0)
def mixed():
    a, b = faces[random.integers(len(faces), size=2)]
    return np.roll(a // 2 + b // 2, random.integers(-3, 4, 2), (0, 1))
fs.Eigenfaces.fit((mixed() for _ in range({count})), 50)"""


def run() -> None:
    faces = [drawn(who) for who in range(400)]
    images = np.array([image[..., 1] for image, _ in faces])
    rows = images.reshape(400, -1).astype(np.float32)
    peers = {
        "scikit-learn `PCA`": lambda: PCA(50).fit(rows),
        "`cv2.PCACompute`": lambda: cv2.PCACompute(rows, None, maxComponents=50),
    }
    race("eigenfaces, 400 x 75,000, 50 components", partial(fs.Eigenfaces.fit, images, 50), peers, rounds=3)
    np.save("faces.npy", [cv2.resize(image, (100, 100)) for image, _ in faces])
    for count in (5000, 50_000):
        process(f"eigenfaces, {count:,} streamed at 100x100x3", "Python", "-c", STREAM.format(count=count))
    for count in (200, 2000):
        command(
            f"eigenfaces fit, {count} photos",
            f"eigenfaces fit {folder_of(f'f{count}', count, faces, True)} --out m.npz",
        )
    command("eigenfaces reconstruct", "eigenfaces reconstruct m.npz f200/0.jpg --out r.png")
