from pathlib import Path

import numpy as np
import pytest
import torch

import facespace as fs
from facespace.datasets.caching import Entry, write_cache
from facespace.experiments.overrides import composed_training
from facespace.landmarks.model import LandmarkModel
from facespace.landmarks.shipped import model_path
from facespace.training import starting
from facespace.training.assembly import build
from facespace.training.sets import open_sets


def started(model, cache, path, *overrides):
    settings = ["profile=full", "network.backbone.pretrained=false", "augment=wild", f"dataset.cache={cache}"]
    settings += ["~mix.wider", "~mix.turned", "~mix.taught"]
    config = composed_training([f"model={model}", *settings, *overrides])
    samples, network = build(config, open_sets(config))
    starting.start_from(network, samples, path)
    return samples, network.eval()


def points_of(network, item):
    return network(torch.from_numpy(item["image"][None]))["points"][0].detach().numpy()


@pytest.mark.parametrize("name", ["accurate", "fast"])
def test_torch_loads_the_shipped_weights_back(workspace, name):
    samples, network = started(name, "faces", model_path(name))
    item = samples[0, None]
    assert np.abs(points_of(network, item) - LandmarkModel(model_path(name)).network.run(item["image"])[0]).mean() < 0.5


def test_a_new_schemes_head_places_its_points_before_any_training(workspace, monkeypatch):
    monkeypatch.setattr(starting, "REGRESSION_CROPS", 160)
    samples, network = started("fast", "imm", model_path("fast"))
    items = [samples[row, None] for row in samples.sets.rows("val")]
    assert np.mean([np.hypot(*(points_of(network, i) - i["points"]).T).mean() / i["scale"] for i in items]) < 0.06


def test_as_many_points_in_another_order_do_not_keep_the_old_head(workspace, tmp_path, monkeypatch):
    monkeypatch.setattr(starting, "REGRESSION_CROPS", 96)
    faces = open_sets({"mix": {}, "dataset": {"cache": "faces"}})
    entries = [Entry(faces.image(row), faces.labels[row, ::-1], split) for row, split in enumerate(faces.splits)]
    write_cache(tmp_path / "set", entries, fs.Scheme.from_dict({"points": 68}), faces.record())
    samples, network = started("fast", tmp_path / "set", model_path("fast"))
    item = samples[samples.sets.rows("val")[0], None]
    assert np.hypot(*(points_of(network, item) - item["points"]).T).mean() < 0.06 * item["scale"]


def test_weights_that_do_not_fit_are_named(workspace, tmp_path):
    with pytest.raises(fs.InputError, match=r"fast\.onnx: its backbone is not"):
        started("accurate", "faces", model_path("fast"))
    for name in ("w.safetensors", "w.onnx"):
        Path(tmp_path, name).write_text("no weights")
        with pytest.raises(fs.InputError, match=f"{name}: not an? "):
            started("fast", "faces", tmp_path / name)
