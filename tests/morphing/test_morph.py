import numpy as np
import pytest

import facespace as fs
from facespace.geometry.align import align, move
from facespace.geometry.resample import resize
from facespace.morphing.continuum import Continuum, Look, steps
from facespace.morphing.finishing import Finish
from facespace.morphing.luminance import luminance


def difference(a, b):
    return np.abs(a.astype(int) - b).mean()


@pytest.mark.parametrize("smooth", [False, True])
@pytest.mark.parametrize("how", ["procrustes", "eyes", "none"])
def test_the_ends_are_the_aligned_inputs(portraits, how, smooth):
    morph = fs.Morph(*portraits[0], *portraits[1], align=how, smooth=smooth)
    assert np.array_equal(morph.frame(0), portraits[0][0]) and np.array_equal(morph.frame(1), morph.images[1])


@pytest.mark.parametrize("options", [{}, {"smooth": True}, {"face_only": True}])
def test_a_face_morphed_with_itself_is_unchanged(portraits, options):
    assert np.array_equal(fs.Morph(*portraits[0], *portraits[0], **options).frame(0.37), portraits[0][0])


def test_eye_alignment_puts_the_eyes_together(portraits):
    a, b = map(fs.load_scheme("ibug68").eyes, fs.Morph(*portraits[0], *portraits[1], align="eyes").points)
    assert a == pytest.approx(b)


@pytest.mark.parametrize("amount", [-0.5, 0.5, 1])
def test_the_face_is_found_where_the_morph_says(portraits, amount):
    morph = fs.Morph(*portraits[1], *portraits[0])
    assert np.linalg.norm(fs.find_faces(morph.frame(amount))[0].points - morph.shape(amount), axis=1).mean() < 3


def test_colour_is_set_apart_from_shape(drawn):
    (_, a), (_, b), flat = drawn(0), drawn(1), np.ones((200, 160, 3), np.uint8)
    morph = fs.Morph(100 * flat, a, 140 * flat, b)
    assert [np.unique(morph.frame(*both)).tolist() for both in ((1, 0.25), (2,), (0, 1.5))] == [[110], [140], [160]]


def test_face_only_keeps_the_background(portraits):
    frame = fs.Morph(*portraits[0], *portraits[1], face_only=True).frame(0, 1)
    assert (
        np.array_equal(frame[260:], portraits[0][0][260:])
        and difference(frame[90:160, 190:260], portraits[0][0][90:160, 190:260]) > 10
    )


def test_a_large_photo_does_not_alias(drawn):
    image, points = drawn(0)
    stripes = np.zeros((1400, 1120, 3), np.uint8)
    stripes[:, ::2] = 255
    assert fs.Morph(image, points, stripes, points * 6.9).frame(1)[20:-20, 20:-20].std() < 12


def test_mismatched_counts(drawn):
    with pytest.raises(fs.InputError, match="68 and 58"):
        fs.Morph(*drawn(0), *drawn(1, scheme="imm58"))


def test_a_continuum_through_three_faces_at_one_luminance(drawn):
    plan = steps(3, 4)
    faces = [drawn(who) for who in range(3)]
    frames = [frame.image for frame in Continuum(faces, plan, Look(match_luminance=True), Finish((320, 180)))]
    assert [(step.pair, round(step.shape, 2)) for step in plan[2:5]] == [(0, 0.67), (0, 1), (1, 0.33)]
    assert np.shape(frames) == (7, 180, 320, 3) and np.ptp([luminance(frame) for frame in frames], axis=0).max() < 0.3


def test_average_weights_and_sizes(drawn):
    (a, points_a), (b, points_b) = drawn(0), drawn(1)
    only_first = fs.average([a, b], [points_a, points_b], [2, 0])
    assert np.array_equal(only_first.image, a) and only_first.points == pytest.approx(points_a)
    assert np.unique(fs.average([a * 0, b * 0 + 200], [points_a, points_b], [3, 1]).image).tolist() == [50]
    large, matrix = resize(a, 3)
    mixed = fs.average([a, large], [points_a, move(matrix, points_a)])
    assert align(mixed.points, points_a) == pytest.approx(points_a)
    with pytest.raises(fs.InputError, match="none negative"):
        fs.average([a, b], [points_a, points_b], [1, -1])


