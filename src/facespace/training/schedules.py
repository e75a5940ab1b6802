"""How the learning rate changes over a training."""

import math
from typing import Any

from torch.optim import Optimizer
from torch.optim.lr_scheduler import LambdaLR, ReduceLROnPlateau

from facespace.errors import InputError, check_choice
from facespace.training.building import factory, make

LENGTHS = ("total_steps", "total_iters", "T_max")  # what torch's schedulers call the length of a training


def warm_up_and_fall(optimizer: Optimizer, total_steps: int, warm_up: float, end: float) -> LambdaLR:
    """Up to the full rate over the share `warm_up` of the steps, then a straight line down to `end` times that."""
    rising = max(1, math.ceil(total_steps * warm_up))
    return LambdaLR(optimizer, lambda step: min((step + 1) / rising, 1 - (1 - end) * min(1, step / total_steps)))


def scheduler_config(spec: dict[str, Any], optimizer: Optimizer, steps: int, epochs: int) -> dict[str, Any]:
    """The `scheduler` setting as Lightning takes it. A scheduler that asks for the training's length is told it."""
    spec = dict(spec)
    interval, monitor = spec.pop("interval", None), spec.pop("monitor", None)
    if interval is None:
        told = factory("scheduler", spec, **dict.fromkeys(LENGTHS)).keywords.keys() - spec.keys()  # type: ignore[attr-defined]
        interval = "step" if told else "epoch"
    check_choice("scheduler.interval", interval, ["step", "epoch"])
    lengths = dict.fromkeys(LENGTHS, steps if interval == "step" else epochs)
    scheduler = make("scheduler", spec, optimizer, **lengths)
    if isinstance(scheduler, ReduceLROnPlateau) != bool(monitor):
        raise InputError("ReduceLROnPlateau needs scheduler.monitor, such as val_nme, and no other scheduler takes one")
    return {"scheduler": scheduler, "interval": interval, "monitor": monitor}
