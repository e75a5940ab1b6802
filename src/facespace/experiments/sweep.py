"""A Hydra sweep: one training for each combination of values. Run again after a kill, it goes on where it stopped."""

import json
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any
from unittest.mock import patch

import hydra
from hydra.core.hydra_config import HydraConfig
from hydra.core.override_parser.types import Override
from omegaconf import DictConfig, OmegaConf

from facespace.errors import InputError
from facespace.experiments.jobs import Result, attempt, new_folder
from facespace.experiments.overrides import composed_training, parse
from facespace.formats.files import read_json, write_json
from facespace.training.resuming import claimed
from facespace.training.store import refuse_sqlite_on_a_cluster


@contextmanager
def sweep_folder(*identity: object) -> Iterator[Path]:
    """The folder of the unfinished sweep with this identity, or else a new one."""
    with claimed("sweeps", json.dumps(identity)) as state:
        note = state / "folder"
        if note.exists():
            print(f"Going on with the unfinished sweep in {note.read_text()}", file=sys.stderr)
        else:
            note.write_text(new_folder().as_posix())
        yield Path(note.read_text())


def swept_keys(parsed: Sequence[Override]) -> list[str]:
    """The keys that are given several values."""
    return [override.get_key_element() for override in parsed if override.is_sweep_override()]


def sweep(overrides: Sequence[str]) -> list[Result]:
    """Every combination of the overrides' values, through Hydra's launcher."""
    parsed = parse(overrides)
    if any(override.is_interval_sweep() for override in parsed):
        raise InputError("an interval has no list of values to sweep; use --search N")
    for end in (0, -1):  # a misspelt or idle key stops here, with a plain message
        composed_training([_with_value(override, end) for override in parsed])
    refuse_sqlite_on_a_cluster(slurm=any("launcher" in item and item.endswith("slurm") for item in overrides))
    with sweep_folder(overrides) as folder:
        places = [f"hydra.sweep.dir={folder.as_posix()}/hydra", "hydra/job_logging=none", "hydra/hydra_logging=none"]
        job = partial(_job, swept=swept_keys(parsed), folder=folder)
        with patch.object(sys, "argv", ["facespace", "-m", *overrides, *places]):  # Hydra reads only the command line
            hydra.main(str(Path("conf").resolve()), "train", "1.3")(lambda config: job(config))()
    results = sorted(folder.glob("[0-9]*.json"), key=lambda path: int(path.stem))
    return [read_json(path) for path in results]


def _with_value(override: Override, index: int) -> str:
    if not override.is_sweep_override():
        return str(override.input_line)
    return f"{override.get_key_element()}={list(override.sweep_string_iterator())[index]}"


def _job(config: DictConfig, swept: Sequence[str], folder: Path) -> None:
    job = HydraConfig.get()
    plain: Any = OmegaConf.to_container(config, resolve=True)
    out = folder / str(job.job.num)
    write_json(out.with_suffix(".json"), attempt(plain, out, list(job.overrides.task), swept))
