import numpy as np

from facespace.datasets.books import read_subjects
from facespace.datasets.subjects import embed_subjects


def test_subjects_that_share_books_lie_together():
    rows = embed_subjects(
        [["a", "b"]] * 5 + [["c", "d"]] * 5 + [["e"], ["a", "c"], ["rare"]] * 1 + [["e"]], lambda _, n: n > 1
    )
    assert list(rows.index) == list("abcde")
    assert np.linalg.norm(rows.loc["a"] - rows.loc["b"]) < np.linalg.norm(rows.loc["a"] - rows.loc["d"])


def test_the_real_subjects(real):
    assert len(embed_subjects(read_subjects(real("books")), lambda _, books: books >= 20)) == 1239
