"""The one PCA behind eigenfaces, shapes and embeddings. Rows are samples."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from facespace.errors import InputError

DIRECT_LIMIT = 4000  # with more rows and more columns than this, the rows are streamed
DIRECT_VALUES = 600_000_000  # and so they are with more values than this
BLOCK_VALUES = 2**20


@dataclass(frozen=True, eq=False)
class PCA:
    """A mean `(D,)`, orthonormal components `(K, D)`, their variances, the total variance, and the rows' `codes`."""

    mean: np.ndarray
    components: np.ndarray
    variances: np.ndarray
    total: np.ndarray
    codes: np.ndarray

    @classmethod
    def fit(cls, rows: Any, components: int | None = None, variance: float | None = None) -> "PCA":
        """Keep `components`, or enough for a share `variance`, or else all; never more than the data spans.

        `rows` is an array `(N, D)`, or anything with its `shape` and `dtype` that gives arrays for slices of rows.
        Each component's largest entry is positive, so signs are the same on every run and by every method.
        """
        count, width = rows.shape
        if count < 2:
            raise InputError(f"PCA needs at least 2 samples, not {count}")
        if (components is not None and components < 1) or (variance is not None and not 0 < variance <= 1):
            raise InputError("`components` must be at least 1, and `variance` a share above 0 and at most 1")
        kind = np.float64 if rows.dtype == np.float64 else np.float32
        direct = min(count, width) <= DIRECT_LIMIT and count * width <= DIRECT_VALUES
        mean, axes, squares, total, codes = (_direct if direct else _streamed)(rows, kind, components, variance)
        # With mirror images, entries come in pairs of equal size, so the first that is nearly the largest decides.
        signs = np.array([np.sign(axis[(np.abs(axis) >= 0.99 * np.abs(axis).max()).argmax()]) for axis in axes])
        axes *= signs[:, None]
        return cls(mean, axes, squares / (count - 1), np.array(total / (count - 1)), codes * signs)

    def encode(self, rows: np.ndarray) -> np.ndarray:
        """Each row's amount `(N, K)` of each component."""
        return (rows - self.mean) @ self.components.T

    def decode(self, codes: np.ndarray) -> np.ndarray:
        """The rows that have these amounts of the leading components."""
        return codes @ self.components[: codes.shape[-1]] + self.mean


Solution = tuple[np.ndarray, np.ndarray, np.ndarray, float, np.ndarray]  # as in PCA, but with sums of squares


def _leading(
    scatter: np.ndarray, total: float, kind: Any, components: int | None, variance: float | None
) -> tuple[np.ndarray, np.ndarray]:
    """The eigenvalues to keep, largest first, and their vectors as rows."""
    if not np.isfinite(total):
        raise InputError("the data holds values that are not finite")
    values, vectors = np.linalg.eigh(scatter)
    values, vectors = values[::-1], vectors.T[::-1]
    keep = int((values > max(values[0], 0) * np.finfo(kind).eps * 8).sum())
    if not keep:
        raise InputError("the samples are all the same")
    if variance is not None:
        keep = min(keep, int(np.searchsorted(values[:keep].cumsum(), variance * total)) + 1)
    keep = min(keep, components or keep)
    return values[:keep], vectors[:keep].astype(kind)


def _direct(rows: Any, kind: Any, components: int | None, variance: float | None) -> Solution:
    """Solve the smaller of the covariance and Gram matrices. Blocks of columns stay in the cache."""
    data = np.asarray(rows[:])
    count, width = data.shape
    step = width if count > width else max(256, BLOCK_VALUES // count)
    spans = [slice(start, start + step) for start in range(0, width, step)]
    mean, scatter = np.empty(width, kind), np.zeros((min(count, width),) * 2)
    for span in spans:
        block = data[:, span].astype(kind)
        mean[span] = block.mean(0, np.float64 if count > width else kind)
        block -= mean[span]
        scatter += block.T @ block if count > width else block @ block.T
    total = float(scatter.trace())
    squares, vectors = _leading(scatter, total, kind, components, variance)
    if count > width:
        return mean, vectors, squares, total, block @ vectors.T
    lengths = np.sqrt(squares)[:, None].astype(kind)
    axes = np.hstack([(vectors / lengths) @ (data[:, span] - mean[span]) for span in spans])
    return mean, axes, squares, total, (vectors * lengths).T


def _blocks(rows: Any) -> Iterator[np.ndarray]:
    """`rows` a few megabytes at a time."""
    step = max(1, 8 * BLOCK_VALUES // rows.shape[1])
    return (np.asarray(rows[start : start + step]) for start in range(0, rows.shape[0], step))


def _streamed(rows: Any, kind: Any, components: int | None, variance: float | None) -> Solution:
    """Block Lanczos: each pass over the rows widens a subspace, until its leading eigenvectors are the data's."""
    if components is None and variance is None:
        raise InputError("for a set this large, give `components` or `variance`")
    count, width = rows.shape
    mean = (np.sum([block.sum(0, np.float64) for block in _blocks(rows)], 0) / count).astype(kind)
    fresh = np.random.default_rng(0).standard_normal((min((components or 100) + 14, 256), width)).astype(kind)
    basis = images = np.empty((0, width), kind)
    total = 0.0
    while True:
        for _ in range(2):  # a second round restores the orthogonality that rounding loses
            fresh = np.linalg.qr((fresh - fresh @ basis.T @ basis)[: width - len(basis)].T)[0].T
        product = np.zeros_like(fresh)
        for block in _blocks(rows):
            centred = block - mean
            product += (fresh @ centred.T) @ centred
            total += 0 if len(basis) else float(np.einsum("ij,ij->i", centred, centred).sum(dtype=np.float64))
        basis, images, fresh = np.vstack([basis, fresh]), np.vstack([images, product]), product
        squares, vectors = _leading((basis @ images.T).astype(float), total, kind, components, variance)
        axes = vectors @ basis
        residuals = np.linalg.norm(vectors @ images - squares[:, None].astype(kind) * axes, axis=1)
        enough = len(squares) < len(basis) and (residuals <= 1e-3 * squares + 1e-6 * squares[0]).all()
        if enough or len(basis) >= min(width, count + 2 * len(fresh)):
            return mean, axes, squares, total, np.vstack([(block - mean) @ axes.T for block in _blocks(rows)])
