import numpy as np

from facespace.datasets.cache import Cache
from facespace.datasets.caching import Entry, write_cache
from facespace.datasets.taught import teach
from facespace.geometry.regions import region_of
from facespace.geometry.schemes import built_in
from facespace.landmarks.shipped import model_path


def test_only_training_faces_whose_five_points_agree_are_kept(portraits, tmp_path):
    image, points = portraits[0]
    five, region = np.vstack([built_in("ibug68").eyes(points), points[[30, 48, 54]]]), region_of(points)
    cases = [(five, "train"), (five + 0.06 * region[2], "train"), (five, "val")]
    entries = [Entry(image, labels, split, region=region) for labels, split in cases]
    write_cache(tmp_path / "wider", entries, built_in("wider5"), {"variant": "reduced"})
    teach(tmp_path / "wider", model_path("fast"), tmp_path / "out", smallest=40, least_confidence=0.75, within=0.035)
    (labels,) = Cache(tmp_path / "out").labels
    assert np.hypot(*(labels - points).T).mean() < 0.02 * region[2]
