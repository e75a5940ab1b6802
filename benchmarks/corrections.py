"""How many drags the editor's carrying saves, with a simulated person who always drags the worst point to its label.

python -m benchmarks.corrections DIR    # DIR holds the fetched sets, as a workspace's data/raw does
"""

import sys
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from facespace.datasets.canada import read_canada
from facespace.datasets.dataset import Sample
from facespace.datasets.wflw import read_wflw
from facespace.editor.carrying import carry
from facespace.editor.templates import Template
from facespace.formats.images import read_image
from facespace.geometry.correspondence import convert
from facespace.geometry.recognise import built_in, mean_shapes
from facespace.geometry.regions import region_of
from facespace.geometry.schemes import Scheme
from facespace.geometry.scores import face_scale
from facespace.landmarks.find import face_finder, find_faces

TOLERANCE = 0.03
Pair = tuple[np.ndarray, np.ndarray]  # a face's first placement, and its labels


def drags(points: np.ndarray, truth: np.ndarray, scheme: Scheme, limit: float) -> tuple[int, int]:
    """The drags that bring every scored point within `limit` pixels: without carrying, and with it."""

    def errors(now: np.ndarray) -> np.ndarray:
        return np.linalg.norm(truth - now, axis=1)[scheme.scored]

    plain, pinned = int((errors(points) > limit).sum()), list[int]()
    while errors(points).max() > limit:
        worst = int(scheme.scored[errors(points).argmax()])
        points = points + carry(points, scheme, pinned, worst).shifts(truth[worst] - points[worst])
        pinned.append(worst)
    return plain, len(pinned)


def report(name: str, pairs: Sequence[Pair], scheme: Scheme) -> None:
    """One row for each reading of "the distance between the eyes", with a bootstrap interval over faces."""
    distances = {
        "outer corners": lambda truth: face_scale(truth, scheme),
        "centres": lambda truth: np.linalg.norm(np.subtract(*scheme.eyes(truth))),
    }
    for between, distance in distances.items():
        counts = np.array([drags(points, truth, scheme, TOLERANCE * distance(truth)) for points, truth in pairs])
        resampled = np.random.default_rng(0).choice(counts, (1000, len(counts))).mean(1)
        low, high = np.percentile(resampled[:, 1] / resampled[:, 0], [2.5, 97.5])
        plain, carried = counts.mean(0)
        share = f"{carried / plain:.2f} ({low:.2f} to {high:.2f})"
        print(f"| {name} | {between} | {plain:.1f} | {carried:.1f} | {share} |", flush=True)


def placed(found: Sequence[np.ndarray], samples: Sequence[Sample], scheme: Scheme) -> list[Pair]:
    """What the editor makes of the 68 detected points, beside each face's labels."""
    template = Template(scheme, mean_shapes()[scheme.name])
    starts = [template.from_scheme(points, built_in("ibug68")) for points in found]
    return list(zip(starts, (sample.points for sample in samples), strict=True))


def main(raw: Path) -> None:
    """Print the table of docs/editor.md."""
    ibug68, wflw98, frl189 = map(built_in, ("ibug68", "wflw98", "frl189"))
    print("| Faces | Eyes' distance | Drags without | Drags with | Share (95% interval) |\n|---|---|--:|--:|--:|")
    samples = read_canada(raw / "canada")
    found = [find_faces(read_image(sample.photo))[0].points for sample in samples]
    report("Canada, 174 of 189 points", placed(found, samples, frl189), frl189)

    samples, network = read_wflw(raw / "wflw"), face_finder("accurate").model
    found = [network.locate(read_image(sample.photo), region_of(sample.points)).points for sample in samples]
    labels = [convert(sample.points, wflw98, ibug68) for sample in samples]
    report("WFLW, 68 points", list(zip(found, labels, strict=True)), ibug68)
    report("WFLW, 98 points", placed(found, samples, wflw98), wflw98)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
