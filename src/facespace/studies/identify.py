"""Identifying made-up people from some of their named features, and photographed ones from part of a photo."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from facespace.datasets.fei import read_fei
from facespace.datasets.names import read_names
from facespace.datasets.orl import read_orl
from facespace.datasets.record import provenance
from facespace.eigenfaces.framing import Framing
from facespace.figures.matches import accuracy_by_visible, match_rows
from facespace.figures.section import Headline, Section
from facespace.identify import trials
from facespace.identify.features import FeatureGallery
from facespace.identify.parts import part_mask
from facespace.identify.photos import MARGIN, SIZE

HEADLINE = Headline(
    "identify", "names a person from the eyes alone", "rank 1 (%)", "nearest in eigenfaces", higher_is_better=True
)
NAMES = "The list of names"
EYE_ROW = {"ORL": 50, "FEI": 36}  # of the pictures' 112
EYE_BAND, OTHER_BANDS = 24, (12, 48, 72)  # rows
People = dict[str, dict[str, int]]


def made_up(names: Sequence[str], features: Sequence[str], types: int, random: np.random.Generator) -> People:
    """People with a random type of each feature."""
    return {name: {feature: int(random.integers(types)) for feature in features} for name in names}


def identified_percent(people: People, count: int, random: np.random.Generator) -> float:
    """How often `count` of someone's features, chosen at random, put them first and alone."""
    gallery, hits = FeatureGallery(people), []
    for name, own in people.items():
        query = {feature: own[feature] for feature in random.choice(list(own), count, replace=False)}
        (best, score), *others = gallery.match(query)
        hits.append(best == name and all(other < score for _, other in others))
    return 100 * float(np.mean(hits))


def band(eye_row: int, rows: int) -> np.ndarray:
    """A mask of so many rows around the eyes; on ORL, 24 gives rows 38 to 61."""
    mask, top = np.zeros(SIZE[::-1], bool), max(0, eye_row - rows // 2)
    mask[top : top + rows] = True
    return mask


def _add_features(section: Section, people: People, random: np.random.Generator) -> None:
    section.table("people", dict(list(people.items())[:5]), f"Five of {len(people)} names, with random feature types.")
    someone = list(people.values())[-1]
    query = dict(list(someone.items())[:5])
    rows = {name: {"score_percent": 100 * score} for name, score in FeatureGallery(people).match(query, top=5)}
    section.table("query", rows, f"The best for {', '.join(f'{name} {kind}' for name, kind in query.items())}.")
    rows = {
        f"{count} of {len(someone)} features": {"identified_percent": identified_percent(people, count, random)}
        for count in range(1, len(someone) + 1)
    }
    section.table("subsets", rows, "How often a random subset of someone's features puts them first, alone.")


@threadpool_limits.wrap(limits=1)  # each core matches its own probe; BLAS threads on top of that only wait
def _add_photos(section: Section, name: str, title: str, known: np.ndarray, probes: np.ndarray) -> dict[float, float]:
    """Enrol `known` and match parts of `probes`. Gives rank 1 by the percentage of the picture that is visible."""
    masks = {part: part_mask([part], SIZE, None) for part in ("whole", "upper", "lower", "left")}
    masks["eyes"] = band(EYE_ROW[name], EYE_BAND)
    everyone, half = trials.enrolled(known), trials.enrolled(known[: max(2, len(known) // 2)])
    scores = {}
    for part, mask in masks.items():
        scores[part] = {
            "rank_1_percent": trials.rank_one(everyone, probes, mask),
            "baseline_percent": trials.eigenface_rank_one(known, probes, mask),
        } | trials.open_set(half, probes, mask)
    caption = "The baseline is the nearest face in 50 eigenfaces. For the last two columns, only half the people enrol."
    section.table(name, scores, f"{title} {caption}")

    parts = list(masks.values())[1:]
    shown = [everyone.match(person[0], mask=mask, threshold=0) for person, mask in zip(probes, parts, strict=False)]
    caption = "Parts of the first people, numbered from 0: the whole face that each suggests, and the best matches."
    section.figure(f"{name}.jpg", match_rows(everyone, shown), caption)

    curve = {rows: trials.rank_one(everyone, probes, band(EYE_ROW[name], rows)) for rows in OTHER_BANDS}
    curve |= {EYE_BAND: scores["eyes"]["rank_1_percent"], SIZE[1]: scores["whole"]["rank_1_percent"]}
    return {100 * rows / SIZE[1]: curve[rows] for rows in sorted(curve)}


def _aligned(images: np.ndarray, points: np.ndarray) -> np.ndarray:
    framing = Framing.around(points[:, 0], "landmarks", SIZE, grey=False, margin=MARGIN)
    pictures = [framing.apply(images[at], points[at]) for at in np.ndindex(images.shape[:2])]
    return np.reshape(pictures, (*images.shape[:2], *pictures[0].shape))


def study(
    names: Path,
    orl: Path,
    fei: Path,
    detected: np.ndarray,
    out: Path,
    seed: int,
    people: int,
    features: Sequence[str],
    types: int,
) -> Section:
    """Match made-up `people` by their `features`, ORL as it is, and FEI aligned by its `detected` points."""
    section = Section(out, "Identify", {NAMES: provenance(names), "ORL": provenance(orl), "FEI": provenance(fei)})
    section.say("For studying small galleries of people who consented. It is not for security or surveillance.")
    headline, curves = HEADLINE, {}
    if section.has(NAMES):
        random = np.random.default_rng(seed)
        _add_features(section, made_up(read_names(names)[:people], features, types, random), random)
    if section.has("ORL"):
        faces, label = read_orl(orl), section.worded("ORL", "ORL", "Ten drawings a person")
        title = f"{label}: pictures 1 to 5 enrol as they are, and 6 to 10 are matched."
        curves[label] = _add_photos(section, "ORL", title, faces[:, :5], faces[:, 5:])
        eyes = section.tables["ORL"]["eyes"]
        headline = replace(HEADLINE, score=eyes["rank_1_percent"], baseline=eyes["baseline_percent"])
    if section.has("FEI"):
        faces, label = _aligned(read_fei(fei)[0], detected), section.worded("FEI", "FEI", "Two drawings a person")
        title = f"{label}: the neutral face enrols and the smiling one is matched, both aligned."
        title += section.worded("FEI", " The method's settings were chosen on this set.", "")
        curves[label] = _add_photos(section, "FEI", title, faces[:, :1], faces[:, 1:])
    if curves:
        section.figure("visible.png", accuracy_by_visible(curves), "Accuracy from a widening band around the eyes.")
    section.headlines.append(headline)
    return section
