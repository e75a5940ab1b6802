"""The samples, network and loss that a training's settings describe."""

import inspect
from collections.abc import Callable
from copy import deepcopy
from pathlib import Path
from typing import Any

from facespace.errors import InputError
from facespace.formats.files import read_json
from facespace.training.building import factory, make
from facespace.training.folder import WEIGHTS
from facespace.training.networks import Network
from facespace.training.samples import Samples
from facespace.training.sets import Sets, open_sets
from facespace.training.weights import read_weights
from facespace.workspace.root import use_workspace_modules


def build(config: dict[str, Any], sets: Sets) -> tuple[Samples, Network]:
    """The samples and the untrained network."""
    augment = config.get("augment")
    if augment and "augment" not in inspect.signature(factory("samples", config["samples"])).parameters:
        raise InputError(f"`augment` has no effect on {config['samples']['_target_']}")
    samples = make("samples", config["samples"], sets, config["seed"], augment=augment or {})
    network = {key: value for key, value in config["network"].items() if key != "int8"}  # that one is the export's
    return samples, make("network", network, samples)


def build_loss(spec: dict[str, Any]) -> Callable[..., Any]:
    """A function of the output and the batch, or an instance of a class that is called with them."""
    loss: Any = factory("loss", spec)
    if inspect.isclass(loss.func):
        return make("loss", spec)
    try:
        inspect.signature(loss).bind("output", "batch")
    except TypeError as error:
        raise InputError(f"loss: {spec['_target_']} must take the output and the batch: {error}") from None
    return loss


def reopen(folder: Path) -> tuple[dict[str, Any], Samples, Network, dict[str, Any]]:
    """The settings, the samples, the trained network and its header, from a training's folder."""
    use_workspace_modules()
    config = read_json(folder / "config.json")
    unloaded = deepcopy(config)
    if unloaded["network"].get("backbone", {}).get("pretrained"):
        unloaded["network"]["backbone"]["pretrained"] = False  # those weights would only be replaced
    samples, network = build(unloaded, open_sets(config))
    weights, header = read_weights(folder / WEIGHTS)
    network.load_state_dict(weights)
    return config, samples, network.eval(), header
