"""Putting a column on a common scale on which its rows can be told apart, whatever its tails."""

from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

MAD_TO_SD = 1.4826  # for normal values
FAR = 6.0  # standard deviations; a face no longer changes beyond this
FEW = 0.02  # the share of a column's values that may be exceptions; more of them are a tail
# A column is crowded when its usual spread is under CROWDED of its standard deviation, less CHANCE / sqrt(rows) of
# that for small tables. So set, under 1% of normal samples of 20 rows are crowded, and up to 5% of smaller ones.
CROWDED, CHANCE = 0.7, 1.6
FLATTENING = 1.25  # far values that raise the standard deviation less than this are only the end of a tail
SHARES = np.linspace(FEW, 1 - FEW, 97)  # the quantiles by which scales are compared
NORMAL = np.array([NormalDist().inv_cdf(share) for share in SHARES])


@dataclass(frozen=True, eq=False)
class Scales:
    """One entry for each column. A value's score is its distance from `centre` in units of `scale`, up to `cap`.

    Where `unit` is not 0, the value is first replaced by `asinh((value - origin) / unit)`: a logarithm that is also
    defined at and below its origin.
    """

    centre: np.ndarray
    scale: np.ndarray
    origin: np.ndarray
    unit: np.ndarray
    cap: np.ndarray
    extent: np.ndarray  # the lowest and the highest values, `(2, columns)`

    @classmethod
    def fit(cls, values: np.ndarray) -> "Scales":
        """For `(rows, columns)`, with NaN for missing. An ordinary column gets its mean and standard deviation."""
        fitted = np.array([_fit(column[~np.isnan(column)]) for column in values.T])
        centre, scale, origin, unit, cap = fitted.T
        return cls(centre, scale, origin, unit, cap, np.array([np.nanmin(values, 0), np.nanmax(values, 0)]))

    def scores(self, values: np.ndarray) -> np.ndarray:
        """Values `(..., columns)` in standard deviations. A missing value scores 0."""
        logged, values = self.unit > 0, values.astype(float)
        values[..., logged] = np.arcsinh((values[..., logged] - self.origin[logged]) / self.unit[logged])
        return np.nan_to_num((values - self.centre) / self.scale).clip(-self.cap, self.cap)

    def values(self, scores: np.ndarray) -> np.ndarray:
        """The values `(..., columns)` that have these scores, but none outside the extent."""
        logged, values = self.unit > 0, self.centre + scores * self.scale
        values[..., logged] = self.origin[logged] + self.unit[logged] * np.sinh(values[..., logged])
        return values.clip(*self.extent)

    def notes(self, names: list[str]) -> list[str]:
        """Which columns are not plainly standardised."""
        logged = self.unit > 0
        kinds = {
            "On a logarithmic scale, for a long tail": logged,
            "Scaled without a few extreme values, which would flatten the rest": np.isfinite(self.cap) & ~logged,
        }
        return [f"{kind}: {', '.join(np.array(names)[chosen])}." for kind, chosen in kinds.items() if chosen.any()]


def _fit(values: np.ndarray) -> tuple[float, float, float, float, float]:
    """One column's centre, scale, origin, unit and cap."""
    if not _is_crowded(values):
        return values.mean(), values.std(), 0, 0, np.inf
    origin, unit, usual = 0.0, 0.0, _without_exceptions(values)
    if _is_crowded(usual) or values.std() < FLATTENING * usual.std():
        origin, unit = _best_logarithm(values)
        usual = _without_exceptions(np.arcsinh((values - origin) / unit))
    return usual.mean(), usual.std(), origin, unit, FAR


def _from_median(values: np.ndarray) -> np.ndarray:
    return np.abs(values - np.quantile(values, 0.5, method="lower"))


def _usual_spread(values: np.ndarray) -> float:
    """A standard deviation from the median distance to the median. Ties with the median would bring it to 0."""
    distances = _from_median(values)
    return MAD_TO_SD * np.quantile(distances[distances > 0], 0.5, method="lower")


def _is_crowded(values: np.ndarray) -> bool:
    return _usual_spread(values) < CROWDED * (1 - CHANCE / len(values) ** 0.5) * values.std()


def _without_exceptions(values: np.ndarray) -> np.ndarray:
    """Without the far values, if they are few."""
    far = _from_median(values) > FAR * _usual_spread(values)
    return values[~far] if far.sum() <= max(1, FEW * len(values)) else values


def _best_logarithm(values: np.ndarray) -> tuple[float, float]:
    """The origin and unit that make the values most nearly normal, for a tail on the right, both sides or the left."""
    quantiles, likeness = np.quantile(values, SHARES, method="nearest"), {}
    for origin in np.quantile(values, [FEW, 0.5, 1 - FEW], method="nearest"):
        distances = np.abs(values - origin)
        for unit in np.quantile(distances[distances > 0], [0.1, 0.5], method="lower"):
            logged = np.arcsinh((quantiles - origin) / unit)
            likeness[origin, unit] = logged @ NORMAL / (logged.std() or 1)
    return max(likeness, key=lambda choice: likeness[choice])
