"""Places in the workspace that must be the same when DVC runs a stage in a temporary copy."""

import os
import sys
from pathlib import Path


def workspace_root() -> Path:
    """The real workspace. Under `dvc exp run --queue` the current folder is a copy, and `DVC_ROOT` names this one."""
    return Path(os.environ.get("DVC_ROOT", ".")).resolve()


def use_workspace_modules() -> None:
    """Make the user's modules importable. An experiment's copy comes first, then what git does not track."""
    for folder in (str(workspace_root()), str(Path.cwd())):
        if folder not in sys.path:
            sys.path.insert(0, folder)


def scratch(name: str) -> Path:
    """A folder that DVC neither tracks nor clears before a stage: for downloads, checkpoints and caches."""
    return workspace_root() / ".scratch" / name


def mirror() -> Path | None:
    """The folder that `FACESPACE_MIRROR` names; a relative path starts at the workspace."""
    folder = os.environ.get("FACESPACE_MIRROR")
    return workspace_root() / Path(folder).expanduser() if folder else None


def tracking_uri() -> str:
    """`MLFLOW_TRACKING_URI`, or else the workspace's SQLite store. A relative path starts at the workspace."""
    uri = os.environ.get("MLFLOW_TRACKING_URI") or "sqlite:///mlflow.db"
    if uri.startswith("sqlite:///"):
        return f"sqlite:///{(workspace_root() / uri.removeprefix('sqlite:///')).as_posix()}"
    return uri
