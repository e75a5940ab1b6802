"""An exported network: an ONNX file whose metadata holds the same kind of header as a saved `.npz`."""

import ctypes
import json
import os
import weakref
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime

from facespace.errors import InputError, blame
from facespace.formats.saved import HEADER_KEY, check_header
from facespace.parallel import WORKERS

onnxruntime.disable_telemetry_events()  # for a program that imported ONNX Runtime before facespace

_models: "weakref.WeakSet[OnnxModel]" = weakref.WeakSet()


def _never_close_sessions() -> None:
    """Closing a session waits for its threads, which a forked child lacks, so the child would hang at exit."""
    for model in _models:
        ctypes.pythonapi.Py_IncRef(ctypes.py_object(model.session))


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_never_close_sessions)


class OnnxModel:
    """Runs a network of `kind` on one image at a time, on `threads` threads or else every core."""

    def __init__(self, path: str | Path, kind: str, threads: int | None = None) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads or WORKERS
        options.log_severity_level = 3
        options.add_session_config_entry("session.force_spinning_stop", "1")  # leave the cores free between runs
        with blame(path):
            content = Path(path).read_bytes()
            try:
                self.session = onnxruntime.InferenceSession(content, options, ["CPUExecutionProvider"])
                self.header: dict[str, Any] = json.loads(self.session.get_modelmeta().custom_metadata_map[HEADER_KEY])
            except Exception:  # ONNX Runtime's errors share no narrower base
                raise InputError("not a model that facespace exported, or a damaged one") from None
            check_header(self.header, kind)
        _models.add(self)

    def run(self, image: np.ndarray) -> list[np.ndarray]:
        """The network's outputs for one `uint8` image `(H, W, 3)`."""
        return [output[0] for output in self.session.run(None, {"image": image[None]})]
