import numpy as np
import pytest

from facespace.errors import InputError
from facespace.geometry import pca
from facespace.geometry.pca import PCA


def decaying(count, width):
    random = np.random.default_rng(0)
    return random.normal(size=(count, 40)) * 0.9 ** np.arange(40) @ random.normal(size=(40, width)) + 5


@pytest.mark.parametrize("shape", [(60, 900), (900, 60)])
@pytest.mark.parametrize("kind", [np.float32, np.float64])
@pytest.mark.parametrize("streamed", [False, True])
def test_every_method_agrees_with_an_exact_svd(monkeypatch, shape, kind, streamed):
    rows = decaying(*shape)
    reference = PCA.fit(rows[::-1], 8)
    monkeypatch.setattr(pca, "DIRECT_LIMIT", 10 if streamed else 4000)
    fitted = PCA.fit(rows.astype(kind), 8)
    _, singular, axes = np.linalg.svd(rows - rows.mean(0), full_matrices=False)
    assert fitted.variances == pytest.approx(singular[:8] ** 2 / (len(rows) - 1), rel=1e-4)
    assert np.abs(fitted.components @ axes[:8].T) == pytest.approx(np.eye(8), abs=2e-3)
    assert fitted.components == pytest.approx(reference.components, abs=1e-3)
    assert fitted.codes == pytest.approx(fitted.encode(rows), abs=1e-2)
    assert fitted.total == pytest.approx(rows.var(0, ddof=1).sum(), rel=1e-4)


@pytest.mark.parametrize("limit", [10, 4000])
def test_variance_keeps_just_enough(monkeypatch, limit):
    monkeypatch.setattr(pca, "DIRECT_LIMIT", limit)
    fitted = PCA.fit(decaying(300, 200), variance=0.9)
    assert fitted.variances[:-1].sum() < 0.9 * fitted.total <= fitted.variances.sum()


def test_no_more_components_than_the_data_spans():
    assert len(PCA.fit(decaying(5, 50).astype(np.float32), 50).components) == 4
    with pytest.raises(InputError, match="all the same"):
        PCA.fit(np.ones((4, 3)))
