"""A network's weights on disk: the floats that a training leaves, or what an exported model holds."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file
from torch import Tensor, nn

from facespace.errors import InputError, blame
from facespace.formats.saved import HEADER_KEY, VERSION, check_header


def save_weights(path: Path, network: nn.Module, header: dict[str, Any]) -> None:
    """Write a network's state, with the header that its export will carry."""
    state = {name: value.detach().cpu().contiguous() for name, value in network.state_dict().items()}
    save_file(state, path, {HEADER_KEY: json.dumps(header | {"version": VERSION})})


def read_weights(path: Path) -> tuple[dict[str, Tensor], dict[str, Any]]:
    """The weights of a `.safetensors` or `.onnx` file under their names in torch, and its header."""
    with blame(path):
        weights, metadata = _read_safetensors(path) if path.suffix == ".safetensors" else _read_onnx(path)
        if HEADER_KEY not in metadata:
            raise InputError("not weights that facespace saved")
        header = json.loads(metadata[HEADER_KEY])
        check_header(header, header["kind"])
    return weights, header


def _read_safetensors(path: Path) -> tuple[dict[str, Tensor], dict[str, str]]:
    try:
        with safe_open(path, "pt") as file:
            return {name: file.get_tensor(name) for name in file.keys()}, file.metadata() or {}  # noqa: SIM118
    except SafetensorError:
        raise InputError("not a safetensors file, or a damaged one") from None


def _read_onnx(path: Path) -> tuple[dict[str, Tensor], dict[str, str]]:
    import onnx
    from google.protobuf.message import DecodeError

    try:
        model = onnx.load(path, format="protobuf", load_external_data=False)
    except DecodeError:
        raise InputError("not an ONNX file, or a damaged one") from None
    found = weights_in_graph(model.graph)
    weights = {name.removeprefix("network."): torch.tensor(value).float() for name, value in found.items()}
    return weights, {entry.key: entry.value for entry in model.metadata_props}


def weights_in_graph(graph: Any) -> dict[str, np.ndarray]:
    """An ONNX graph's weights by name, with integer kernels as the floats that they stand for, before normalisation."""
    from onnx import numpy_helper

    found = {weight.name.removesuffix(":half"): numpy_helper.to_array(weight) for weight in graph.initializer}
    for name in [name.removesuffix(":rows") for name in found if name.endswith(":rows")]:
        found[name] = found[f"{name}:levels"] * found[f"{name}:rows"] / found[f"{name}:columns"]
    for node in graph.node:  # the exporter stores equal weights once
        if node.op_type == "Identity" and node.input[0] in found:
            found[node.output[0]] = found[node.input[0]]
    return {name: value for name, value in found.items() if ":" not in name}
