"""The files of a training's folder. This module loads no training library."""

from pathlib import Path

from facespace.landmarks.shipped import model_path
from facespace.workspace.root import workspace_root

WEIGHTS = "weights.safetensors"
RUN_FILE = "run.json"  # its MLflow run's id, its model's name, and the digests of its inputs
SHOWN = "shown.npz"  # what its figures show, training photos included


def weights_file(start_from: str) -> Path:
    """The file that `start_from` means. In a folder, a training's floats come before an export."""
    places = [place for place in (Path(start_from), workspace_root() / start_from) if place.exists()]
    if not places:
        return model_path(start_from)
    if (places[0] / WEIGHTS).is_file():
        return places[0] / WEIGHTS
    return places[0] if places[0].suffix == ".safetensors" else model_path(places[0])
