"""A finished training's figures, drawn from its folder and added to its MLflow run."""

import csv
from pathlib import Path

import numpy as np

from facespace.figures import learning
from facespace.figures.canvas import save_figure
from facespace.training.folder import SHOWN
from facespace.training.tracking import Run

PHOTOS = "batch.png"


def draw_training(trained: Path, out: Path, upload_photos: bool = False) -> None:
    """Draw the curves, a batch and the filters into `out`. The batch stays on this machine unless `upload_photos`."""
    with (trained / "curves.csv").open(encoding="utf-8-sig", newline="") as file:
        history = [{name: float(cell or "nan") for name, cell in row.items()} for row in csv.DictReader(file)]
    figures = {"curves.png": learning.curves(history)}
    with np.load(trained / SHOWN) as shown:
        if "images" in shown:
            images = list(shown["images"])
            figures[PHOTOS] = learning.batch(images, [shown[f"marks{number}"] for number in range(len(images))])
        if "kernels" in shown:
            figures["filters.png"] = learning.filters(shown["kernels"])
        is_synthetic = shown["variant"] == "synthetic"
    for name, figure in figures.items():
        save_figure(figure, out / name, is_synthetic)
    if run := Run.of_training(trained):
        run.log_files(out / name for name in figures if name != PHOTOS or run.is_local or upload_photos)
