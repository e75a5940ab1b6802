"""Where an unfinished training keeps its checkpoints and the id of its MLflow run."""

import hashlib
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from filelock import FileLock, Timeout

from facespace.workspace.root import scratch

RUN_NOTE = "run"


def _lock(folder: Path, rank: str = "0") -> FileLock:
    return FileLock(f"{folder}-rank{rank}.lock", blocking=False)


@contextmanager
def claimed(kind: str, identity: str) -> Iterator[Path]:
    """The folder of the job with this `identity`, locked, and removed once the job has succeeded.

    An identical job that is running at the same time gets a folder of its own.
    """
    name, rank = hashlib.sha256(identity.encode()).hexdigest()[:20], os.environ.get("RANK", "0")
    for twin in count():
        folder = scratch(kind) / f"{name}-{twin}"
        folder.mkdir(parents=True, exist_ok=True)
        lock = _lock(folder, rank)
        with suppress(Timeout):
            lock.acquire()
            break
    try:
        yield folder
        if rank == "0":
            shutil.rmtree(folder)
    finally:
        with suppress(OSError):
            Path(lock.lock_file).unlink()
        lock.release()


def abandoned_runs() -> Iterator[str]:
    """The MLflow runs of the unfinished trainings that no process holds. None can be resumed while it is yielded."""
    for note in scratch("checkpoints").glob(f"*/{RUN_NOTE}"):
        with suppress(Timeout, FileNotFoundError), _lock(note.parent):
            yield note.read_text()
