"""A continuum as a folder of numbered pictures, with a CSV that says how each was made."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path

import numpy as np

from facespace.errors import InputError
from facespace.formats.files import staged
from facespace.formats.images import write_image
from facespace.formats.spreadsheet import csv_text
from facespace.morphing.continuum import Look, Step
from facespace.parallel import in_parallel

RECORD = "frames.csv"


def check_replaceable(folder: Path, inputs: Sequence[Path]) -> None:
    """The folder is replaced whole, so it must be new, empty or an earlier continuum that is not an input."""
    if not folder.exists():
        return
    names = {path.name for path in folder.iterdir()} - {".DS_Store", "Thumbs.db"}
    earlier = RECORD in names and all(re.fullmatch(r"frame-\d+\.png", name) for name in names - {RECORD})
    if (names and not earlier) or any(path.resolve().parent == folder.resolve() for path in inputs):
        raise InputError(f"{folder}: the folder holds other files; choose a new or empty one")


def write_frames(
    folder: Path, frames: Iterable[np.ndarray], plan: Sequence[Step], photos: Sequence[Path], look: Look
) -> None:
    """Write `frame-001.png` and so on. In the CSV, `shape` and `colour` are the weights of the photo `to`."""
    names = [f"frame-{number:0{max(3, len(str(len(plan))))}}.png" for number in range(1, len(plan) + 1)]
    settings = asdict(look) | {"facespace": version("facespace")}
    rows: list[list[object]] = [["file", "from", "to", "shape", "colour", *settings]]
    for name, step in zip(names, plan, strict=True):
        pair = map(str, photos[step.pair : step.pair + 2])
        rows.append([name, *pair, round(step.shape, 6), round(step.colour, 6), *settings.values()])
    with staged(folder.resolve()) as draft:
        draft.mkdir()
        list(in_parallel(lambda named: write_image(draft / named[0], named[1]), zip(names, frames, strict=True)))
        (draft / RECORD).write_text(csv_text(rows), "utf-8-sig")
