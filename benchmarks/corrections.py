"""How many drags the editor's carrying saves, with a simulated person who always drags the worst point to its label.

python -m benchmarks.corrections DIR    # DIR holds the fetched sets, as a workspace's data/raw does
"""

import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy.stats import spearmanr

from facespace.datasets.canada import read_canada
from facespace.datasets.dataset import Sample
from facespace.datasets.w300 import read_w300
from facespace.datasets.wflw import read_wflw
from facespace.editor.carrying import carry
from facespace.editor.experience import Experience
from facespace.editor.templates import Template
from facespace.formats.images import read_image
from facespace.geometry.correspondence import convert
from facespace.geometry.recognise import built_in, mean_shapes
from facespace.geometry.regions import region_of
from facespace.geometry.schemes import Scheme
from facespace.geometry.scores import face_scale
from facespace.landmarks.find import face_finder, find_faces
from tools.shape_models import VALIDATION

TOLERANCE = 0.03
Pair = tuple[np.ndarray, np.ndarray]  # a face's first placement, and its labels


def drags(pairs: Sequence[Pair], limits: Sequence[float], scheme: Scheme, learning: bool) -> np.ndarray:
    """For each face in turn, the drags `(M, 2)` that bring its scored points within its limit: alone, and carrying."""
    counts, experience = [], Experience(scheme)
    for number, ((start, truth), limit) in enumerate(zip(pairs, limits, strict=True)):
        points, pinned = start, list[int]()
        while (errors := np.linalg.norm(truth - points, axis=1)[scheme.scored]).max() > limit:
            worst = int(scheme.scored[errors.argmax()])
            points = points + carry(points, scheme, pinned, worst, experience).shifts(truth[worst] - points[worst])
            pinned.append(worst)
        if learning:
            experience.add(number, start, points)
        counts.append([(np.linalg.norm(truth - start, axis=1)[scheme.scored] > limit).sum(), len(pinned)])
    return np.array(counts)


def report(name: str, pairs: Sequence[Pair], scheme: Scheme) -> None:
    """A row: in one sitting, with a bootstrap interval; each face as if it were the first; and at the tighter limit."""
    corners = [TOLERANCE * face_scale(truth, scheme) for _, truth in pairs]
    centres = [TOLERANCE * np.linalg.norm(np.subtract(*scheme.eyes(truth))) for _, truth in pairs]
    sitting = drags(pairs, corners, scheme, learning=True)
    resampled = np.random.default_rng(0).choice(sitting, (1000, len(sitting))).mean(1)
    low, high = np.percentile(resampled[:, 1] / resampled[:, 0], [2.5, 97.5])
    others = drags(pairs, corners, scheme, learning=False), drags(pairs, centres, scheme, learning=True)
    share, first, tight = (counts[:, 1].sum() / counts[:, 0].sum() for counts in (sitting, *others))
    alone, carrying = sitting.mean(0)
    cells = f"{alone:.1f} | {carrying:.1f} | {share:.2f} ({low:.2f} to {high:.2f}) | {first:.2f} | {tight:.2f}"
    print(f"| {name} | {cells} |", flush=True)


def placed(found: Sequence[np.ndarray], samples: Sequence[Sample], scheme: Scheme) -> list[Pair]:
    """What the editor makes of the 68 detected points, beside each face's labels."""
    template = Template(scheme, mean_shapes()[scheme.name])
    starts = [template.from_scheme(points, built_in("ibug68")) for points in found]
    return list(zip(starts, (sample.points for sample in samples), strict=True))


def report_doubts(folder: Path) -> None:
    """How well the doubts follow the errors, on the faces of 300-W that the network was validated on."""
    network, doubts, errors = face_finder("accurate").model, [], []
    for sample in read_w300(folder, VALIDATION):
        if sample.split == "val":
            face = network.locate(read_image(sample.photo), region_of(sample.points))
            unit = face_scale(sample.points, face.scheme) / 100
            doubts += list(face.doubts / unit)
            errors += list(np.linalg.norm(face.points - sample.points, axis=1) / unit)
    fifths = np.array_split(np.argsort(doubts), 5)
    for name, values in {"Doubt": doubts, "Error": errors}.items():
        print(f"| {name} |", *(f"{np.take(values, fifth).mean():.1f} |" for fifth in fifths))
    print(f"Rank correlation over {len(doubts):,} points: {spearmanr(doubts, errors).statistic:.2f}\n")


def main(raw: Path) -> None:
    """Print the tables of docs/editor.md."""
    report_doubts(raw / "w300")
    ibug68, wflw98, frl189 = map(built_in, ("ibug68", "wflw98", "frl189"))
    print("| Faces | Drags alone | Carrying | Share | Without learning | Eye centres |\n|---|--:|--:|--:|--:|--:|")
    samples = read_canada(raw / "canada")
    found = [find_faces(read_image(sample.photo), "portrait")[0].points for sample in samples]
    report("Canada, from `portrait`", [(points, s.points) for points, s in zip(found, samples, strict=True)], frl189)
    found = [find_faces(read_image(sample.photo))[0].points for sample in samples]
    report("Canada, from the 68", placed(found, samples, frl189), frl189)

    samples, network = read_wflw(raw / "wflw"), face_finder("accurate").model
    found = [network.locate(read_image(sample.photo), region_of(sample.points)).points for sample in samples]
    labels = [convert(sample.points, wflw98, ibug68) for sample in samples]
    pairs = list(zip(found, labels, strict=True))
    report("WFLW, 68 points", pairs, ibug68)
    jaw = replace(ibug68, unscored=[point for point in range(68) if point not in ibug68.parts["jaw"]])
    report("WFLW, the jaw's 17 points", pairs, jaw)
    report("WFLW, 98 points", placed(found, samples, wflw98), wflw98)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
