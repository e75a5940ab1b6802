"""What each column does to a face, and what each principal component is made of."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from facespace.chernoff.columns import Columns
from facespace.chernoff.mappings import FaceMapping

LEVELS = np.array([[-2.0], [0.0], [2.0]])  # in standard deviations
LEAST_SPREAD = 0.25  # of a component in the legend, below which its three faces would look the same
TOGETHER = "Each column, with the others following it as they do in these rows, and the features that change most."
NAMED, NAMED_SHARE = 4, 0.8  # a mixture is described by at most this many parts, or as many as make up this share


@dataclass(frozen=True, eq=False)
class LegendEntry:
    """A column or component at low, middle and high: the values as `shown`, and the mapping's `inputs` `(3, drawn)`."""

    name: str
    caption: list[str]
    shown: list[str]
    inputs: np.ndarray


def column_entries(columns: Columns, mapping: FaceMapping, values: np.ndarray) -> list[LegendEntry]:
    """Each column, within the range that it was fitted on.

    The other columns stay at their middle, unless they are reduced. One of many correlated columns does next to
    nothing alone, so the others then follow it as they do in the rows' `values`.
    """
    shown = columns.scales.values(LEVELS)
    amounts = columns.amounts(shown, mapping.kind == "raw")
    middle, slopes = columns.mix @ amounts[1], _slopes(columns, values) if columns.reduced else columns.mix.T
    entries = []
    for k, (name, slope) in enumerate(zip(columns.names, slopes, strict=True)):
        moves = _main_parts(mapping.features, slope) if columns.reduced else mapping.features[k]
        inputs = middle + np.outer(amounts[:, k] - amounts[1, k], slope)
        entries.append(LegendEntry(name, [moves], _brief(shown[:, k]), inputs))
    return entries


def _slopes(columns: Columns, values: np.ndarray) -> np.ndarray:
    """The regression `(columns, components)` of the components on each column's scores.

    The column's effect alone counts as one more row, and so decides where the rows do not differ in it.
    """
    scores = columns.scales.scores(values)
    scores -= scores.mean(0)
    return (scores.T @ (scores @ columns.mix.T) + columns.mix.T) / (np.square(scores).sum(0)[:, None] + 1)


def component_entries(columns: Columns, mapping: FaceMapping, inputs: np.ndarray) -> list[LegendEntry]:
    """Each principal component, if there are any, at the spread that it has in the rows' `inputs`."""
    if not columns.reduced:
        return []
    levels, entries = LEVELS * inputs.std(0).clip(LEAST_SPREAD), []
    for name, feature, mix, alone in zip(
        columns.drawn, mapping.features, columns.mix, np.eye(len(columns.mix)), strict=True
    ):
        caption = [feature, f"made of {_main_parts(columns.names, mix)}"]
        entries.append(LegendEntry(name, caption, ["low", "middle", "high"], levels * alone))
    return entries


def _main_parts(names: Sequence[str], amounts: np.ndarray) -> str:
    """Such as `+height (40%), -age (25%)`: the largest amounts, with their signs and shares of the sum of squares."""
    shares = np.square(amounts) / (np.square(amounts).sum() or 1)
    largest = np.argsort(-shares, kind="stable")[:NAMED]
    largest = largest[: np.searchsorted(shares[largest].cumsum(), NAMED_SHARE) + 1]
    signs = np.where(amounts < 0, "\N{MINUS SIGN}", "+")  # a line may break after a hyphen
    decimals = 1 if shares[largest].min() < 0.01 else 0
    return ", ".join(f"{signs[k]}{names[k]} ({shares[k]:.{decimals}%})" for k in largest)


def _brief(values: np.ndarray) -> list[str]:
    """With three significant digits, or as many more as tell the values apart."""
    values = np.where(np.abs(values) < 1e-9 * np.ptp(values), 0, values)  # a mean of 0 comes out as 1e-18
    for digits in range(3, 16):
        texts = [f"{v:.0f}" if 10 ** (digits - 1) <= abs(v) < 1e7 else f"{v:.{digits}g}" for v in values]
        if len(set(texts)) == len(set(values)):
            break
    return texts
