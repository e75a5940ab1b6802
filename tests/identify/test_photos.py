import numpy as np
import pytest

import facespace as fs
from facespace.datasets.orl import read_orl
from facespace.identify import trials
from facespace.identify.parts import part_mask


@pytest.fixture(scope="module")
def gallery(drawn, tmp_path_factory):
    images, points = zip(*(drawn(who, shot=shot) for who in range(12) for shot in (0, 1)), strict=True)
    path = tmp_path_factory.mktemp("gallery") / "g.npz"
    fs.PhotoGallery.enrol(images, [f"p{who}" for who in range(12) for _ in "ab"], np.array(points)).save(path)
    return fs.PhotoGallery.load(path)


@pytest.mark.parametrize("part", ["whole", "eyes", "upper", "lower", "left"])
def test_a_part_ranks_its_owner_first(gallery, drawn, part):
    image, points = drawn(3, shot=2, size=(300, 300), face=120)
    assert gallery.match(image, part, points=points).ranking[0][0] == "p3"


def test_a_stranger_is_no_match(gallery, portraits, drawn):
    assert gallery.match(portraits[0][0]).name is None
    assert gallery.match(drawn(5)[0], points=drawn(5)[1]).name == "p5"


def test_hidden_pixels_are_never_read(gallery, drawn):
    image, points = drawn(3, shot=2)
    mask = np.indices(image.shape[:2])[0] < 100
    other = np.where(mask[..., None], image, 255 - image)
    a, b = (gallery.match(photo, mask=mask, points=points, threshold=0) for photo in (image, other))
    assert a.ranking == b.ranking and np.array_equal(a.picture, b.picture)


def test_the_predicted_face_beats_the_mean_face(gallery, drawn):
    visible, errors = part_mask(["left"], gallery.framing.size, None), []
    for who in range(4):
        whole = gallery.framing.apply(*drawn(who, 0.3))
        guesses = gallery.predict(whole * visible[..., None], visible), gallery.pictures.mean(0)
        errors.append([np.abs(guess - whole.astype(float))[~visible].mean() for guess in guesses])
    assert np.mean(errors, 0)[0] < 0.7 * np.mean(errors, 0)[1]


def test_the_two_modes_meet(gallery, drawn):
    assert fs.FeatureGallery(gallery.features).match(gallery.describe(drawn(7, shot=5)[1]))[0][0] == "p7"


def test_the_targets_on_orl(real):
    faces = read_orl(real("orl"))
    gallery, eyes = trials.enrolled(faces[:, :5]), np.zeros((112, 92), bool)
    eyes[38:62] = True
    assert trials.rank_one(gallery, faces[:, 5:], eyes) >= 81
    for part, target in {"whole": 96, "upper": 92, "lower": 92, "left": 92}.items():
        assert trials.rank_one(gallery, faces[:, 5:], part_mask([part], (92, 112), None)) >= target
