import numpy as np

from facespace.datasets.cache import Cache
from facespace.datasets.caching import Entry, write_cache
from facespace.datasets.heads import FRL, IBUG, prepare_heads
from facespace.geometry.correspondence import corresponding
from facespace.geometry.regions import region_of
from facespace.landmarks.model import LandmarkModel
from facespace.landmarks.shipped import model_path


def test_new_people_have_their_features_where_their_labels_are(stand_in, drawn, tmp_path):
    faces = [Entry(*drawn(who), split) for who, split in enumerate(["train", "val", "test"])]
    write_cache(tmp_path / "faces", faces, IBUG, {"variant": "synthetic"})
    folders = tmp_path / "heads", tmp_path / "others"
    shares = {"patchwork": 0.5, "backdrops": 0.5, "turns": 0.5}
    prepare_heads(stand_in("london", 8), tmp_path / "faces", model_path("fast"), *folders, 0, 0.25, 2, **shares)

    heads, others = map(Cache, folders)
    assert [len(heads.rows(split)) for split in ("train", "val", "morph")] == [6, 2, 12]
    assert sorted(others.splits) == ["train"] * 7 + ["val"]  # no test face, and no smile of a person who validates
    teacher, (own, theirs) = LandmarkModel(model_path("accurate")), corresponding(FRL, IBUG)

    def miss(row):
        region = region_of(heads.labels[row, FRL.parts["jaw"] + FRL.parts["left_brow"]])
        found = teacher.locate(heads.image(row), region).points
        return np.hypot(*(found[theirs] - heads.labels[row, own]).T).mean()

    assert max(map(miss, heads.rows("morph"))) < 1.5 * max(map(miss, heads.rows("train")))
