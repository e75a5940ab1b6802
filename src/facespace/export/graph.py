"""A network as one ONNX file that ONNX Runtime runs, checked against torch."""

import io
import json
import sys
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper
from torch import Tensor, nn

from facespace.export.quantise import quantise
from facespace.formats.files import staged
from facespace.formats.onnx_model import OnnxModel
from facespace.formats.saved import HEADER_KEY, VERSION

TOLERANCE = 0.01  # of the largest output
# A finder's outputs are small numbers. So much moves a score by at most 0.025, and a region by a tenth of its side.
FINDER_INTEGER_TOLERANCE = 0.1


class _Outputs(nn.Module):
    def __init__(self, network: nn.Module, names: tuple[str, ...]) -> None:
        super().__init__()
        self.network, self.names = network, names

    def forward(self, images: Tensor) -> tuple[Tensor, ...]:
        output = self.network(images)
        return tuple(output[name] for name in self.names)


def export_onnx(
    network: nn.Module,
    outputs: tuple[str, ...],
    examples: Tensor,
    header: dict[str, Any],
    path: Path,
    calibration: np.ndarray | None = None,
) -> None:
    """Save `network`, unless the file's answers differ from torch's on `examples`.

    With `calibration` images its backbone runs on integers, if it can and the answers then agree on average.
    """
    module, graph = _Outputs(network, outputs).eval(), io.BytesIO()
    axes = {"image": {1: "height", 2: "width"}} if header["kind"] == "finder" else None
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(  # unfolded, so that the weights keep their names; ONNX Runtime folds them as it loads
            module,
            (examples[:1],),
            graph,  # type: ignore[arg-type]
            input_names=["image"],
            output_names=list(outputs),
            dynamic_axes=axes,
            do_constant_folding=False,
            opset_version=18,
            dynamo=False,
        )
    model = onnx.load_from_string(graph.getvalue())
    helper.set_model_props(model, {HEADER_KEY: json.dumps(header | {"version": VERSION})})
    with torch.no_grad():
        expected = module(examples)[0].numpy()

    allowed = TOLERANCE * max(np.abs(expected).max(), 1)

    def save(candidate: onnx.ModelProto, summary: Callable[[np.ndarray], Any], most: float) -> None:
        _halve_weights(candidate.graph)
        with staged(path) as draft:
            onnx.save(candidate, draft)
            exported = OnnxModel(draft, header["kind"])
            difference = summary(np.abs([exported.run(image)[0] for image in examples.numpy()] - expected))
            if not difference <= most:
                raise ArithmeticError(f"the exported model differs from torch by {difference:.3g}")

    if calibration is not None:
        try:
            on_average = FINDER_INTEGER_TOLERANCE if header["kind"] == "finder" else allowed
            return save(quantise(model, calibration), np.mean, on_average)
        except (NotImplementedError, ArithmeticError) as error:
            print(f"network.int8 is not applied, and the model runs on floats: {error}", file=sys.stderr)
    return save(model, np.max, allowed)


def _halve_weights(graph: onnx.GraphProto) -> None:
    """Store float kernels as float16, which halves the file; they are cast back once, on loading."""
    for weight in graph.initializer:
        if len(weight.dims) == 4 and ":" not in weight.name:
            name = weight.name
            weight.CopyFrom(numpy_helper.from_array(numpy_helper.to_array(weight).astype(np.float16), f"{name}:half"))
            graph.node.insert(0, helper.make_node("Cast", [weight.name], [name], to=onnx.TensorProto.FLOAT))
