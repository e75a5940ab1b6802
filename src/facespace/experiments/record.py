"""The folder `release/`: what the run that made the shipped networks was, and what those networks score."""

import hashlib
import shutil
from pathlib import Path
from typing import Any

import yaml

from facespace.chernoff.faces import DECODER
from facespace.formats.files import read_json, staged, write_text
from facespace.landmarks import shipped

# In the order of their trials: each network is judged beside those before it that have passed.
SHIPPED = {name: shipped.FOLDER / f"{name}.onnx" for name in ("finder", "fast", "accurate", "portrait")}
SHIPPED["autoencoder"] = DECODER
Tables = dict[str, dict[str, dict[str, float]]]  # by the table's name, then by row and by column


def md5(path: Path) -> str:
    """A file's digest, as DVC records it."""
    return hashlib.md5(path.read_bytes(), usedforsecurity=False).hexdigest()


def read_yaml(path: Path) -> Any:
    """A file of a record or of a workspace."""
    return yaml.safe_load(path.read_text("utf-8"))


def write_yaml(path: Path, content: Any) -> None:
    """Keys keep their order, and each row of numbers is one line."""
    write_text(path, yaml.safe_dump(content, sort_keys=False, default_flow_style=None, width=200))


def recorded(folder: Path) -> dict[str, dict[str, Any]]:
    """The `path` and `md5` of each network that the `dvc.lock` in `folder` holds, by name."""
    stages = read_yaml(folder / "dvc.lock")["stages"]
    return {name: stages[f"export@{name}"]["outs"][0] for name in SHIPPED if f"export@{name}" in stages}


def write_record(workspace: Path, release: Path) -> None:
    """Replace `release` with the run's lock, settings and metrics, and each training's time."""
    with staged(release) as draft:
        shutil.copytree(workspace / "results/metrics", draft / "metrics")
        for name in ("dvc.lock", "params.yaml"):
            shutil.copyfile(workspace / name, draft / name)
        timings = sorted(workspace.glob("weights/*/timing.json"))
        write_yaml(draft / "timings.yaml", {path.parent.name: read_json(path) for path in timings})
