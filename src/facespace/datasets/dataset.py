"""What a data set's module declares as its `DATASET`, and the samples that its reader gives."""

import zlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

from facespace.errors import InputError


@dataclass(frozen=True, eq=False)
class Sample:
    """A face's points `(N, 2)`, NaN if unlabelled. A `group`, a person or a photo, stays on one side of a split."""

    photo: Path
    points: np.ndarray
    group: str
    split: str = "train"
    unit: float = 1.0  # original pixels in one pixel of `photo`
    region: np.ndarray | None = None  # the face's square `(x, y, side, angle)`, where its points do not span it
    may_hold_out: bool = True  # False keeps its group in training, as for labels too rough to score on


@dataclass(frozen=True)
class Source:
    """One variant of a published set. Archives get repacked, so it is verified by what it holds."""

    files: dict[str, str | None]  # what to obtain, with its address if it has one
    used: str  # a pattern for the end of a used file's path; the match is its path in the fetched folder
    counts: dict[str, int]  # how many used files match each glob
    digest: str | None = None  # of the used files; None where only the layout is known or the contents change
    optional: dict[str, str | None] = field(default_factory=dict)  # like `files`, but the set can do without them
    # Checks or trims the verified folder. It raises an `InputError` to refuse it, and may return a note for the record.
    finish: Callable[[Path], str | None] | None = None


@dataclass(frozen=True)
class Dataset:
    """A data set: either published `variants`, the first of which is the default, or a local `folder`."""

    credit: str  # who made it, and its terms
    variants: dict[str, Source] = field(default_factory=dict)
    folder: str | None = None  # a relative path starts at the workspace
    scheme: str | None = None  # a built-in scheme's name, or a scheme file in the workspace
    read: Callable[[Path], Sequence[Sample]] | None = None  # from the fetched folder; only a set with a cache needs it
    # From the samples and the `prepare` settings to the cache's entries; by default, `caching.face_entries`.
    entries: Callable[..., Iterable[Any]] | None = None
    stand_in: Callable[[Path, int], None] | None = None  # fills a folder with so many made-up people, in its layout


def load_dataset(module: str) -> Dataset:
    """The `DATASET` of the module with this dotted name."""
    try:
        dataset = getattr(import_module(module), "DATASET", None)
    except ModuleNotFoundError as error:
        raise InputError(f"the data set's module {module} cannot be imported: {error}") from error
    if not isinstance(dataset, Dataset):
        raise InputError(f"{module}: a data set's module must define DATASET = Dataset(...)")
    if bool(dataset.variants) == bool(dataset.folder):
        raise InputError(f"{module}: give DATASET either a local `folder` or `variants` to download")
    return dataset


def shuffled(groups: set[str]) -> list[str]:
    """An order that looks random and depends on nothing but the names."""
    return sorted(groups, key=lambda group: (zlib.crc32(group.encode()), group))


def hold_out(samples: list[Sample], share: float | None, split: str) -> list[Sample]:
    """Move `share` of the training groups, and at least one, to `split`. With a share of None, none moves."""
    if share is None:
        return samples
    groups = {sample.group for sample in samples if sample.split == "train"}
    barred = {sample.group for sample in samples if not sample.may_hold_out}
    held = set(shuffled(groups - barred)[: max(1, round(share * len(groups)))])
    return [replace(s, split=split) if s.split == "train" and s.group in held else s for s in samples]
