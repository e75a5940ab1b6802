"""A network's size and work, counted from its ONNX file by way of ONNX Runtime's profile of one run."""

import math
import tempfile
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import onnxruntime

from facespace.formats.files import read_json

# The places of a layer's kernel and bias among its inputs. In an integer layer, scales and zero points lie between.
CONVOLUTIONS = {"Conv": (1, 2), "ConvInteger": (1,), "QLinearConv": (3, 8)}
PRODUCTS = {"Gemm": (1, 2), "MatMul": (1,), "MatMulInteger": (1,), "QGemm": (3, 6), "QLinearMatMul": (3,)}


class Layer(NamedTuple):
    """An operation, the shapes of its inputs and of its first output, and how many bytes of the inputs are stored."""

    operation: str
    inputs: list[list[int]]
    output: list[int]
    stored: int
    on_floats: bool


def network_cost(path: Path, size: tuple[int, ...]) -> dict[str, int]:
    """The `parameters`, and the `multiply_adds` of one pass over an image of `size` (width, height).

    Batch norms count as folded into their convolutions, as they run.
    """
    layers = _layers(path, np.zeros((1, size[1], size[0], 3), np.uint8))
    return {"parameters": sum(map(_parameters, layers)), "multiply_adds": sum(map(_multiply_adds, layers))}


def _layers(path: Path, images: np.ndarray) -> list[Layer]:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level, options.enable_profiling = 1, 3, True
    # Higher levels pad the channels, and prepacking hides the kernels' shapes.
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
    options.add_session_config_entry("session.disable_prepacking", "1")
    with tempfile.TemporaryDirectory() as folder:
        options.profile_file_prefix = str(Path(folder, "profile"))
        session = onnxruntime.InferenceSession(path.read_bytes(), options, ["CPUExecutionProvider"])
        session.run(None, {"image": images})
        events = read_json(session.end_profiling())
    return [_layer(event["args"]) for event in events if "input_type_shape" in event.get("args", {})]


def _layer(record: dict[str, Any]) -> Layer:
    inputs = [pair for typed in record["input_type_shape"] for pair in typed.items()]
    (output,) = record["output_type_shape"][0].values()
    on_floats = all(kind == "float" for kind, _ in inputs)
    return Layer(record["op_name"], [shape for _, shape in inputs], output, int(record["parameter_size"]), on_floats)


def _parameters(layer: Layer) -> int:
    if layer.on_floats:
        return layer.stored // 4
    places = (CONVOLUTIONS | PRODUCTS | {"DequantizeLinear": (0,)}).get(layer.operation, ())
    count = sum(math.prod(layer.inputs[place]) for place in places if place < len(layer.inputs))
    return count if count <= layer.stored else 0  # more than is stored: these inputs are another layer's results


def _multiply_adds(layer: Layer) -> int:
    outputs = math.prod(layer.output)
    if layer.operation in CONVOLUTIONS:
        kernel = layer.inputs[CONVOLUTIONS[layer.operation][0]]
        return outputs * math.prod(kernel[1:])
    if layer.operation == "ConvTranspose":
        return math.prod(layer.inputs[0]) * math.prod(layer.inputs[1][1:])
    return outputs * layer.inputs[0][-1] if layer.operation in PRODUCTS else 0
