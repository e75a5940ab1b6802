import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import facespace as fs
from facespace.editor.carrying import carry
from facespace.editor.experience import Experience
from facespace.editor.shape_model import ShapeModel, detected_model
from facespace.editor.templates import Template
from facespace.geometry.align import from_complex, move
from facespace.geometry.recognise import built_in, mean_shapes

SCHEMES = st.sampled_from(["ibug68", "wflw98", "imm58", "fei46"])
VIEWS = st.builds(
    lambda size, angle, x: from_complex(size * np.exp(1j * angle), x + 7j),
    st.floats(0.5, 40),
    st.floats(-3, 3),
    st.floats(-900, 900),
)


def test_a_bad_jaw_takes_three_drags_and_not_twelve(portraits):
    truth, scheme = portraits[0][1], built_in("ibug68")
    limit = 0.03 * np.linalg.norm(truth[36] - truth[45])
    points = truth.copy()
    points[:17, 1] -= 3 * limit * np.sin(np.linspace(0, np.pi, 17))
    assert (np.linalg.norm(points - truth, axis=1) > limit).sum() >= 12
    pinned = []
    for _ in range(3):
        pinned.append(worst := int(np.linalg.norm(points - truth, axis=1).argmax()))
        points += carry(points, scheme, pinned, worst).shifts(truth[worst] - points[worst])
    assert np.linalg.norm(points - truth, axis=1).max() < limit


@given(SCHEMES, VIEWS, st.integers(0, 45), st.lists(st.integers(0, 45), max_size=8))
def test_pinned_points_stay_and_the_rest_turn_and_scale_with_the_face(name, view, point, pinned):
    points, scheme, shift = mean_shapes()[name], built_in(name), np.array([6.0, -4.0])
    shifts = carry(points, scheme, pinned, point).shifts(shift)
    assert (shifts[point] == shift).all()
    assert not shifts[list(set(pinned) - {point})].any()
    turned = carry(move(view, points), scheme, pinned, point).shifts(view[:, :2] @ shift)
    assert np.allclose(turned, shifts @ view[:, :2].T, atol=1e-6)


def test_a_fine_adjustment_leaves_the_neighbours_alone():
    moves = carry(mean_shapes()["ibug68"], built_in("ibug68"), [], 8)
    assert np.abs(np.delete(moves.shifts(np.array([0, 0.5])), 8, 0)).max() < 0.01


def test_points_with_no_scheme_and_points_in_one_place_are_carried_too():
    points = np.array([[0, 0], [5, 0], [5, 0], [100, 80.0]])
    shifts = carry(points, fs.Scheme.from_dict({"points": 4}), [], 1).shifts(np.array([0, 20.0]))
    assert shifts[2, 1] > shifts[0, 1] > 2 * shifts[3, 1] > 0


@given(SCHEMES, VIEWS, st.booleans())
def test_three_clicks_and_some_known_points_give_back_the_shape(name, view, other_eye_first):
    template = Template(built_in(name), mean_shapes()[name])
    truth, clicks = move(view, template.points), move(view, np.array(list(template.anchors().values())))
    assert np.allclose(template.on_clicks(clicks[[1, 0, 2]] if other_eye_first else clicks), truth, atol=1e-6)
    assert np.allclose(template.complete(np.where(np.arange(len(truth))[:, None] % 3, truth, np.nan)), truth, atol=1e-6)


@pytest.mark.parametrize("name", sorted(mean_shapes()))
def test_every_built_in_scheme_is_placed_from_the_68_points(portraits, name):
    found, template = portraits[0][1], Template(built_in(name), mean_shapes()[name])
    assert template.follows(built_in("ibug68"))
    face = fs.Face(template.from_scheme(found, built_in("ibug68")))
    assert face.scheme.name == name
    assert np.allclose(face.scheme.eyes(face.points), built_in("ibug68").eyes(found), atol=4)


def test_a_fitted_model_predicts_another_schemes_points_and_knows_which_it_cannot():
    random, (_, base) = np.random.default_rng(0), detected_model()
    found = 100 * base.mean + random.normal(0, 4, (300, 68, 2))
    scheme = fs.Scheme.from_dict({"points": 3, "mirror": {"0": "1"}})
    truth = found[:, [36, 45, 8]] + random.normal(0, 1, (300, 3, 2)) * [[0.1], [0.1], [5]]
    model = ShapeModel.from_detections(found[1:], truth[1:], scheme, base)
    assert np.allclose(model.predict(found[0], base)[:2], truth[0, :2], atol=1)
    assert np.diag(model.errors)[4:].min() > 10 * np.diag(model.errors)[:4].max()


def test_a_habit_that_corrections_show_is_carried_on_a_later_face_however_it_is_turned():
    scheme, shape = built_in("ibug68"), mean_shapes()["ibug68"]
    habit = np.zeros((68, 2))
    habit[[19, 24]], habit[57] = (0, -8), (0, 8)  # higher brows go with a lower lip
    experience = Experience(scheme)
    for face in range(40):
        view = from_complex(2 * np.exp(1j * (face + 1)), 50)
        experience.add(face, move(view, shape), move(view, shape + habit))
    view = from_complex(3j, 0)
    drag = view[:, :2] @ habit[19]
    learned, plain = (carry(move(view, shape), scheme, [], 19, known).shifts(drag) for known in (experience, None))
    assert -24 < learned[57, 0] < -6 and abs(learned[57, 1]) < 1  # the habit is (-24, 0) here, and it is far away
    assert np.abs(plain[57]).max() < 3
