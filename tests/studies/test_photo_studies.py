import numpy as np
import pytest

from facespace.studies import eigenfaces, identify, morphs, smiles
from facespace.studies.fei import detect

FEATURES = ["eye", "ear", "nose"]


@pytest.fixture(scope="module")
def fei(stand_in):
    return stand_in("fei", 6)


@pytest.fixture(scope="module")
def detected(finder, fei):
    return detect(finder, fei)


def test_the_smile_brings_held_out_people_nearer_to_their_own(finder, fei, detected, tmp_path, saved):
    row = saved(smiles.study(finder, fei, detected, tmp_path, held_out=0.2))[1]["smile"]
    assert row["score"] < row["baseline"] and (tmp_path / "portrait.jpg").exists()


def test_eigenfaces_without_celeba(finder, stand_in, fei, detected, tmp_path, saved):
    section = eigenfaces.study(finder, stand_in("celeba", 0), fei, detected, tmp_path, components=5, held_out=0.1)
    row = saved(section)[1]["eigenfaces"]
    assert row["score"] < row["baseline"] and len(section.tables["models"]) == 2 and not section.has("CelebA")


def test_the_last_people_are_not_fitted_on():
    people = np.random.default_rng(0).integers(256, size=(10, 2, 4, 4), dtype=np.uint8)
    trial = eigenfaces.Trial.of(people, None, components=3, held_out=0.3)
    assert trial.model.mean == pytest.approx(people[:7].mean((0, 1)), abs=0.01) and len(trial.unseen) == 6


def test_studies_survive_models_that_miss_every_face(weak, stand_in, fei, tmp_path, saved):
    points = detect(weak, fei)
    for section in (
        morphs.study(weak, stand_in("imm", 8), tmp_path / "morph", frames=3, fps=10),
        smiles.study(weak, fei, points, tmp_path / "smile", held_out=0.2),
        eigenfaces.study(weak, stand_in("celeba", 0), fei, points, tmp_path / "eigen", components=5, held_out=0.1),
    ):
        assert "found no face in the portrait" in saved(section)[0] and len(list(section.folder.glob("*.jpg"))) > 1


def test_without_fei_the_rest_is_done(finder, stand_in, tmp_path, saved):
    fei = stand_in("fei", 0)
    points = detect(finder, fei)
    assert saved(smiles.study(finder, fei, points, tmp_path / "smile", 0.2))[1]["smile"]["score"] is None
    section = eigenfaces.study(finder, stand_in("celeba", 8), fei, points, tmp_path / "eigen", 5, 0.1)
    assert saved(section)[1]["eigenfaces"]["score"] is None and len(section.tables["models"]) == 1
    names, orl = stand_in("names", 9), stand_in("orl", 4)
    section = identify.study(names, orl, fei, points, tmp_path / "identify", 0, 9, FEATURES, 5)
    assert saved(section)[1]["identify"]["score"] > 75 and "FEI" not in section.tables


def test_a_tie_identifies_nobody():
    people = {"a": {"eye": 0, "ear": 0}, "twin": {"eye": 0, "ear": 0}, "b": {"eye": 1, "ear": 1}}
    assert identify.identified_percent(people, 2, np.random.default_rng(0)) == pytest.approx(100 / 3)
