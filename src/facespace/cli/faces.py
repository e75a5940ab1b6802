"""Steps that the commands on photos of faces share."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from facespace.cli import options
from facespace.cli.batch import Batch, progress, tell
from facespace.errors import InputError
from facespace.formats.images import photos_in
from facespace.landmarks.portraits import Item, PointSource, Result, check_counts
from facespace.morphing.sitters import Supervisor, default_model


def shapes_of(photos: Sequence[Path], source: PointSource, batch: Batch) -> dict[Path, np.ndarray]:
    """The points of each photo that can be read and has a face."""
    shapes = dict(batch.run(lambda photo: source.read(photo)[1], photos, "Reading faces"))
    if not shapes:
        raise InputError("none of the photos gave a face")
    check_counts(shapes)
    return shapes


def stimulus_source(
    given: Sequence[Path | None], out: Path, detect: bool, model: str | None, pick: list[str] | None
) -> PointSource:
    """Where the points of these photos and folders come from, for a command that makes stimuli."""
    photos = photos_in(*filter(None, given), out=out)
    source = options.point_source(photos, detect, model or default_model([] if detect else photos), pick)
    return replace(source, refresh=model is not None)


class Reporting(Supervisor):
    """Runs a recipe with progress bars, going on after a bad photo as its `batch` does."""

    def __init__(self, batch: Batch) -> None:
        self._batch = batch

    def run(self, job: Callable[[Item], Result], items: Sequence[Item], what: str) -> Iterator[tuple[Item, Result]]:
        return self._batch.run(job, items, what)

    def watch(self, items: Iterable[Item], what: str, total: int) -> Iterable[Item]:
        return progress(items, what, total)

    def warn(self, message: str) -> None:
        tell(f"warning: {message}")
