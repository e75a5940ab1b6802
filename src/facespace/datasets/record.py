"""The record that lies in each fetched or prepared folder, and says where its data came from or why there is none."""

from pathlib import Path
from typing import Any

from facespace.errors import InputError
from facespace.formats.files import read_json, staged, write_json

RECORD = "source.json"
MISSING = "missing"  # the variant of a set that is not there


def provenance(folder: Path) -> dict[str, Any]:
    """A set's `variant`, `credit` and `digest`, and perhaps a `note`. A missing set has an `error` and no digest."""
    return read_json(folder / RECORD)


def is_missing(folder: Path) -> bool:
    """Whether the set's download failed, or the profile leaves it out."""
    return (folder / RECORD).is_file() and provenance(folder)["variant"] == MISSING


def download_failed(folder: Path) -> bool:
    """Whether the set, or one of its optional files, could not be downloaded, so that another try may help."""
    return (folder / RECORD).is_file() and provenance(folder).get("retry", False)


def require(folder: Path) -> None:
    """Raise the recorded error if the set is missing."""
    if is_missing(folder):
        raise InputError(provenance(folder)["error"])


def write_missing(out: Path, credit: str, error: str, retry: bool) -> None:
    """Make `out` the folder of a missing set. `error` must be the same on every machine, since DVC hashes it."""
    with staged(out) as draft:
        write_json(draft / RECORD, {"variant": MISSING, "credit": credit, "error": error, "retry": retry})


def pass_on(missing: Path, out: Path) -> None:
    """Record that `out` is missing because the set that it is made from is."""
    record = provenance(missing)
    write_missing(out, record["credit"], record["error"], record["retry"])
