import json
import sys
from itertools import count
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

import facespace as fs
from facespace.datasets.caching import Entry, write_cache
from facespace.experiments.overrides import composed_training, training_settings
from facespace.geometry.regions import region_of
from facespace.training.run import train
from facespace.workspace.create import create_workspace

# A network that trains in a fraction of a second, on crops around the face.
SMALL = (
    "model=nose dataset.cache=faces samples.size=[48,48] samples.only=null samples.framing=upright +samples.margin=1.2 "
    "network.backbone.widths=[12,24] network.backbone.kernels=[3,3] network.head.hidden=null batch=8 epochs=2"
)


@pytest.fixture(scope="session")
def caches(drawn, tmp_path_factory):
    """A workspace with 36 drawn people as the caches `faces`, `regions`, `five` (WIDER's points) and `imm`."""
    folder = tmp_path_factory.mktemp("training") / "lab"
    create_workspace(folder, "tiny")
    ibug = fs.load_scheme("ibug68")
    forms = {
        "faces": ("ibug68", "ibug68", lambda points: points),
        "regions": ("ibug68", "ibug68", lambda points: region_of(points)[None]),
        "five": ("ibug68", "wider5", lambda points: np.vstack([ibug.eyes(points), points[[30, 48, 54]]])),
        "imm": ("imm58", "imm58", lambda points: points),
    }
    splits = ["train"] * 24 + ["val"] * 7 + ["test"] * 5
    for name, (drawn_as, scheme, labels) in forms.items():
        faces = [drawn(who, who % 5 / 4, scheme=drawn_as) for who in range(len(splits))]
        entries = [Entry(image, labels(points), split) for (image, points), split in zip(faces, splits, strict=True)]
        write_cache(folder / name, entries, fs.load_scheme(scheme), {"variant": "synthetic", "credit": f"Of {name}."})
    return folder


@pytest.fixture
def workspace(caches, monkeypatch):
    """Goes to that workspace, and gives the overrides of the small network."""
    monkeypatch.chdir(caches)
    monkeypatch.setattr("sys.path", list(sys.path))
    return SMALL.split()


_numbers = count()


@pytest.fixture
def trained(workspace):
    """Trains the small network with further overrides, up to its float weights."""

    def run(overrides="", base=workspace):
        out = Path("runs", f"test{next(_numbers)}")
        metrics = train(training_settings(composed_training([*base, *overrides.split()])), out, "t", {"model": "small"})
        curves = np.genfromtxt(out / "curves.csv", delimiter=",", names=True, encoding="utf-8-sig", ndmin=1)
        weights, run_id = (out / "weights.safetensors").read_bytes(), json.loads((out / "run.json").read_text())["id"]
        return SimpleNamespace(folder=out, metrics=metrics, curves=curves, weights=weights, run=run_id)

    return run
