"""The integer export beside floats and ONNX Runtime's own quantiser: `python -m benchmarks.quantiser WORKSPACE`.

For the workspace's `accurate` and `fast`, or the trainings' folders that follow, it prints each form's validation NME
and time for a pass.
"""

import contextlib
import logging
import statistics
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import onnx
import torch
from onnxruntime import quantization

import facespace  # noqa: F401 (turns telemetry off)
from facespace.export.graph import export_onnx
from facespace.export.models import CALIBRATION_IMAGES
from facespace.formats.onnx_model import OnnxModel
from facespace.training.assembly import reopen

# ONNX Runtime's settings. Both keep kernels to 7 bits, as ours does, and leave the head in floats.
THEIRS = {
    "ONNX Runtime, MinMax": quantization.CalibrationMethod.MinMax,
    "ONNX Runtime, Percentile": quantization.CalibrationMethod.Percentile,
}
ROUNDS = 25


class Images(quantization.CalibrationDataReader):
    def __init__(self, images: np.ndarray) -> None:
        self.feeds = iter({"image": image[None]} for image in images)

    def get_next(self) -> dict | None:
        return next(self.feeds, None)


def their_export(floats: Path, out: Path, images: np.ndarray, method: quantization.CalibrationMethod) -> None:
    quantization.quant_pre_process(floats, out, skip_symbolic_shape=True)  # folds the normalisations
    prepared = onnx.load(out)
    backbone = [node.name for node in prepared.graph.node if "/backbone/" in node.name]
    with contextlib.redirect_stdout(sys.stderr):
        quantization.quantize_static(
            prepared,
            out,
            Images(images),
            quantization.QuantFormat.QOperator,
            per_channel=True,
            reduce_range=True,
            activation_type=quantization.QuantType.QUInt8,
            nodes_to_quantize=backbone,
            calibrate_method=method,
        )


def compare(trained: Path, folder: Path) -> None:
    _, samples, network, header = reopen(trained)
    items = [samples[row, None] for row in samples.sets.rows("val")]
    examples = torch.from_numpy(np.array([item["image"] for item in items[:8]]))
    images = np.array([item["image"] for item in samples.drawn(CALIBRATION_IMAGES)])
    paths = {name: folder / f"{number}.onnx" for number, name in enumerate(["floats", "facespace", *THEIRS])}
    export_onnx(network, network.exports, examples, header, paths["floats"])
    export_onnx(network, network.exports, examples, header, paths["facespace"], images)
    for name, method in THEIRS.items():
        their_export(paths["floats"], paths[name], images, method)

    models = {name: OnnxModel(path, "landmarks", threads=1) for name, path in paths.items()}
    seconds: dict[str, list[float]] = {name: [] for name in models}
    for name in [*models] * ROUNDS:
        for item in items[:20]:
            start = time.perf_counter()
            models[name].run(item["image"])
            seconds[name].append(time.perf_counter() - start)
    for name, model in models.items():
        errors = [np.hypot(*(model.run(item["image"])[0] - item["points"]).T).mean() / item["scale"] for item in items]
        milliseconds = 1000 * statistics.median(seconds[name])
        print(f"| `{trained.name}` | {name} | {100 * np.mean(errors):.3f} | {milliseconds:.2f} ms |", flush=True)


if __name__ == "__main__":
    logging.disable(logging.WARNING)
    print("| Model | Export | Validation NME | One pass, one thread |\n|---|---|--:|--:|")
    with contextlib.chdir(sys.argv[1]), tempfile.TemporaryDirectory() as scratch:
        for trained in sys.argv[2:] or ("weights/accurate", "weights/fast"):
            compare(Path(trained), Path(scratch))
