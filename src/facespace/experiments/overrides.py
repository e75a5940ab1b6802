"""The overrides of `facespace train`, and the settings that they give."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import hydra
from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.core.override_parser.types import Override

from facespace.errors import InputError, blame
from facespace.workspace.checks import check_training
from facespace.workspace.settings import compose

INDIRECT = ("profile", "recipe", "own_data")  # a training reads these only through interpolation
DEFAULT_MODEL = "detector"


def parse(overrides: Sequence[str]) -> list[Override]:
    """Hydra's reading of each override."""
    with blame("overrides", hydra.errors.HydraException):
        return OverridesParser.create().parse_overrides(list(overrides))


def training_settings(config: dict[str, Any]) -> dict[str, Any]:
    """The part of a composed `train.yaml` that the training itself is given."""
    return {key: value for key, value in config.items() if key not in (*INDIRECT, "upload_photos")}


def model_name(overrides: Sequence[str]) -> str:
    """The last choice of `model`."""
    return [DEFAULT_MODEL, *(item.removeprefix("model=") for item in overrides if item.startswith("model="))][-1]


def composed_training(overrides: Sequence[str]) -> dict[str, Any]:
    """`conf/train.yaml` with `overrides`, none of which may be without effect."""
    config = compose(Path(), "train", overrides)
    settings = training_settings(config)
    check_training(settings)
    for item, override in zip(overrides, parse(overrides), strict=True):
        if override.key_or_group.partition(".")[0] in INDIRECT:
            without = compose(Path(), "train", [other for other in overrides if other != item])
            if without != config and training_settings(without) == settings:
                raise InputError(f"{item} has no effect on a training of `{model_name(overrides)}`")
    return config
