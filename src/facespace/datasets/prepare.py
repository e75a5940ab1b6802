"""From a fetched set to the cache that a training reads."""

import inspect
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from facespace.datasets.caching import face_entries, write_cache
from facespace.datasets.dataset import Dataset, Sample, hold_out
from facespace.datasets.record import is_missing, pass_on, provenance
from facespace.errors import InputError, blame, check_choice
from facespace.geometry.schemes import Scheme, load_scheme
from facespace.workspace.root import workspace_root

SPLITS = ("train", "val", "test", "challenging")


def prepare(dataset: Dataset, raw: Path, out: Path, validation: float | None = 0.1, **settings: Any) -> None:
    """Cache the set in `raw`. `validation` is a share of its training groups, and `settings` go to its `entries`."""
    if dataset.read is None or dataset.scheme is None:
        raise InputError(f"{raw.name}: a set needs a `scheme` and a `read` in its DATASET to be prepared")
    entries = dataset.entries or face_entries
    _, *known = inspect.signature(entries).parameters
    for name in settings:
        check_choice(f"setting of {raw.name}", name, ["validation", *known])
    if validation is not None and not 0 <= validation < 1:
        raise InputError(f"{raw.name}: `validation` is a share from 0 to below 1, not {validation}")
    if is_missing(raw):
        pass_on(raw, out)
        return
    scheme = load_scheme(dataset.scheme, workspace_root())
    samples = hold_out(_checked(list(dataset.read(raw)), scheme), validation, "val")
    splits = {sample.split for sample in samples}
    if not samples:
        raise InputError(f"{raw}: the set's reader finds no faces")
    if "val" in splits and "train" not in splits:
        raise InputError(f"{raw}: no faces are left to train on once some validate; the set needs more groups")
    write_cache(out, entries(samples, **settings), scheme, provenance(raw))


def _checked(samples: list[Sample], scheme: Scheme) -> list[Sample]:
    """A reader's samples, unless one does not fit the scheme, or a group or a photo would lie in two splits."""
    checked: list[Sample] = []
    first_of_group: dict[str, Sample] = {}
    first_of_photo: dict[Path, Sample] = {}
    for given in samples:
        with blame(given.photo, ValueError):
            sample = replace(
                given, photo=Path(given.photo), points=np.array(given.points, float), group=str(given.group)
            )
            check_choice("split", sample.split, SPLITS)
            if sample.points.shape != (scheme.count, 2):
                raise InputError(f"the points have shape {sample.points.shape}, where {scheme.name} has {scheme.count}")
            twin = first_of_group.setdefault(sample.group, sample)
            if twin.split != sample.split:
                raise InputError(f"its group {sample.group!r} is in both `{twin.split}` and `{sample.split}`")
            if first_of_photo.setdefault(sample.photo, sample).group != sample.group:
                raise InputError("its faces are in different groups, so the photo could both train and score")
        sample.points[~np.isfinite(sample.points).all(1)] = np.nan
        checked.append(sample)
    return checked
