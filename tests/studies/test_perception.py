import numpy as np

from facespace.datasets.london import read_sitters
from facespace.studies import perception


def test_the_study_controls_its_stimuli_and_checks_its_measures(finder, stand_in, tmp_path, saved):
    section = perception.study(finder, stand_in("london", 8), stand_in("canada", 8), tmp_path, seed=0, held_out=0.2)
    row = saved(section)[1]["measures"]
    photos, stimuli = section.tables["stimuli"].values()
    assert max(stimuli.values()) < 0.5 < min(photos.values())
    assert section.tables["agreement"]["default"]["fwhr"] > 0.85 and row["score"] > row["baseline"]


def test_a_smile_is_detected_where_the_neutral_face_was_labelled(finder, stand_in):
    _, points = perception.expressions(finder, read_sitters(stand_in("london", 8))[:3])
    neutral, smiling = np.linalg.norm(points[:, :, 54] - points[:, :, 48], axis=-1).T
    assert (smiling > 1.05 * neutral).all()


def test_a_weak_model_without_canada(weak, stand_in, tmp_path, saved):
    section = perception.study(weak, stand_in("london", 8), stand_in("canada", 0), tmp_path, seed=0, held_out=0.2)
    assert saved(section)[1]["measures"]["score"] is None and "smiles" in section.tables


def test_a_weak_model_without_london(weak, stand_in, tmp_path, saved):
    section = perception.study(weak, stand_in("london", 0), stand_in("canada", 4), tmp_path, seed=0, held_out=0.2)
    assert saved(section)[1]["measures"]["baseline"] == 0 and list(section.tables) == ["agreement"]
