"""Refusing settings that nothing would read. Hydra itself lets `+key=value` add anything."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import yaml

from facespace.errors import InputError

NEEDED = ("dataset", "samples", "network", "loss", "optimizer", "scheduler", "epochs", "batch", "seed", "trainer")
TRAINING_KEYS = (*NEEDED, "mix", "augment", "callbacks", "bf16", "start_from")
OPEN = ("datasets", "variant", "trainer", "synthetic")  # whoever reads these sections checks them


def check_keys(where: str, settings: Mapping[str, Any], known: Iterable[str], required: bool = False) -> None:
    """Refuse a key of the section `where` that is not `known` and, if they are `required`, the lack of one."""
    known, prefix = list(known), f"{where}." if where else ""
    for key in settings:
        if key not in known:
            raise InputError(f"nothing reads the setting {prefix}{key}; there are {', '.join(known)}")
    for key in known:
        if required and key not in settings:
            raise InputError(f"the setting {prefix}{key} is missing")


def check_training(settings: Mapping[str, Any], where: str = "") -> None:
    """Check the top level of one training's settings. Each `_target_` checks its own as it is built."""
    check_keys(where, settings, TRAINING_KEYS)
    prefix = f"{where}." if where else ""
    for key in NEEDED:
        if settings.get(key) is None:
            raise InputError(f"the setting {prefix}{key} is missing")
    for key in ("epochs", "batch"):
        if not isinstance(settings[key], int) or settings[key] < 1:
            raise InputError(f"{prefix}{key} must be a whole number from 1, not {settings[key]!r}")


def check_params(params: Mapping[str, Any], workspace: Path, models: Iterable[str]) -> None:
    """Refuse what an override added to the pipeline's settings outside the `models`, unless a user's stage names it."""
    conf = workspace / "conf"
    written = _read(conf / "shared.yaml") | _read(conf / "config.yaml")
    written |= {group: _read(conf / group / f"{params[group]['name']}.yaml") for group in ("profile", "recipe")}
    stages = _read(workspace / "dvc.yaml")["stages"].values()
    named = [item for stage in stages for item in stage.get("do", stage).get("params", []) if isinstance(item, str)]
    elsewhere = [*models, *(path.name for path in conf.iterdir()), *(item.partition(".")[0] for item in named)]
    _check_tree("", params, dict.fromkeys(elsewhere) | written)


def _read(path: Path) -> dict[str, Any]:
    return yaml.safe_load(path.read_text("utf-8")) if path.exists() else {"defaults": []}


def _check_tree(where: str, settings: Mapping[str, Any], written: Mapping[str, Any]) -> None:
    check_keys(where, settings, (key for key in written if key != "defaults"))
    for key, value in settings.items():
        is_whole = isinstance(written[key], dict) and "defaults" not in written[key]  # else other files add to it
        if is_whole and isinstance(value, dict) and key not in OPEN:
            _check_tree(f"{where}.{key}".lstrip("."), value, written[key])
