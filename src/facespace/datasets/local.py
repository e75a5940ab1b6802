"""A set whose files lie in a folder on this machine."""

import hashlib
import shutil
from pathlib import Path

from facespace.datasets.dataset import Dataset
from facespace.errors import InputError, blame
from facespace.formats.files import digest, files_in
from facespace.workspace.root import workspace_root


def local_digest(dataset: Dataset) -> str:
    """A digest of a set's local folder and scheme file, which DVC does not watch. Empty if the set has neither."""
    parts = [folder_digest(_folder(dataset))] if dataset.folder else []
    scheme = workspace_root() / str(dataset.scheme)
    if scheme.is_file():
        parts.append(digest([scheme]))
    return " ".join(parts)


def folder_digest(folder: Path) -> str:
    """A SHA-256 over the files' contents and their paths within `folder`, since a path can decide a split."""
    with blame(folder):
        listing = [f"{path.relative_to(folder).as_posix()} {digest([path])}\n" for path in files_in(folder)]
    return hashlib.sha256("".join(listing).encode()).hexdigest()


def copy_local(dataset: Dataset, out: Path) -> None:
    """Copy the set's files into `out`, so that DVC versions the very files that a model was trained on."""
    folder = _folder(dataset)
    for path in files_in(folder):
        copy = out / path.relative_to(folder)
        copy.parent.mkdir(parents=True, exist_ok=True)
        with blame(path):
            shutil.copyfile(path, copy)


def _folder(dataset: Dataset) -> Path:
    folder = (workspace_root() / Path(str(dataset.folder)).expanduser()).resolve()
    outputs = workspace_root() / "data" / "raw"
    if folder.is_relative_to(outputs) or outputs.is_relative_to(folder):
        raise InputError(f"{folder}: keep the photos in a folder apart from data/raw, which DVC clears and refills")
    if not files_in(folder):
        raise InputError(f"{folder}: the data set's folder does not exist or is empty")
    return folder
