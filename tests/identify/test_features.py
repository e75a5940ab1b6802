import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import facespace as fs
from facespace.identify.ranking import Ranking

TABLE = pd.DataFrame(
    [[4, 3, 4, 3, 1, 0, 1, 4], [1, 0, 0, 2, 3, 1, 2, 3], [4, 0, 4, 4, 4, 4, 3, 2]],
    ["mary", "sarah", "laura"],
    ["eye", "ear", "nose", "chin", "lip", "cheek", "hair", "eyebrow"],
)


@pytest.fixture(params=["dict", "table", "saved"])
def gallery(request, tmp_path):
    if request.param == "dict":
        return fs.FeatureGallery(TABLE.to_dict("index"))
    fs.FeatureGallery.from_table(TABLE.astype(float)).save(tmp_path / "g.npz")
    return (
        fs.FeatureGallery.load(tmp_path / "g.npz") if request.param == "saved" else fs.FeatureGallery.from_table(TABLE)
    )


def test_the_worked_example(gallery):
    query = {"ear": 0, "nose": 4, "lip": 4, "cheek": 2, "hair": 3}
    assert gallery.match(query) == [("laura", 0.5), ("mary", 0.125), ("sarah", 0.125)]
    assert gallery.match(TABLE.loc["laura"].to_dict()) == [("laura", 1), ("mary", 0.25), ("sarah", 0.125)]
    assert gallery.match({"eye": 3, "chin": 0, "ear": 4}) == []
    assert gallery.match({"Eye": "4"}, top=1) == [("mary", 0.125)]
    assert gallery.match({"eye": "4,0e0"}) == gallery.match({"eye": 4})
    with pytest.raises(fs.InputError, match="'tail'; choose from eye, ear, nose"):
        gallery.match({"tail": 1})


def test_weights_share_the_smaller_over_the_larger_total():
    table = pd.DataFrame({"name": ["a", "b"], "eye": ["Blue", "blue"], "Eye weight": ["3", ""], "ear": ["0", "NA"]})
    plain = {"a": {"eye": {"blue": 3}, "ear": 0}, "b": {"eye": "blue", "ear": None}}
    for gallery in (fs.FeatureGallery.from_table(table), fs.FeatureGallery(plain)):
        assert gallery.match({"eye": {"blue": 2, "green": 0.5}}) == [("a", 0.5), ("b", 0.4)]


def test_a_repeated_name_is_refused():
    with pytest.raises(fs.InputError, match="row 2 repeats a name"):
        fs.FeatureGallery.from_table(pd.DataFrame({"name": ["a", "a"], "eye": [1, 2]}))


@given(st.integers(0, 1000), st.sampled_from([2, 9, 10**6]), st.integers(1, 500))
def test_a_long_ranking_reads_like_the_sorted_list(seed, levels, top):
    scores = np.random.default_rng(seed).integers(0, levels, 60_000) / levels
    order = np.argsort(-scores, kind="stable")[: np.count_nonzero(scores)]
    ranking = Ranking(range(len(scores)), scores)
    assert ranking[:top] == [(row, scores[row]) for row in order[:top]] and ranking[-1][0] == order[-1]


def test_a_file_as_the_first_release_wrote_it(tmp_path):
    counts = {"eye": {"4": 2}, "age": {"20\u201330": 1}}
    header = json.dumps({"kind": "a feature gallery", "version": 1, "names": ["a", "b"], "counts": counts})
    np.savez(tmp_path / "g.npz", header=np.frombuffer(header.encode(), np.uint8), rows=[0, 1, 1], weights=np.ones(3))
    assert fs.FeatureGallery.load(tmp_path / "g.npz").match({"eye": 4, "age": "20\u201330"}) == [("b", 1), ("a", 0.5)]
