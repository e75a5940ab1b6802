import cv2
import numpy as np
import pytest

from facespace.geometry.recognise import mean_shapes
from facespace.geometry.turning import turn_of, turned

FACE, JAW = mean_shapes()["ibug68"] * 1.5 + 70, list(range(17))
NEAR_POINTS = [3, 5, 19, 36, 39, 48]  # a turn to the right hides none of these


def dotted(point):
    return cv2.circle(np.zeros((290, 290, 3), np.uint8), np.rint(point).astype(int).tolist(), 2, (255, 255, 255), -1)


def test_no_turn_changes_nothing():
    image = np.random.default_rng(0).integers(0, 256, (290, 290, 3), np.uint8)
    result, points = turned(image, FACE, 0, FACE, JAW)
    assert np.array_equal(result, image) and points == pytest.approx(FACE, abs=0.5)


@pytest.mark.parametrize("degrees", [15, 35, 55])
def test_pixels_go_where_their_points_go(degrees):
    for number in NEAR_POINTS:
        image, points = turned(dotted(FACE[number]), FACE, np.radians(degrees), FACE, JAW)
        assert np.argwhere(image[..., 0] > 127).mean(0)[::-1] == pytest.approx(points[number], abs=1.5)


@pytest.mark.parametrize("degrees", [15, 35, 55])
def test_the_head_turns_as_asked_and_its_far_jaw_stays_on_the_edge(degrees):
    _, points = turned(dotted(FACE[0]), FACE, np.radians(degrees), FACE, JAW)
    assert np.degrees(turn_of(points) - turn_of(FACE)) == pytest.approx(degrees, abs=5)
    assert points[16, 0] >= points[45, 0] - 1 and points[13, 0] >= points[54, 0] - 1  # each is level with the other
