"""Book subjects as vectors: subjects that share books lie near each other."""

from collections import Counter
from collections.abc import Callable

import numpy as np
import pandas as pd
from scipy import sparse

from facespace.geometry.pca import PCA


def embed_subjects(books: list[list[str]], keep: Callable[[str, int], bool], dimensions: int = 16) -> pd.DataFrame:
    """The SVD of the centred PPMI of co-occurrence, for the subjects that `keep(subject, its books)` accepts.

    Rows are scaled to unit length first, so that a rare subject is not an outlier merely for being rare.
    """
    counts = Counter(subject for book in books for subject in set(book))
    names = sorted(subject for subject, count in counts.items() if keep(subject, count))
    number = {name: index for index, name in enumerate(names)}
    cells = np.array([(row, number[s]) for row, book in enumerate(books) for s in set(book) if s in number])
    holds = sparse.csr_array((np.ones(len(cells)), tuple(cells.T)))
    together = (holds.T @ holds).toarray()
    ppmi = np.log(np.maximum(together * together.sum() / np.outer(together.sum(0), together.sum(0)), 1))
    codes = PCA.fit(ppmi / np.linalg.norm(ppmi, axis=1, keepdims=True), dimensions).codes
    return pd.DataFrame(codes, names, [f"dimension {index + 1}" for index in range(codes.shape[1])])
