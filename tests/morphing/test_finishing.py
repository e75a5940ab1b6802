import cv2
import numpy as np
import pytest

import facespace as fs
from facespace.geometry.resample import size_of
from facespace.morphing.continuum import Continuum, Look, steps
from facespace.morphing.finishing import Finish
from facespace.morphing.outline import outline_of

WEIGHTS = (0.2126, 0.7152, 0.0722)


def measured(image):
    """Mean, SD and the Laplacian's SD over the opaque pixels of an RGBA picture."""
    grey, opaque = image[..., :3] @ WEIGHTS, image[..., 3] == 255
    within_edge = cv2.erode(image[..., 3], None) == 255
    return grey[opaque].mean(), grey[opaque].std(), cv2.Laplacian(grey, -1)[within_edge].std()


@pytest.mark.parametrize("mask", ["oval", "outline"])
@pytest.mark.parametrize("grey", [False, True])
def test_any_photo_gets_the_absolute_settings(portraits, mask, grey):
    finish = Finish((200, 250), (75, 110, 125, 110), mask, None, "transparent", grey, 120, 30, 12)
    for portrait in portraits:
        image, points, levels, _ = finish.apply(*portrait)
        assert image.shape == (250, 200, 4) and (np.ptp(image[..., :3], axis=2).max() == 0) == grey
        assert fs.load_scheme("ibug68").eyes(points).ravel() == pytest.approx(finish.eyes)
        assert measured(image)[:2] == pytest.approx(levels[:2], abs=0.01)
        assert levels[:2] == pytest.approx((120, 30), abs=0.1) and measured(image)[2] == pytest.approx(12, rel=0.05)
        assert (image[image[..., 3] == 0, :3] == 128).all()


def test_the_picture_moves_with_its_points(portraits):
    image, points, *_ = Finish((300, 375), "standard").apply(*portraits[0])
    assert np.linalg.norm(fs.find_faces(image)[0].points - points, axis=1).mean() < 2.5


def test_with_fixed_eyes_every_face_has_the_same_oval(portraits):
    finish = Finish((200, 250), "standard", "oval", background="transparent")
    a, b = (finish.apply(*portrait).image[..., 3] for portrait in portraits)
    assert np.array_equal(a, b) and (a == 255).sum() == pytest.approx(np.pi * 45 * 66, rel=0.05)


def test_what_is_not_set_is_kept(drawn):
    image, points = drawn(0)
    assert np.array_equal(Finish().apply(image, points).image, image)
    before, after = Finish().measure(image, points), Finish(luminance=100).apply(image, points).levels
    assert after[:2] == pytest.approx((100, before.contrast), abs=0.1)


def test_targets_out_of_reach_are_named(drawn):
    assert "its contrast reaches" in Finish(luminance=250, contrast=60).apply(*drawn(0)).missed
    assert "past the jaw" in Finish(oval=(80, 100, 150, 190)).apply(*drawn(0)).missed
    assert not Finish(luminance=128, contrast=30, mask="oval").apply(*drawn(0)).missed


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"eyes": (120, 50, 40, 50)}, "left eye first"),
        ({"eyes": (40, 50, 400, 50)}, "outside the canvas"),
        ({"luminance": 300}, "from 0 to 255"),
        ({"contrast": float("nan")}, "from 0 to 127.5"),
        ({"background": (0.5, 0.5, 0.5)}, "whole levels"),
        ({"oval": (80, 100, 0, 50)}, "X,Y,W,H"),
        ({"oval": (900, 900, 50, 50)}, "leaves nothing"),
        ({"oval": (80, 100, 50, 50), "mask": "outline"}, "leave one of them out"),
    ],
)
def test_settings_that_cannot_be_met(drawn, settings, cause):
    with pytest.raises(fs.InputError, match=cause):
        Finish(**settings).apply(*drawn(0))


@pytest.mark.parametrize("scheme", ["ibug68", "imm58", "frl189"])
@pytest.mark.parametrize("kind", ["oval", "outline"])
def test_masks_stay_inside_the_jaw_and_have_no_corners(drawn, scheme, kind):
    image, points = drawn(3, size=(320, 400), face=180, scheme=scheme)
    mask, parts = fs.face_mask(points, size_of(image), kind), fs.load_scheme(scheme).parts
    jaw, mouth = (points[parts[part]].round().astype(int) for part in ("jaw", "mouth"))
    assert mask[jaw[:, 1], jaw[:, 0]].max() == 0 and mask[mouth[:, 1], mouth[:, 0]].min() == 1
    sides = np.diff(outline_of(points) @ (1, 1j))
    assert np.abs(np.angle(sides[1:] / sides[:-1], deg=True)).max() < 12


def test_the_standard_oval_lies_within_every_london_jaw(real):
    finish, blank = Finish((80, 100), "standard", "oval"), np.zeros((900, 900, 3), np.uint8)
    missed = [finish.apply(blank, fs.read_points(path)).missed for path in real("london").rglob("*.tem")]
    assert missed == [""] * 102


def test_sharpness_does_not_give_away_the_ends(portraits):
    finish = Finish((200, 250), "standard", "oval", background="transparent", luminance=128, contrast=35)

    def spread(look):
        levels = [measured(frame.image)[2] for frame in Continuum(portraits, steps(2, 7), look, finish)]
        return max(levels) / min(levels)

    assert spread(Look()) < 1.06 and spread(Look(match_sharpness=False)) > 1.25


def test_the_fixed_oval_shows_no_background_around_a_narrow_jaw(drawn):
    points = drawn(0, size=(320, 400), face=180)[1]
    points[:17, 0] = 0.7 * points[:17, 0] + 0.3 * points[:17, 0].mean()
    image = np.full((400, 320, 3), (0, 255, 0), np.uint8)
    cv2.fillConvexPoly(image, np.rint(outline_of(points)).astype(np.int32), (200, 100, 100))
    stimulus = Finish((200, 250), "standard", "oval", background=(200, 100, 100)).apply(image, points)
    assert "skin colour is continued" in stimulus.missed and stimulus.image[122:, :, 1].max() < 110
