import numpy as np

from facespace.datasets.canada import read_canada
from facespace.landmarks.find import FaceFinder
from facespace.studies import heads


def test_portrait_is_scored_by_part_and_group(finder, stand_in, tmp_path, saved):
    finders = {"portrait": FaceFinder("portrait", threads=1), "68 points": finder}
    sets = stand_in("london", 8), stand_in("canada", 4), stand_in("imm", 2)
    section = heads.study(finders, *sets, 0.4, tmp_path)
    assert saved(section)[1]["portrait"]["score"] == round(section.tables["test"]["portrait"]["all 174"], 4)
    groups = section.tables["groups"]
    assert (groups["portrait, everyone"]["faces"], groups["68 points, everyone"]["faces"]) == (3, 8)
    assert section.tables["turned"]["portrait"]["faces"] == 4


def test_models_that_find_nobody_leave_the_score_empty(weak, stand_in, tmp_path, saved):
    sets = stand_in("london", 8), stand_in("canada", 4), stand_in("imm", 0)
    section = heads.study({"portrait": weak, "68 points": weak}, *sets, 0.4, tmp_path)
    assert saved(section)[1]["portrait"]["score"] is None


def test_an_average_strays_as_its_points_do(stand_in):
    samples = read_canada(stand_in("canada", 4))
    labels = np.array([sample.points for sample in samples])
    shifts = np.random.default_rng(0).normal(0, 1, (4, 1, 2))
    images, head = heads.averages(samples, {amount: labels + amount * shifts for amount in (0, 1, 3)})
    near, far = (np.abs(images[amount] - images[0])[head].mean() for amount in (1, 3))
    assert 0 < near < 0.6 * far
