"""`make weights`: copy a workspace's networks into the package, and the record of their run into `release/`."""

import hashlib
import shutil
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import yaml

from facespace.chernoff.faces import DECODER
from facespace.errors import InputError, check_choice
from facespace.experiments.trial import Faults, is_worse, judge_in
from facespace.formats.files import read_json, staged
from facespace.landmarks import shipped

MAX_BYTES = 35_000_000
# In the order of their trials: each network is judged beside those before it that have passed.
TARGETS = {name: shipped.FOLDER / f"{name}.onnx" for name in ("finder", "fast", "accurate", "portrait")}
TARGETS["autoencoder"] = DECODER


def md5(path: Path) -> str:
    """A file's digest, as DVC records it."""
    return hashlib.md5(path.read_bytes(), usedforsecurity=False).hexdigest()


def recorded(folder: Path) -> dict[str, dict[str, Any]]:
    """The `path` and `md5` of each network that the `dvc.lock` in `folder` holds, by name."""
    stages = yaml.safe_load((folder / "dvc.lock").read_text("utf-8"))["stages"]
    return {name: stages[f"export@{name}"]["outs"][0] for name in TARGETS if f"export@{name}" in stages}


def ship(workspace: Path, release: Path, names: Iterable[str] = ()) -> list[str]:
    """Ship the networks `names`, or all. Returns those that are worse than the shipped ones, which then stay."""
    if not (workspace / "dvc.lock").exists():
        raise InputError(f"{workspace}: nothing has run there; run `make full` first")
    params = yaml.safe_load((workspace / "params.yaml").read_text("utf-8"))
    if params["profile"]["synthetic"]:
        raise InputError(f"{workspace}: its models were trained on synthetic data; run `make full` first")
    candidates, judge = _candidates(workspace, list(names) or list(TARGETS)), judge_in(workspace, params)
    files, refused = dict(TARGETS), []
    for name, candidate in candidates.items():
        if TARGETS[name].exists() and md5(candidate) != md5(TARGETS[name]):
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
            with staged(TARGETS[name]) as draft:
                shutil.copyfile(files[name], draft)
        _write_record(workspace, release)
    return refused


def _candidates(workspace: Path, names: list[str]) -> dict[str, Path]:
    outputs = recorded(workspace)
    for name in names:
        check_choice("network", name, TARGETS)
        path = workspace / outputs[name]["path"] if name in outputs else None
        if not (path and path.exists() and md5(path) == outputs[name]["md5"]):
            raise InputError(f"{workspace}: its dvc.lock does not record its `{name}`; run `dvc repro` there first")
    return {name: workspace / outputs[name]["path"] for name in TARGETS if name in names}


def _show(name: str, new: Faults, old: Faults) -> None:
    for measure in old:
        print(f"{name}, {measure}: {new[measure]:.4g} against the shipped {old[measure]:.4g}", file=sys.stderr)


def _write_record(workspace: Path, release: Path) -> None:
    """The lock, the settings, the metrics, each training's time, and the tables of the stages that score models."""
    with staged(release) as draft:
        shutil.copytree(workspace / "results/metrics", draft / "metrics")
        for name in ("dvc.lock", "params.yaml"):
            shutil.copyfile(workspace / name, draft / name)
        timings = {path.parent.name: read_json(path) for path in sorted(workspace.glob("weights/*/timing.json"))}
        (draft / "timings.yaml").write_text(yaml.safe_dump(timings), "utf-8")
        for stage in ("landmarks", "portrait"):
            if (section := workspace / "results" / stage / "section.json").exists():
                tables = {item["name"]: item["rows"] for item in read_json(section)["items"] if item["kind"] == "table"}
                (draft / f"{stage}.yaml").write_text(yaml.safe_dump(tables, sort_keys=False), "utf-8")


if __name__ == "__main__":
    try:
        if worse := ship(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3:]):
            sys.exit(f"error: not shipped, being worse than the shipped: {', '.join(worse)}")
    except InputError as error:
        sys.exit(f"error: {error}")
