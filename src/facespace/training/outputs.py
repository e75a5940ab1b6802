"""What a finished training leaves in its folder."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from facespace.formats.files import write_json
from facespace.formats.spreadsheet import write_csv
from facespace.training.callbacks import TIMES, Row
from facespace.training.folder import SHOWN
from facespace.training.networks import Network
from facespace.training.samples import Samples

SHOWN_SAMPLES = 12


def header_of(samples: Samples, network: Network, started_from: dict[str, Any] | None) -> dict[str, Any]:
    """A model's header. Its `terms` are those of all its data, and of the weights that it started from."""
    terms = [cache.source["credit"] for cache in samples.sets.caches]
    if started_from:
        terms += started_from.get("terms") or [started_from["source"]["credit"]]
    elif credit := getattr(getattr(network, "backbone", None), "credit", None):
        terms.append(credit)
    terms = list(dict.fromkeys(terms))
    return samples.header() | {"source": samples.sets.record() | {"credit": " ".join(terms)}, "terms": terms}


def write_curves(folder: Path, history: Sequence[Row]) -> dict[str, float]:
    """Write each epoch's figures. Times are kept apart, since no rerun repeats them, and are returned."""
    names = [name for name in dict.fromkeys(name for row in history for name in row) if name not in TIMES]
    write_csv(folder / "curves.csv", [names, *([row.get(name, "") for name in names] for row in history)])
    seconds = sum(row["seconds"] for row in history)
    seen = sum(row["seconds"] * row["samples_per_second"] for row in history)
    timing = {"train_minutes": seconds / 60, "mean_samples_per_second": seen / seconds}
    write_json(folder / "timing.json", timing)
    return timing


def write_shown(folder: Path, samples: Samples, network: Network) -> None:
    """An augmented batch with its labels, and the first layer's filters, so that drawing them needs no torch."""
    arrays: dict[str, Any] = {"variant": samples.sets.main.source["variant"]}
    if network.reads == "image":
        items = [samples[key] for key in samples.epoch(0)[:SHOWN_SAMPLES]]
        arrays["images"] = np.array([item["image"] for item in items])
        arrays |= {f"marks{number}": samples.marks(item) for number, item in enumerate(items)}
        if kernels := [weight for weight in network.parameters() if weight.ndim == 4]:
            arrays["kernels"] = kernels[0].detach().cpu().numpy()
    np.savez(folder / SHOWN, **arrays)
