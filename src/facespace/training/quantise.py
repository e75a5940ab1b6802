"""Rewriting an exported network so that its backbone runs on 8-bit integers. The head stays in floats."""

from copy import deepcopy
from typing import Any

import numpy as np
import onnx
from onnx import helper, numpy_helper

from facespace.training.calibrate import KEEPS_LEVELS, Layer, Levels, attributes_of, calibrate, layers_of

GREY_LEVEL, GREY_SPREAD = 115, 58  # a network sees (level - GREY_LEVEL) / GREY_SPREAD
PEAK = 63  # of a kernel. An x86 CPU without VNNI adds two products in 16 bits, which a higher peak could overflow
TO_PLANES, TO_PIXELS = (0, 3, 1, 2), (0, 2, 3, 1)


def quantise(model: onnx.ModelProto, images: np.ndarray) -> onnx.ModelProto:
    """A copy of `model` for features in the ranges that they have on the `uint8` `images`."""
    model = deepcopy(model)
    graph, layers = model.graph, layers_of(model.graph)
    writer = _Writer(graph, calibrate(model, layers, images))
    starts, inner = {layer[0].name: layer for layer in layers}, {node.name for layer in layers for node in layer}
    for node in graph.node:
        if node.name == layers[0][0].name:
            writer.stem(layers[0], images.shape[1:3])
        elif node.name in starts:
            writer.layer(starts[node.name], is_last=starts[node.name] is layers[-1])
        elif node.name not in inner:
            writer.nodes.append(node)
    needed, kept = {output.name for output in graph.output}, []
    for node in reversed(writer.nodes):  # the stem reads bytes, so the nodes that made floats of them go
        if needed.intersection(node.output) or node.op_type == "Identity":
            needed.update(node.input)
            kept.append(node)
    weights = [numpy_helper.from_array(value, name) for name, value in writer.weights.items()]
    graph.CopyFrom(helper.make_graph(kept[::-1], graph.name, graph.input, graph.output, weights))
    model.opset_import.append(helper.make_opsetid("com.microsoft", 1))
    return model


def weights_of(graph: onnx.GraphProto) -> dict[str, np.ndarray]:
    """A graph's weights by name, with integer kernels as the floats that they stand for, before normalisation."""
    found = {weight.name.removesuffix(":half"): numpy_helper.to_array(weight) for weight in graph.initializer}
    for name in [name.removesuffix(":rows") for name in found if name.endswith(":rows")]:
        found[name] = found[f"{name}:levels"] * found[f"{name}:rows"] / found[f"{name}:columns"]
    for node in graph.node:  # the exporter stores equal weights once
        if node.op_type == "Identity" and node.input[0] in found:
            found[node.output[0]] = found[node.input[0]]
    return {name: value for name, value in found.items() if ":" not in name}


