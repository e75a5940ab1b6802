"""`make weights`: copy a workspace's networks into the package, and the record of their run into `release/`."""

import shutil
import sys
from collections.abc import Iterable
from pathlib import Path

from facespace.errors import InputError, check_choice
from facespace.experiments.record import SHIPPED, md5, read_yaml, recorded, write_record
from facespace.experiments.scoring import score_shipped
from facespace.experiments.trial import Faults, is_worse, judge_in
from facespace.formats.files import staged

MAX_BYTES = 35_000_000


def ship(workspace: Path, release: Path, names: Iterable[str] = ()) -> list[str]:
    """Ship the networks `names`, or all. Returns those that are worse than the shipped ones, which then stay."""
    if not (workspace / "dvc.lock").exists():
        raise InputError(f"{workspace}: nothing has run there; run `make full` first")
    params = read_yaml(workspace / "params.yaml")
    if params["profile"]["synthetic"]:
        raise InputError(f"{workspace}: its models were trained on synthetic data; run `make full` first")
    candidates, judge = _candidates(workspace, list(names) or list(SHIPPED)), judge_in(workspace, params)
    files, refused = dict(SHIPPED), []
    for name, candidate in candidates.items():
        if SHIPPED[name].exists() and md5(candidate) != md5(SHIPPED[name]):
            new, old = judge(name, files | {name: candidate}), judge(name, files)
            _show(name, new, old)
            if is_worse(new, old):
                refused.append(name)
                continue
        files[name] = candidate
    if sum(path.stat().st_size for path in files.values()) > MAX_BYTES:
        raise InputError(f"{workspace}: the models are over the package's limit of {MAX_BYTES // 10**6} MB")
    if len(refused) < len(candidates):
        for name in candidates.keys() - refused:
            with staged(SHIPPED[name]) as draft:
                shutil.copyfile(files[name], draft)
        write_record(workspace, release)
        score_shipped(workspace, release)
    return refused


def _candidates(workspace: Path, names: list[str]) -> dict[str, Path]:
    outputs = recorded(workspace)
    for name in names:
        check_choice("network", name, SHIPPED)
        path = workspace / outputs[name]["path"] if name in outputs else None
        if not (path and path.exists() and md5(path) == outputs[name]["md5"]):
            raise InputError(f"{workspace}: its dvc.lock does not record its `{name}`; run `dvc repro` there first")
    return {name: workspace / outputs[name]["path"] for name in SHIPPED if name in names}


def _show(name: str, new: Faults, old: Faults) -> None:
    for measure in old:
        print(f"{name}, {measure}: {new[measure]:.4g} against the shipped {old[measure]:.4g}", file=sys.stderr)


if __name__ == "__main__":
    try:
        if worse := ship(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3:]):
            sys.exit(f"error: not shipped, being worse than the shipped: {', '.join(worse)}")
    except InputError as error:
        sys.exit(f"error: {error}")
