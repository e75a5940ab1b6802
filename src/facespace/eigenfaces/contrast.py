"""Finding the components that tell two groups of faces apart."""

import numpy as np


def separation(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Each component's d-prime between two groups' codes `(N, K)`: positive where the second group has more."""
    return (second.mean(0) - first.mean(0)) / np.sqrt((first.var(0, ddof=1) + second.var(0, ddof=1)) / 2)