class _Writer:
    """Collects the integer graph's nodes and weights. A layer's output keeps its name."""

    def __init__(self, graph: onnx.GraphProto, levels: dict[str, Levels]) -> None:
        self.floats, self.levels = weights_of(graph), levels
        self.any_size = any(side.dim_param for side in graph.input[0].type.tensor_type.shape.dim)
        self.weights = {weight.name: numpy_helper.to_array(weight) for weight in graph.initializer}
        self.nodes: list[onnx.NodeProto] = []

    def _add(self, kind: str, inputs: list[Any], output: str | None = None, **attributes: Any) -> str:
        """Append a node whose inputs are names or constants, and return the name of its output."""
        name = f"integer:{len(self.nodes)}"
        constants = {f"{name}:{k}": np.asarray(value) for k, value in enumerate(inputs) if not isinstance(value, str)}
        names = [value if isinstance(value, str) else f"{name}:{k}" for k, value in enumerate(inputs)]
        self.weights |= constants
        self.nodes.append(helper.make_node(kind, names, [output or name], name, **attributes))
        return output or name

    def _scale(self, name: str) -> list[Any]:
        return [np.float32(self.levels[name].step), np.uint8(self.levels[name].zero)]

    def layer(self, layer: Layer, is_last: bool) -> None:
        """A ReLU needs no node: its output's lowest level stands for zero."""
        node, name = layer[0], layer[-1].output[0]
        source, output = node.input[0], None if is_last else name
        if node.op_type == "Resize" and not self.any_size:  # ONNX Runtime resizes by bytes, but gathers whole cells
            cells = self._add("Transpose", [source], perm=TO_PIXELS)
            for axis in (2, 1):
                before, after = self.levels[source].size[axis - 1], self.levels[name].size[axis - 1]
                cells = self._add("Gather", [cells, np.arange(after) * before // after], axis=axis)
            self._add("Transpose", [cells], name, perm=TO_PLANES)
        elif node.op_type in KEEPS_LEVELS:
            self.nodes.append(node)
        elif node.op_type == "Add":
            terms = [part for term in node.input for part in (term, *self._scale(term))]
            output = self._add("QLinearAdd", [*terms, *self._scale(name)], output, domain="com.microsoft")
        else:
            kernel, steps, bias = self._kernel(layer)
            del self.weights[node.input[1]]
            self.weights[f"{node.input[1]}:levels"] = kernel
            inputs = [source, *self._scale(source), f"{node.input[1]}:levels", steps, np.int8(0), *self._scale(name)]
            output = self._add("QLinearConv", [*inputs, bias], output, **attributes_of(node))
        if is_last:
            self._add("DequantizeLinear", [output, *self._scale(name)], name)

    def stem(self, layer: Layer, size: tuple[int, int]) -> None:
        """The first convolution, on the image's own bytes. Its float kernel stays in the file, for torch.

        ONNX Runtime is slow on three channels, so four pixels in a row become one of twelve, which gives two outputs.
        """
        node, name, settings = layer[0], layer[-1].output[0], attributes_of(layer[0])
        self.levels[node.input[0]] = Levels(1 / GREY_SPREAD, GREY_LEVEL, np.ones(3), size, np.zeros(3), np.eye(3))
        kernel, steps, bias = self._kernel(layer)
        del self.weights[f"{node.input[1]}:rows"], self.weights[f"{node.input[1]}:columns"]
        pixels, count, side, pad = "image", len(kernel), kernel.shape[2], settings["pads"][0]
        if size[1] % 4 == 0 and settings["strides"] == [2, 2] and side in (3, 5, 7):
            groups = (side - pad + 9) // 4
            shifted = [np.pad(kernel, [(0, 0)] * 3 + [(k, 4 * groups - side - k)]) for k in (4 - pad, 6 - pad)]
            kernel = np.vstack(shifted).transpose(TO_PIXELS).reshape(2 * count, side, groups, 12).transpose(TO_PLANES)
            steps, bias = np.tile(steps, 2), np.tile(bias, 2)
            settings = {"strides": [2, 1], "pads": [pad, 1, pad, groups - 2]}
            pixels = self._add("Reshape", [pixels, (0, 0, -1, 12)])
        planes = self._add("Transpose", [pixels], perm=TO_PLANES)
        inputs = [planes, *self._scale(node.input[0]), kernel, steps, np.int8(0), *self._scale(name), bias]
        pixels = self._add("Transpose", [self._add("QLinearConv", inputs, **settings)], perm=TO_PIXELS)
        self._add("Transpose", [self._add("Reshape", [pixels, (0, 0, -1, count)])], name, perm=TO_PLANES)

    def _kernel(self, layer: Layer) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """A convolution with its normalisation, as an integer kernel, the step of each filter and an integer bias."""
        node, norm = layer[:2]
        before, after, kernel = self.levels[node.input[0]], self.levels[layer[-1].output[0]], self.floats[node.input[1]]
        gamma, beta, mean, variance = (self.floats[name] for name in norm.input[1:])
        gain = gamma / np.sqrt(variance + attributes_of(norm)["epsilon"])
        shape = (-1, kernel.shape[1], 1, 1)  # of a value for each input channel, whether or not it is depthwise
        columns = before.widths.reshape(shape)
        rows = np.abs(kernel * columns).max((1, 2, 3)) / PEAK
        rows = np.maximum(rows, 1e-12) * np.where(gain < 0, -1, 1)
        levels = _rounded(kernel * columns / rows[:, None, None, None], before)
        self.weights |= {f"{node.input[1]}:rows": rows[:, None, None, None], f"{node.input[1]}:columns": columns}
        drift = ((levels * rows[:, None, None, None] / columns - kernel) * before.means.reshape(shape)).sum((1, 2, 3))
        bias = (beta - gain * (mean + drift)) / after.widths
        # A dead filter's step is next to nothing, and its bias would not fit in 32 bits.
        steps = np.maximum(rows * gain / after.widths, np.abs(bias) / before.step / 2**30 + 1e-20)
        return levels.astype(np.int8), steps.astype(np.float32), np.rint(bias / steps / before.step).astype(np.int32)


def _rounded(kernel: np.ndarray, inputs: Levels) -> np.ndarray:
    """Whole numbers, an input channel at a time, with each error made up for in the later channels that vary with it.

    This is the method of GPTQ (Frantar, Ashkboos, Hoefler and Alistarh, 2023).
    """
    if kernel.shape[1] == 1:
        return np.rint(kernel)
    covariance = inputs.covariance / np.outer(inputs.widths, inputs.widths)
    damped = covariance + (0.02 * covariance.diagonal().mean() + 1e-6) * np.eye(len(covariance))
    upper = np.linalg.cholesky(np.linalg.inv(damped), upper=True)
    shares, exact = (upper / upper.diagonal()[:, None]).astype(np.float32), np.moveaxis(kernel, 1, 0)
    levels = exact.reshape(len(exact), -1).astype(np.float32)
    errors = np.zeros_like(levels)
    for channel, values in enumerate(levels):
        wanted = values - shares[:channel, channel] @ errors[:channel]
        levels[channel] = np.rint(wanted).clip(-PEAK, PEAK)
        errors[channel] = wanted - levels[channel]
    return np.moveaxis(levels.reshape(exact.shape), 0, 1)
