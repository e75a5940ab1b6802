"""What the commands on shapes write: tables of one row a face, and pictures of components."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from facespace.formats.images import write_image
from facespace.morphing import manifest
from facespace.parallel import in_parallel
from facespace.shapes.pictures import component_picture
from facespace.shapes.space import FaceSpace

DIGITS = 6
MAX_PICTURES = 100


def table(names: Sequence[Path | str], columns: Mapping[str, np.ndarray]) -> list[list[object]]:
    """A header and a row for each photo, with an empty cell for NaN."""
    values = (np.column_stack(list(columns.values())).round(DIGITS) + 0.0).tolist()  # adding 0 turns -0 into 0
    cells = [["" if np.isnan(value) else value for value in row] for row in values]
    return [["photo", *columns], *([manifest.cell(name), *row] for name, row in zip(names, cells, strict=True))]


def score_columns(scores: np.ndarray) -> dict[str, np.ndarray]:
    """Scores `(..., K)` by the names `pc1`, `pc2` and so on."""
    return {f"pc{number}": column for number, column in enumerate(scores.T, 1)}


def write_components(space: FaceSpace, folder: str | Path) -> None:
    """`pc1.png` and so on, for up to 100 components. Those that an earlier, larger space left there are removed."""
    paths = [Path(folder, f"pc{number}.png") for number in range(1, MAX_PICTURES + 1)]
    count = min(len(space.modes), MAX_PICTURES)
    list(in_parallel(lambda index: write_image(paths[index], component_picture(space, index + 1)), range(count)))
    for path in paths[count:]:
        path.unlink(missing_ok=True)
