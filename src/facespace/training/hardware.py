"""Choosing precision and processes for the machine at hand."""

import ctypes
import os
import platform
import socket
from collections.abc import Callable
from typing import Any

import torch
from torch.distributed.launcher.api import LaunchConfig, elastic_launch

from facespace.errors import InputError
from facespace.parallel import CORES


def precision(settings: dict[str, Any], wants_bf16: bool) -> Any:
    """bf16 only where the hardware has it natively: emulated, it is slower than float32."""
    if torch.cuda.is_available() and settings["accelerator"] != "cpu":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = torch.cpu._is_avx512_bf16_supported() or torch.cpu._is_amx_tile_supported()
    return "bf16-mixed" if wants_bf16 and native else "32-true"


def keep_freed_memory() -> None:
    """Stop glibc from returning each step's large tensors to the system and faulting them in again (10% of a step)."""
    if platform.libc_ver()[0] == "glibc":
        trim_threshold, mmap_threshold = -1, -3
        for option in (trim_threshold, mmap_threshold):
            ctypes.CDLL(None).mallopt(option, 2**30)


def is_first_process() -> bool:
    """Whether this is the process that logs and writes."""
    return os.environ.get("RANK", "0") == "0"


def on_every_device(settings: dict[str, Any], function: Callable[..., Any], *arguments: Any) -> Any:
    """Call `function` in one process a device, started as `torchrun` would unless it already has.

    Lightning's own launcher reruns the whole command, which inside a sweep would rerun the sweep.
    """
    if not isinstance(settings["devices"], int) or settings["devices"] < 1:
        raise InputError(f"trainer.devices must count them, not be {settings['devices']!r}; CUDA_VISIBLE_DEVICES picks")
    if settings["nodes"] > 1 and "RANK" not in os.environ:
        raise InputError("with trainer.nodes above 1, start the command on each node with torchrun")
    if settings["devices"] == 1 or "RANK" in os.environ:
        return function(*arguments)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        address = f"127.0.0.1:{probe.getsockname()[1]}"
    launch = LaunchConfig(1, 1, settings["devices"], run_id="facespace", max_restarts=0, local_addr="127.0.0.1")
    launch.rdzv_backend, launch.rdzv_endpoint, launch.rdzv_configs["rank"] = "static", address, 0
    return elastic_launch(launch, function)(*arguments)[0]


def share_cores(settings: dict[str, Any]) -> None:
    """Give this process its part of the machine's cores."""
    if settings["threads"] or settings["devices"] > 1:
        torch.set_num_threads(settings["threads"] or max(1, CORES // settings["devices"]))


def workers(settings: dict[str, Any], device: torch.device) -> int:
    """Data-loader processes. A GPU starves without them; on a CPU they only compete with the training."""
    if settings["workers"] is not None:
        return settings["workers"]
    return 0 if device.type == "cpu" else min(8, max(1, CORES // settings["devices"] - 1))