def test_texture_survives_averaging_on_request(drawn):
    noise = np.random.default_rng(0).normal(128, 10, (16, 200, 160, 1)).repeat(3, 3).astype(np.uint8)
    plain, textured = (fs.average(noise, [drawn(0)[1]] * 16, texture=keep).image.std() for keep in (False, True))
    assert plain < 3 and 8 < textured < 12


def test_a_transform_makes_a_stranger_smile(drawn):
    smile = fs.Transform(*(fs.average(*zip(*(drawn(who, s) for who in range(8)), strict=True)) for s in (0, 1)))
    (image, points), (real, real_points) = drawn(20), drawn(20, 1)
    result = smile.apply(image, points)
    assert np.abs(result.points - real_points).mean() < 0.5 * np.abs(points - real_points).mean()
    assert np.array_equal(smile.apply(image, points, 0, 0).image, image)
    assert np.array_equal(smile.apply(image, points, 0, 1).points, points)
    x, y = real_points[48:].mean(0).astype(int)
    mouth = np.s_[y - 8 : y + 8, x - 18 : x + 18]
    assert difference(result.image[mouth], real[mouth]) < 0.7 * difference(image[mouth], real[mouth])


def test_symmetrise_and_reshape(portraits):
    points = fs.symmetrise(*portraits[1]).points
    assert align(fs.load_scheme("ibug68").flip(points, 1), points) == pytest.approx(points, abs=0.1)
    reshaped = fs.reshape(*portraits[1], portraits[0][1]).points
    assert align(reshaped, portraits[0][1]) == pytest.approx(portraits[0][1])


@pytest.mark.parametrize("kind", ["oval", "outline"])
def test_masks_and_luminance_within_them(portraits, kind):
    masks = [fs.face_mask(points, image.shape[1::-1], kind) for image, points in portraits]
    x, y = portraits[0][1][27:].astype(int).T
    assert masks[0][y, x].min() == 1 and masks[0][300:].max() == 0
    a, b = map(luminance, fs.match_luminance([image for image, _ in portraits], masks), masks)
    assert a == pytest.approx(b, abs=0.2)


def test_one_fringe_does_not_scratch_a_textured_average(drawn):
    skins = np.random.default_rng(0).normal(128, 3, (12, 200, 160, 1)).repeat(3, 3).astype(np.uint8)
    stripes = np.resize([1, 1, -1, -1], 160)
    skins[0] = 128 + 80 * stripes[:, None]
    plain, textured = (fs.average(skins, [drawn(0)[1]] * 12, texture=keep).image[..., 0] for keep in (False, True))
    assert (textured * stripes).mean() < 0.5 * (plain * stripes).mean()


def test_a_transforms_colour_follows_its_shape(drawn):
    points, flat = drawn(0)[1], np.ones((200, 160, 3), np.uint8)
    darken = fs.Transform(fs.average([140 * flat], [points]), fs.average([100 * flat], [points]))
    x, y = points[30].astype(int)
    assert [darken.apply(120 * flat, points, *both).image[y, x, 0] for both in ((-0.5,), (-0.5, 1))] == [140, 80]


def test_symmetry_of_shape_or_colour_alone(portraits):
    (image, points), scheme = portraits[1], fs.load_scheme("ibug68")

    def asymmetry(face):
        return np.linalg.norm(align(scheme.flip(face, 1), face) - face)

    half = fs.symmetrise(image, points, shape=0.5, colour=0).points
    assert asymmetry(half) == pytest.approx(asymmetry(points) / 2, rel=0.05)
    assert asymmetry(fs.symmetrise(image, points, shape=-1).points) > 1.7 * asymmetry(points)
    colour_alone = fs.symmetrise(image, points, shape=0, colour=1)
    assert np.array_equal(colour_alone.points, points) and difference(colour_alone.image, image) > 5
