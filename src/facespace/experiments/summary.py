"""A sweep's results, with the runs that differ only by seed taken together."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from facespace.experiments.jobs import Result
from facespace.formats.files import write_json
from facespace.training.tracking import Run

Spread = tuple[float, float | None]  # a mean and, given several values, their standard deviation


def summarise(results: Sequence[Result]) -> dict[str, dict[str, Spread]]:
    """Each setting's metrics over its seeds. The sweep's folder and its parent run in MLflow get a copy."""
    groups: dict[str, list[dict[str, float]]] = {}
    for result in results:
        if "metrics" in result:
            name = " ".join(item for item in result["settings"] if not item.startswith("seed="))
            groups.setdefault(name or "all seeds", []).append(result["metrics"])
    summary = {name: _spreads(runs) for name, runs in groups.items()}

    folder = Path(results[0]["folder"]).parent
    write_json(folder / "summary.json", {"runs": results, "mean_and_sd": summary})
    parent = Run.of_sweep(folder.name)
    parent.log_files([folder / "summary.json"])
    if len(summary) == 1:
        (spreads,) = summary.values()
        means = {f"{key}_mean": mean for key, (mean, _) in spreads.items()}
        parent.log_metrics(means | {f"{key}_sd": sd for key, (_, sd) in spreads.items() if sd is not None})
    return summary


def _spreads(runs: Sequence[dict[str, float]]) -> dict[str, Spread]:
    spreads = {}
    for key in runs[0]:
        if not key.endswith("_samples") and all(key in run for run in runs):
            values = [run[key] for run in runs]
            spreads[key] = float(np.mean(values)), float(np.std(values, ddof=1)) if len(values) > 1 else None
    return spreads
