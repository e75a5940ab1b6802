import cv2
import numpy as np
import pytest

from facespace.datasets import distilled
from facespace.datasets.cache import Cache
from facespace.datasets.caching import Entry, write_cache
from facespace.datasets.restyling import LOWER_LIDS, UPPER_LIDS, as_infant, with_eyes_shut
from facespace.geometry.recognise import mean_shapes
from facespace.geometry.schemes import built_in

FACE = mean_shapes()["ibug68"]


def opening(face):
    return (face[LOWER_LIDS] - face[UPPER_LIDS])[:, 1]


@pytest.mark.parametrize("seed", range(6))
def test_shut_eyes_move_only_the_upper_lids_and_never_cross_the_lower(seed):
    shut = with_eyes_shut(FACE, np.random.default_rng(seed))
    assert np.flatnonzero((shut != FACE).any(1)).tolist() == UPPER_LIDS
    assert (opening(shut) > 0).all() and (opening(shut) <= 0.2 * opening(FACE)).all()


@pytest.mark.parametrize("seed", range(6))
def test_an_infant_has_a_shorter_lower_face_with_its_features_in_order(seed):
    young = as_infant(FACE, np.random.default_rng(seed))
    down_the_middle = [27, 30, 33, 51, 57, 8]
    assert (np.diff(young[down_the_middle, 1]) > 0).all()
    assert np.ptp(young[down_the_middle, 1]) < 0.92 * np.ptp(FACE[down_the_middle, 1])
    assert (young[17:27] == FACE[17:27]).all()


def test_a_morph_with_its_eyes_shut_shows_the_lids_in_their_place(portraits, tmp_path, monkeypatch):
    """The eyes are painted white, so a label of shut eyes over open ones would leave as much white."""
    entries = []
    for image, points in portraits:
        painted = cv2.fillPoly(np.zeros_like(image), points[36:48].reshape(2, 6, 2).round().astype(np.int32), [255] * 3)
        entries.append(Entry(painted, points, "train"))
    write_cache(tmp_path / "set", entries, built_in("ibug68"), {"variant": "own"})
    white = []
    for share in (0, 1):
        monkeypatch.setattr(distilled, "SHUT_SHARE", share)
        white.append(sum((morph.image > 200).sum() for morph in distilled.morphs(Cache(tmp_path / "set"), 4, 0, 0)))
    assert white[1] < 0.6 * white[0]
