"""Rewriting an exported network so that its backbone runs on 8-bit integers. The head stays in floats."""

from copy import deepcopy
from typing import Any

import numpy as np
import onnx
from onnx import helper, numpy_helper

from facespace.export.calibrate import KEEPS_LEVELS, Layer, Levels, attributes_of, calibrate, layers_of
from facespace.export.kernels import PACKED_PIXELS, TO_PIXELS, TO_PLANES, IntegerKernel, integer_kernel, packed
from facespace.training.networks import GREY_LEVEL, GREY_SPREAD
from facespace.training.weights import weights_in_graph

SAME = 0  # in a Reshape, keeps an axis as long as it was


def quantise(model: onnx.ModelProto, images: np.ndarray) -> onnx.ModelProto:
    """A copy of `model` for features in the ranges that they have on the `uint8` `images`."""
    model = deepcopy(model)
    graph, layers = model.graph, layers_of(model.graph)
    writer = _Writer(graph, calibrate(model, layers, images))
    by_first_node = {layer[0].name: layer for layer in layers}
    in_backbone = {node.name for layer in layers for node in layer}
    for node in graph.node:
        layer = by_first_node.get(node.name)
        if layer is layers[0]:
            writer.stem(layers[0], images.shape[1:3])
        elif layer:
            writer.layer(layer, is_last=layer is layers[-1])
        elif node.name not in in_backbone:
            writer.nodes.append(node)
    weights = [numpy_helper.from_array(value, name) for name, value in writer.weights.items()]
    graph.CopyFrom(helper.make_graph(_needed(writer.nodes, graph), graph.name, graph.input, graph.output, weights))
    model.opset_import.append(helper.make_opsetid("com.microsoft", 1))
    return model


def _needed(nodes: list[onnx.NodeProto], graph: onnx.GraphProto) -> list[onnx.NodeProto]:
    """The nodes that the outputs depend on. The stem reads bytes, so those that made floats of them go."""
    needed, kept = {output.name for output in graph.output}, []
    for node in reversed(nodes):
        if needed.intersection(node.output) or node.op_type == "Identity":  # an Identity names a weight for torch
            needed.update(node.input)
            kept.append(node)
    return kept[::-1]


class _Writer:
    """Collects the integer graph's nodes and weights. A layer's output keeps its name."""

    def __init__(self, graph: onnx.GraphProto, levels: dict[str, Levels]) -> None:
        self.floats, self.levels = weights_in_graph(graph), levels
        self.any_size = any(side.dim_param for side in graph.input[0].type.tensor_type.shape.dim)
        self.weights = {weight.name: numpy_helper.to_array(weight) for weight in graph.initializer}
        self.nodes: list[onnx.NodeProto] = []

    def layer(self, layer: Layer, is_last: bool) -> None:
        """Any layer after the stem. A ReLU needs no node: its output's lowest level stands for zero."""
        node, name = layer[0], layer[-1].output[0]
        output = None if is_last else name  # the last layer's name goes to its floats, which the head reads
        if node.op_type == "Resize" and not self.any_size:
            self._enlarge(node.input[0], name)
        elif node.op_type in KEEPS_LEVELS:
            self.nodes.append(node)
        elif node.op_type == "Add":
            terms = [part for term in node.input for part in (term, *self._scale(term))]
            output = self._add("QLinearAdd", [*terms, *self._scale(name)], output, domain="com.microsoft")
        else:
            kernel = self._kernel(layer)
            stored = self._store(node.input[1], kernel)
            output = self._convolve(node.input[0], layer, stored, kernel, attributes_of(node), output)
        if is_last:
            self._add("DequantizeLinear", [output, *self._scale(name)], name)

    def stem(self, layer: Layer, size: tuple[int, int]) -> None:
        """The first convolution, on the image's own bytes. Its float kernel stays in the file, for torch."""
        node, settings = layer[0], attributes_of(layer[0])
        self.levels[node.input[0]] = Levels(1 / GREY_SPREAD, GREY_LEVEL, np.ones(3), size, np.zeros(3), np.eye(3))
        kernel, pixels = self._kernel(layer), "image"
        filters, _, side, _ = kernel.levels.shape
        if size[1] % PACKED_PIXELS == 0 and settings["strides"] == [2, 2] and side in (3, 5, 7):
            kernel, settings = packed(kernel, settings["pads"][0])
            pixels = self._add("Reshape", [pixels, (SAME, SAME, -1, 3 * PACKED_PIXELS)])
        planes = self._add("Transpose", [pixels], perm=TO_PLANES)
        features = self._convolve(planes, layer, kernel.levels, kernel, settings)
        cells = self._add("Transpose", [features], perm=TO_PIXELS)
        unpacked = self._add("Reshape", [cells, (SAME, SAME, -1, filters)])
        self._add("Transpose", [unpacked], layer[-1].output[0], perm=TO_PLANES)

    def _enlarge(self, source: str, name: str) -> None:
        """ONNX Runtime resizes byte by byte, but gathers whole cells, which is faster."""
        cells = self._add("Transpose", [source], perm=TO_PIXELS)
        for axis in (2, 1):
            before, after = self.levels[source].size[axis - 1], self.levels[name].size[axis - 1]
            cells = self._add("Gather", [cells, np.arange(after) * before // after], axis=axis)
        self._add("Transpose", [cells], name, perm=TO_PLANES)

    def _kernel(self, layer: Layer) -> IntegerKernel:
        convolution, norm = layer[:2]
        gamma, beta, mean, variance = (self.floats[name] for name in norm.input[1:])
        gain = gamma / np.sqrt(variance + attributes_of(norm)["epsilon"])
        before, after = self.levels[convolution.input[0]], self.levels[layer[-1].output[0]]
        return integer_kernel(self.floats[convolution.input[1]], gain, beta - gain * mean, before, after)

    def _store(self, name: str, kernel: IntegerKernel) -> str:
        """Replace a float kernel by the three factors from which `weights_in_graph` makes it again."""
        del self.weights[name]
        self.weights[f"{name}:levels"] = kernel.levels
        self.weights[f"{name}:rows"] = kernel.rows
        self.weights[f"{name}:columns"] = kernel.columns
        return f"{name}:levels"

    def _convolve(
        self,
        source: str,
        layer: Layer,
        levels: str | np.ndarray,
        kernel: IntegerKernel,
        settings: dict[str, Any],
        output: str | None = None,
    ) -> str:
        before, after = self._scale(layer[0].input[0]), self._scale(layer[-1].output[0])
        inputs = [source, *before, levels, kernel.steps, np.int8(0), *after, kernel.bias]
        return self._add("QLinearConv", inputs, output, **settings)

    def _scale(self, name: str) -> list[Any]:
        return [np.float32(self.levels[name].step), np.uint8(self.levels[name].zero)]

    def _add(self, kind: str, inputs: list[Any], output: str | None = None, **attributes: Any) -> str:
        """Append a node whose inputs are names or constants, and return the name of its output."""
        name = f"integer:{len(self.nodes)}"
        names = [value if isinstance(value, str) else f"{name}:{place}" for place, value in enumerate(inputs)]
        for input_name, value in zip(names, inputs, strict=True):
            if not isinstance(value, str):
                self.weights[input_name] = np.asarray(value)
        self.nodes.append(helper.make_node(kind, names, [output or name], name, **attributes))
        return output or name
