import numpy as np
import pytest

import facespace as fs
from facespace.datasets.wider import Scene
from facespace.geometry.align import bounds
from facespace.studies.everyday import rotated, scene_scores


def test_a_quarter_turn_moves_pixels_and_points_alike():
    image = np.random.default_rng(0).integers(0, 256, (30, 50, 3), np.uint8)
    turned, points = rotated(image, np.array([[7.0, 3.0]]), np.pi / 2)
    assert points[0] == pytest.approx([26, 7]) and np.array_equal(turned[:50, :30], np.rot90(image, -1))


def test_a_find_without_a_box_is_false_and_a_box_without_a_find_is_missed(finder, portraits, tmp_path):
    image, points = portraits[0]
    fs.write_image(tmp_path / "a.png", image)
    left, top, right, bottom = bounds(points)
    right_box, wrong_box = [left, top - 25, right - left, bottom - top + 25], [380, 380, 80, 100]
    scenes = [Scene(tmp_path / "a.png", np.array([box]), np.full((1, 5, 2), np.nan)) for box in (right_box, wrong_box)]
    assert scene_scores(finder, scenes) == {"photos": 2, "faces": 2, "found_percent": 50, "false_faces": 1}
