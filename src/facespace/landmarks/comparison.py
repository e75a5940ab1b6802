"""Several models' outcomes on the same labelled faces, as the tables of a paper."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from facespace.formats.spreadsheet import write_csv
from facespace.geometry.schemes import Scheme
from facespace.landmarks.bootstrap import compare
from facespace.landmarks.evaluation import Outcome, Scores, Way, by_trait, errors_of, overall, ways_of
from facespace.landmarks.subsets import standard_sets, subset_of


@dataclass(frozen=True, eq=False)
class Evaluation:
    """`photos`, `numbers` (which face of its photo, from 1) and each model's `outcomes` have one row a face.

    `scheme` is the labels', with every point that is not scored among its `unscored`.
    """

    photos: list[Path]
    numbers: list[int]
    outcomes: dict[str, list[Outcome]]
    costs: dict[str, dict[str, int]]
    scheme: Scheme
    seed: int
    notes: list[str]

    def errors(self, model: str | Path, way: Way = "whole photo") -> np.ndarray:
        """Each face's NME, and NaN for a missed one."""
        return errors_of(self.outcomes[str(model)], self.scheme, way)

    @cached_property
    def scores(self) -> dict[str, dict[str, Any]]:
        """For each model: `overall`, `by_subset` (300-W's test sets), `by_trait` and `cost`."""
        subsets = standard_sets(np.array([subset_of(photo) for photo in self.photos]))
        return {
            model: {
                "overall": overall(own, self.scheme),
                "by_subset": {name: overall([own[row] for row in rows], self.scheme) for name, rows in subsets.items()},
                "by_trait": by_trait(own, self.scheme),
                "cost": self.costs[model],
            }
            for model, own in self.outcomes.items()
        }

    @cached_property
    def differences(self) -> dict[str, dict[Way, Scores]]:
        """For each model after the first, each way and each measure: its score minus the first's, with an interval."""
        first, *others = self.outcomes
        photos = np.array([str(photo) for photo in self.photos])
        return {
            model: {
                way: compare(self.errors(model, way), self.errors(first, way), photos, self.seed)
                for way in ways_of(self.outcomes[model])
                if way in ways_of(self.outcomes[first])
            }
            for model in others
        }

    def to_dict(self) -> dict[str, Any]:
        """One model's `scores`, or for several, `models` and `differences`. Both say how many points were scored."""
        points = {"scheme": self.scheme.name, "scored_points": self.scheme.count - len(self.scheme.unscored)}
        if len(self.outcomes) == 1:
            return next(iter(self.scores.values())) | points
        return {"models": self.scores, "differences": self.differences, "seed": self.seed} | points

    def rows(self) -> Iterator[dict[str, Any]]:
        """A row for each model and face. What was not measured is NaN."""
        for model, outcomes in self.outcomes.items():
            whole, boxed = self.errors(model), self.errors(model, "true boxes")
            for row, (photo, outcome) in enumerate(zip(self.photos, outcomes, strict=True)):
                yield {
                    "model": model,
                    "image": photo.as_posix(),
                    "face": self.numbers[row],
                    "subset": subset_of(photo),
                    "found": int(outcome.found is not None),
                    "confidence": outcome.found.confidence if outcome.found else np.nan,
                    "nme": float(whole[row]),
                    "nme_true_box": float(boxed[row]),
                } | {name.replace(" ", "_"): value for name, value in outcome.traits.items()}

    def write_errors(self, path: str | Path) -> None:
        """Save `rows` as CSV, with empty cells for NaN."""
        rows = list(self.rows())
        columns = list(dict.fromkeys(column for row in rows for column in row))
        write_csv(path, [columns, *([_cell(row.get(column, np.nan)) for column in columns] for row in rows)])


def _cell(value: object) -> object:
    if isinstance(value, float):
        return "" if np.isnan(value) else round(value, 5)
    return value
