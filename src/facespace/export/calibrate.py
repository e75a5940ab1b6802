"""Choosing how each feature map of an exported backbone is stored in 8 bits.

ONNX Runtime's own quantiser gives a map one range, so a few wide channels leave the others a handful of levels. Here
each channel has a width of its own, which the kernels before and after it absorb.
"""

from copy import deepcopy
from dataclasses import dataclass
from typing import Any

import numpy as np
import onnx
import onnxruntime

Layer = list[onnx.NodeProto]  # a convolution, sum, pool or resize, then any normalisation and ReLU
KEEPS_LEVELS = ("MaxPool", "Resize")
INTEGER_LAYERS = {"Conv BatchNormalization", "Conv BatchNormalization Relu", "Add", "Add Relu", *KEEPS_LEVELS}


@dataclass(frozen=True)
class Levels:
    """A value in channel `c` is `(level - zero) * step * widths[c]`. The statistics are of those values."""

    step: float
    zero: int
    widths: np.ndarray
    size: tuple[int, int]  # rows and columns
    means: np.ndarray
    covariance: np.ndarray


def layers_of(graph: onnx.GraphProto) -> list[Layer]:
    """The backbone's layers, in order. Raises `NotImplementedError` unless each has an integer form."""
    ends: dict[str, Layer] = {}
    for node in (node for node in graph.node if "/backbone/" in node.name and node.input):
        if node.op_type in ("BatchNormalization", "Relu") and node.input[0] in ends:
            ends[node.output[0]] = [*ends.pop(node.input[0]), node]
        elif node.op_type != "Shape" and (not ends or ends.keys() & set(node.input)):
            ends[node.output[0]] = [node]
    layers, shapes = list(ends.values()), {weight.name: weight.dims for weight in graph.initializer}
    for layer in layers:
        node, kinds = layer[0], " ".join(part.op_type for part in layer)
        fits = kinds in INTEGER_LAYERS and (layer is layers[0] or node.input[0] in ends)
        if fits and node.op_type == "Conv":
            (filters, depth, *_), groups = shapes.get(node.input[1], (0, 0)), attributes_of(node)["group"]
            plain = depth == 3 if layer is layers[0] else groups == 1 or (groups, depth) == (filters, 1)
            fits = plain and len(node.input) == 2
        elif fits:
            fits = layer is not layers[-1] and (node.op_type != "Add" or node.input[1] in ends)
        if not fits:
            raise NotImplementedError(f"{node.name} ({kinds}) has no integer form")
    return layers


def attributes_of(node: onnx.NodeProto) -> dict[str, Any]:
    """A node's settings, by name."""
    return {attribute.name: onnx.helper.get_attribute_value(attribute) for attribute in node.attribute}


def calibrate(model: onnx.ModelProto, layers: list[Layer], images: np.ndarray) -> dict[str, Levels]:
    """Levels for each layer's output, by its name, that span what it is on the `uint8` `images`."""
    names = [layer[-1].output[0] for layer in layers]
    sizes, low, high, means, products = _observe(model, names, images)
    tied = {name: {name} for name in names}  # a sum adds channel to channel, so its terms share their widths
    for name, (node, *_) in zip(names, layers, strict=True):
        if node.op_type != "Conv":
            group = tied[name].union(*(tied.get(source, ()) for source in node.input))
            tied |= dict.fromkeys(group, group)
    levels: dict[str, Levels] = {}
    for name, (node, *_) in zip(names, layers, strict=True):
        reach = np.max([np.maximum(high[other], -low[other]) for other in tied[name]], 0)
        widths = np.maximum(reach / max(np.median(reach), 1e-3), 1) if name != names[-1] else np.ones_like(reach)
        least, most = (low[name] / widths).min(), max((high[name] / widths).max(), 1e-3)
        step, zero = (most - least) / 255, round(255 * least / (least - most))
        if node.op_type in KEEPS_LEVELS:
            step, zero = levels[node.input[0]].step, levels[node.input[0]].zero
        covariance = products[name] - np.outer(means[name], means[name])
        levels[name] = Levels(step, zero, widths, sizes[name], means[name], covariance)
    return levels


def _observe(model: onnx.ModelProto, names: list[str], images: np.ndarray) -> list[dict[str, Any]]:
    """For the maps `names`: their size, each channel's lowest, highest and mean value, and its mean products."""
    model = deepcopy(model)
    model.graph.output.extend(onnx.ValueInfoProto(name=name) for name in names)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # its idle threads would spin against NumPy's
    session = onnxruntime.InferenceSession(model.SerializeToString(), options, ["CPUExecutionProvider"])
    seen: list[dict[str, Any]] = [{}, {}, {}, {}, {}]
    sizes, low, high, means, products = seen
    for image in images:
        for name, features in zip(names, session.run(names, {"image": image[None]}), strict=True):
            sizes[name], cells = features.shape[2:], features.reshape(features.shape[1], -1)
            low[name] = np.minimum(low.get(name, 0), cells.min(1))
            high[name] = np.maximum(high.get(name, 0), cells.max(1))
            means[name] = means.get(name, 0) + cells.mean(1, float) / len(images)
            products[name] = products.get(name, 0) + (cells @ cells.T).astype(float) / (cells.shape[1] * len(images))
    return seen
