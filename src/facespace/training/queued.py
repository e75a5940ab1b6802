"""Naming a stage's MLflow run when DVC runs it as an experiment."""

import os
import subprocess
from typing import Any

from ruamel.yaml import YAML

from facespace.training.tracking import flatten


def name_and_sweep(model: str, params: dict[str, Any]) -> tuple[str, dict[str, str]]:
    """The run's name and tags. An experiment is named by how it differs from its commit, and grouped by that commit."""
    baseline = os.environ.get("DVC_EXP_BASELINE_REV")
    if not baseline:
        return model, {}
    shown = subprocess.run(["git", "show", f"{baseline}:./params.yaml"], capture_output=True, check=False)
    before = dict(flatten(YAML(typ="safe").load(shown.stdout) or params))
    mine = (f"{model}.", "seed", "trainer.")
    changed = [f"{k}={v}" for k, v in flatten(params) if k.startswith(mine) and before.get(k) != v]
    name = " ".join([model, *(item.removeprefix(f"{model}.") for item in changed[:4])])
    return name, {"sweep": f"dvc-exp-{baseline[:7]}", "dvc_experiment": os.environ.get("DVC_EXP_NAME", "")}
