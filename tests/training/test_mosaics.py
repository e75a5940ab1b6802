import numpy as np
import pytest

from facespace.datasets.cache import Cache
from facespace.datasets.caching import Entry, write_cache
from facespace.datasets.distilled import bystanders
from facespace.geometry.regions import region_of
from facespace.geometry.schemes import load_scheme
from facespace.landmarks.model import LandmarkModel
from facespace.landmarks.proposer import STRIDE, decode
from facespace.landmarks.shipped import model_path
from facespace.training.mosaics import Mosaics, targets
from facespace.training.sets import Sets

CELLS = np.indices((24, 24))[::-1].reshape(2, -1).T


def cached(folder, entries):
    write_cache(folder, entries, load_scheme("ibug68"), {"variant": "synthetic"})
    return Cache(folder)


def regions_of(item, cells):
    peaks = item["heat"] == 1
    return decode(np.column_stack([np.zeros(peaks.sum()), item["values"].T[peaks]]), cells[peaks])[:, :4]


@pytest.mark.parametrize("seed", range(5))
def test_the_finders_targets_decode_to_the_faces(seed):
    faces = np.random.default_rng(seed).uniform((20, 20, 12, -3), (60, 170, 50, 3), (2, 4)) + [[0] * 4, [110, 0, 0, 0]]
    item = targets(faces, CELLS)
    assert np.array(sorted(regions_of(item, CELLS).tolist())) == pytest.approx(faces, abs=1e-3)
    assert np.abs(np.array(sorted(CELLS[item["heat"] == 1].tolist())) * STRIDE + 3.5 - faces[:, :2]).max() <= STRIDE / 2
    assert item["share"].sum() == pytest.approx(2, abs=0.2) and not targets([], CELLS)["heat"].any()


def test_a_finder_of_the_first_release_gives_its_angle_itself():
    assert decode(np.array([[0, 0, 0, 0, 0.3]]), np.array([[1, 2]]))[0] == pytest.approx([11.5, 19.5, 48, 0.3, 0.5])


def test_a_mosaics_targets_follow_its_pixels(tmp_path, monkeypatch):
    """The face is a red square on blue, with a green brow."""
    monkeypatch.setattr("facespace.training.mosaics.MASKED_SHARE", 0)
    photo = np.full((300, 300, 3), (0, 0, 255), np.uint8)
    photo[100:200, 100:200], photo[100:130, 100:200] = (255, 0, 0), (0, 255, 0)
    scenes = cached(tmp_path / "set", [Entry(photo, np.array([[149.5, 149.5, 100, 0]]), "train")])
    mosaics, seen = Mosaics(Sets(scenes), 0, {"geometry": {"rotate": 20}}, [192, 192], 0.3, 0.5), []
    for item in (mosaics[0, draw] for draw in range(30)):
        for x, y, side, angle in regions_of(item, mosaics.cells):
            brow = np.rint([x + 0.3 * side * np.sin(angle), y - 0.3 * side * np.cos(angle)]).clip(0, 191).astype(int)
            seen.append([item["image"][round(y), round(x)].argmax(), item["image"][brow[1], brow[0]].argmax()])
    centres, brows = np.array(seen).T
    assert len(seen) > 40 and (centres == 0).mean() > 0.97 and (brows == 1).mean() > 0.75  # a tile may cut the brow off


def test_bystanders_are_the_other_large_faces_of_training_photos(tmp_path, portraits):
    image, points = portraits[0]
    face, other = region_of(points), [400, 400, 90, 0]
    labels = np.array([other, face, other, face * (1, 1, 0.5, 1), [np.nan] * 4])  # the first was labelled by people
    scenes = cached(tmp_path / "set", [Entry(image, labels, "train"), Entry(image, labels, "val")])
    teacher = LandmarkModel(model_path("fast"))
    assert not list(bystanders(scenes, 0, teacher, smallest=0.8 * face[2], least_confidence=0.8))
    (entry,) = bystanders(scenes, 1, teacher, smallest=0.8 * face[2], least_confidence=0.8)
    again = teacher.locate(entry.image, region_of(entry.labels)).points
    assert entry.split == "train" and np.hypot(*(again - entry.labels).T).mean() < 0.02 * face[2]
