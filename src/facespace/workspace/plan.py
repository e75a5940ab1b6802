"""Which stages a workspace's settings call for, and what each reads. `dvc.yaml` loops over this plan.

A model or a data set therefore needs no stage of its own, and an override that changes a training's data or its
starting weights changes its dependencies too.
"""

from collections.abc import Mapping
from pathlib import PurePosixPath
from typing import Any

SHIPPED_DIGEST = ".code/shipped"


def models_in(params: Mapping[str, Any]) -> list[str]:
    """The sections that describe a training. `own` is one only with `own_data`, and `portrait` only with epochs."""
    names = [name for name, section in params.items() if isinstance(section, Mapping) and "network" in section]
    is_wanted = {
        "own": params["own_data"] or "cache" in params["own"]["dataset"],
        "portrait": params["portrait"]["epochs"] is not None,
    }
    return [name for name in names if is_wanted.get(name, True)]


def settings_of(params: Mapping[str, Any], model: str) -> dict[str, Any]:
    """A model's section, with the seed and the trainer that all share unless it has its own."""
    section = params[model]
    return {"seed": params["seed"]} | section | {"trainer": params["trainer"] | section.get("trainer", {})}


def dataset_entry(params: Mapping[str, Any], name: str) -> dict[str, Any]:
    """A set's entry under `datasets`, with its `variant`."""
    return params["datasets"][name] | {"variant": params["variant"].get(name, "auto")}


def is_stage_output(path: object) -> bool:
    """Whether a setting names something that a stage makes."""
    return isinstance(path, str) and PurePosixPath(path).parts[:1] in (("data",), ("weights",), ("models",))


def plan(params: Mapping[str, Any]) -> dict[str, Any]:
    """The items of each `foreach` in `dvc.yaml`, and the files that stand for the studies' models."""
    trainings = {model: _training(params, model) for model in models_in(params)}
    return {
        "prepared": [name for name, entry in params["datasets"].items() if "prepare" in entry],
        "mixes": {
            f"{model}-{name}": {"cache": cache, "note": f"data/mixed/{model}/{name}"}
            for model in trainings
            for name, cache in _mixed(params[model]).items()
        },
        "heads": [model for model in trainings if model == "portrait"],
        "trainings": trainings,
        "exports": {model: files for model, files in trainings.items() if model != "own"},
        "own": {model: files for model, files in trainings.items() if model == "own"},
        "studies": {key: path if is_stage_output(path) else SHIPPED_DIGEST for key, path in params["studies"].items()},
    }


def _training(params: Mapping[str, Any], model: str) -> dict[str, str]:
    """What no stage makes is covered by the model's digest, which then stands in for it."""
    section, digest = params[model], f".code/model/{model}"
    cache, start = section["dataset"].get("cache"), section.get("start_from")
    return {
        "data": cache if is_stage_output(cache) else digest,
        "mixed": f"data/mixed/{model}" if _mixed(section) else digest,
        "start": _start_file(start) if is_stage_output(start) else digest,
        "model": f"models/{model}/model.{'npz' if 'latent' in section['network'] else 'onnx'}",
    }


def _mixed(section: Mapping[str, Any]) -> dict[str, str]:
    entries = {name: entry for name, entry in (section.get("mix") or {}).items() if isinstance(entry, Mapping)}
    return {name: e["cache"] for name, e in entries.items() if e.get("share") and is_stage_output(e.get("cache"))}


def _start_file(start: str) -> str:
    path = PurePosixPath(start)
    if path.suffix:
        return start
    return str(path / ("weights.safetensors" if path.parts[0] == "weights" else "model.onnx"))
