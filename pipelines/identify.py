"""Identify made-up people from some of their named features, and real ones from part of a photo."""

import numpy as np

from facespace.datasets.fetch import provenance
from facespace.datasets.readers import read_fei, read_names, read_orl
from facespace.eigenfaces.framing import Framing
from facespace.figures.matches import accuracy_by_visible, match_rows
from facespace.figures.section import Section
from facespace.identify import trials
from facespace.identify.features import FeatureGallery
from facespace.identify.parts import part_mask
from facespace.identify.photos import MARGIN, SIZE
from facespace.workspace.settings import stage

EYE_ROW = {"ORL": 50, "FEI": 36}  # of 112


def band(name: str, rows: int) -> np.ndarray:
    """So many rows around the eyes; on ORL, 24 gives rows 38 to 61."""
    mask, top = np.zeros(SIZE[::-1], bool), max(0, EYE_ROW[name] - rows // 2)
    mask[top : top + rows] = True
    return mask


with stage() as (params, (names, orl, fei, detected, out, metrics)):
    settings, random = params["identify"], np.random.default_rng(params["seed"])
    text = "For studying small galleries of people who consented. It is not for security or surveillance."
    section = Section(out, "Identify", text, [provenance(folder) for folder in (names, orl, fei)])

    features, chosen = settings["features"], read_names(names)[: settings["people"]]
    people = {name: {feature: int(random.integers(settings["types"])) for feature in features} for name in chosen}
    gallery, by_count = FeatureGallery(people), {}
    for count in range(1, len(features) + 1):
        queries = {
            name: {f: own[f] for f in random.choice(features, count, replace=False)} for name, own in people.items()
        }
        results = {name: gallery.match(query) for name, query in queries.items()}
        alone = [best[0][0] == name and (len(best) < 2 or best[1][1] < best[0][1]) for name, best in results.items()]
        by_count[f"{count} of {len(features)} features"] = {"identified_percent": 100 * np.mean(alone)}
    section.table(
        "people", dict(list(people.items())[:5]), f"Five of the {len(people)} names, with random feature types."
    )
    query = {feature: people[chosen[2]][feature] for feature in features[:5]}
    rows = {name: {"score_percent": 100 * score} for name, score in gallery.match(query, top=5)}
    section.table("query", rows, f"The best for {', '.join(f'{k} {v}' for k, v in query.items())}.")
    section.table("subsets", by_count, "How often a random subset of someone's features puts them first, alone.")

    faces, (images, _), points = read_orl(orl), read_fei(fei), np.load(detected)
    framing = Framing.around(points[:, 0], "landmarks", SIZE, grey=False, margin=MARGIN)
    aligned = np.array([[framing.apply(images[p, s], points[p, s]) for s in (0, 1)] for p in range(len(images))])
    sets = {"ORL": (faces[:, :5], faces[:, 5:]), "FEI": (aligned[:, :1], aligned[:, 1:])}
    halves = {name: part_mask([name], SIZE, None) for name in ("whole", "upper", "lower", "left")}
    captions = {
        "ORL": "photos 1-5 enrolled as they are, 6-10 matched",
        "FEI": "neutral enrolled, smiling matched, both aligned",
    }
    curves = {}
    for name, (known, probes) in sets.items():
        masks = halves | {"eyes": band(name, 24)}
        everyone, half = trials.enrolled(known), trials.enrolled(known[: max(2, len(known) // 2)])
        scores = {
            part: {
                "rank_1_percent": trials.rank_one(everyone, probes, mask),
                "eigenface_baseline": trials.eigenface_rank_one(known, probes, mask),
            }
            | trials.open_set(half, probes, mask)
            for part, mask in masks.items()
        }
        section.table(name, scores, f"{name}: {captions[name]}. For the last two columns, only half the people enrol.")
        curve = {100 * rows / SIZE[1]: trials.rank_one(everyone, probes, band(name, rows)) for rows in (12, 48, 72)}
        curves[name] = dict(
            sorted((curve | {100 * masks[p].mean(): scores[p]["rank_1_percent"] for p in ("eyes", "whole")}).items())
        )
        shown = [
            everyone.match(probes[i % len(probes), 0], mask=masks[part], threshold=0)
            for i, part in enumerate(list(masks)[1:])
        ]
        section.figure(f"{name}.jpg", match_rows(everyone, shown), f"{name}: parts of people 0, 1, 2 and 3.")
    section.figure("visible.png", accuracy_by_visible(curves), "Accuracy from a widening band around the eyes.")
    section.save(metrics)
