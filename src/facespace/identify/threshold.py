"""The least score of a match, measured by letting enrolled people play strangers."""

from statistics import NormalDist

import numpy as np

from facespace.identify.scoring import Scorer
from facespace.parallel import in_parallel

STRANGERS = 0.02  # the share of strangers that the threshold is set to accept
FEW_PEOPLE, FEW_PEOPLE_THRESHOLD = 5, 0.7  # too few to measure a threshold on
PROBES = 48  # photos that play strangers
LEAST_MARGIN = 0.02  # above their mean score
HIGHEST = 0.98  # so that an enrolled photo, at least, is always named
FAR, LEAST_FAR = 4.0, 0.1  # a score that is over the median by so many deviations, and by so much, is no stranger's
MAD_TO_DEVIATION = 1.4826


def measure_threshold(scorer: Scorer, pictures: np.ndarray, owners: np.ndarray, identities: np.ndarray) -> float:
    """The score that few strangers reach. People with equal `identities` are not strangers to each other."""
    if len(set(identities.tolist())) < FEW_PEOPLE:
        return FEW_PEOPLE_THRESHOLD
    rows = np.unique(np.linspace(0, len(pictures) - 1, PROBES).astype(int))
    if len(set(identities[owners[rows]].tolist())) < FEW_PEOPLE:  # a few people have nearly all the photos
        rows = np.unique(identities[owners], return_index=True)[1][:PROBES]

    def best_other(row: int) -> float:
        return scorer.best(scorer.probe(pictures[row]), identities != identities[owners[row]])[1]

    scores = np.fromiter(in_parallel(best_other, rows), float)
    usual = _usual(scores)
    count = max(FEW_PEOPLE, len(set(identities[owners[rows[usual]]].tolist())))
    reach = student_quantile(1 - STRANGERS, count - 1) * np.sqrt(1 + 1 / count)  # a one-sided prediction interval
    margin = max(reach * scores[usual].std(ddof=1), LEAST_MARGIN)
    return float(min(scores[usual].mean() + margin, HIGHEST))


def _usual(scores: np.ndarray) -> np.ndarray:
    """Which scores are not far above the rest, as those of twins or of an unnoticed duplicate are."""
    above = scores - np.median(scores)
    return above <= max(FAR * MAD_TO_DEVIATION * np.median(np.abs(above)), LEAST_FAR)


def student_quantile(share: float, freedom: int) -> float:
    """Student's t by Fisher's expansion, within 0.5% from 4 degrees of freedom. SciPy's takes long to import."""
    z = NormalDist().inv_cdf(share)
    terms = z, (z**3 + z) / 4, (5 * z**5 + 16 * z**3 + 3 * z) / 96, (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384
    return sum(term / freedom**power for power, term in enumerate(terms))
