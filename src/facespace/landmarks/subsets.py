"""300-W's standard test sets, recognised by the folders in which its photos lie."""

from pathlib import Path

import numpy as np

PLACES = {
    ("helen", "testset"): "common",
    ("lfpw", "testset"): "common",
    ("ibug",): "challenging",
    ("helen", "trainset"): "training",
    ("lfpw", "trainset"): "training",
    ("afw",): "training",
}
TESTS = ("common", "challenging")


def subset_of(photo: Path) -> str:
    """`common`, `challenging`, `training`, `mirrored` for a copy that dlib's archive adds, or nothing."""
    folders = tuple(part.casefold() for part in photo.absolute().parent.parts)
    name = PLACES.get(folders[-2:]) or PLACES.get(folders[-1:], "")
    return "mirrored" if name and photo.stem.endswith("_mirror") else name


def standard_sets(subsets: np.ndarray) -> dict[str, np.ndarray]:
    """The rows of each test set that is there, and of the `full` set if both are."""
    rows = {name: np.flatnonzero(subsets == name) for name in TESTS if name in subsets}
    return rows | {"full": np.flatnonzero(np.isin(subsets, TESTS))} if len(rows) == len(TESTS) else rows
