"""Exporting a finished training."""

from pathlib import Path
from typing import Any

import numpy as np
import torch

from facespace.chernoff.space import ShapeSpace
from facespace.errors import InputError
from facespace.export.graph import export_onnx
from facespace.export.registry import log_model
from facespace.training.assembly import reopen
from facespace.training.autoencoder import Autoencoder
from facespace.training.networks import Network
from facespace.training.samples import Samples

CHECKED_SAMPLES = 8  # of the validation split
CALIBRATION_IMAGES = 128  # augmented training images, whose features set the ranges of the integers
SHAPE_TOLERANCE = 1e-4  # in face widths; float32 gives about a hundredth of that


def export_training(trained: Path, out: Path) -> Path:
    """Save the network of the folder `trained` in the folder `out`, checked against torch, and return the file.

    The model is logged to the training's MLflow run too.
    """
    config, samples, network, header = reopen(trained)
    checked = [samples[row, None][network.reads] for row in samples.sets.rows("val")[:CHECKED_SAMPLES]]
    examples = torch.from_numpy(np.array(checked))
    wants_integers = config["network"].get("int8", False)
    if isinstance(network, Autoencoder):
        if wants_integers:
            raise InputError("network.int8 has no effect on the autoencoder")
        path = out / "model.npz"
        shape_space(network, samples, examples).save(path, header["source"])
    else:
        path = out / "model.onnx"
        _export_network(network, samples, examples, header, path, wants_integers)
    log_model(trained, path, header)
    return path


def _export_network(
    network: Network, samples: Samples, examples: torch.Tensor, header: dict[str, Any], path: Path, int8: bool
) -> None:
    calibration = np.array([item["image"] for item in samples.drawn(CALIBRATION_IMAGES)]) if int8 else None
    export_onnx(network, network.exports, examples, header, path, calibration)


@torch.no_grad()
def shape_space(network: Autoencoder, samples: Samples, examples: torch.Tensor) -> ShapeSpace:
    """The autoencoder as plain arrays, unless their answers differ from torch's on `examples`."""
    mean = network.mean.double().numpy()
    down, down_bias = (weight.double().numpy() for weight in network.encoder.parameters())
    up, up_bias = (weight.double().numpy() for weight in network.decoder.parameters())
    shapes = samples.sets.labels[samples.sets.rows("train")]
    space = ShapeSpace.of(down, down_bias - down @ mean, up, up_bias + mean - up.sum(1) / 2, shapes)
    answers = space.decode(space.encode(examples.numpy())).reshape(examples.shape)
    difference = np.abs(answers - network(examples)["shape"].numpy()).max()
    if not difference <= SHAPE_TOLERANCE:
        raise ArithmeticError(f"the exported autoencoder differs from torch by {difference:.3g}")
    return space
