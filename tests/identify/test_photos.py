import json

import numpy as np
import pytest
from scipy.special import stdtrit

import facespace as fs
from facespace.datasets.orl import read_orl
from facespace.identify import trials
from facespace.identify.parts import part_mask
from facespace.identify.threshold import student_quantile


@pytest.fixture(scope="module")
def orl(real):
    faces = read_orl(real("orl"))
    return faces, trials.enrolled(faces[:, :5]), trials.enrolled(faces[:20, :5])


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


def test_a_stranger_is_no_match_and_a_new_photo_of_a_member_is(gallery, portraits, drawn):
    assert gallery.match(portraits[0][0]).name is None
    photos = (drawn(who, shot=2, size=(300, 300), face=120) for who in range(24))
    results = [gallery.match(image, points=points) for image, points in photos]
    assert [result.ranking[0][0] for result in results[:12]] == gallery.people
    assert sum(result.name is not None for result in results[:12]) >= 9  # drawn people are much alike
    assert sum(result.name is not None for result in results[12:]) <= 1


def test_people_who_differ_are_no_duplicates(gallery):
    assert gallery.duplicates == []


@pytest.mark.parametrize(("twice", "copies"), [([3], 1), (range(12), 1), ([3], 9)])
def test_duplicates_are_named_and_leave_the_threshold_alone(gallery, twice, copies):
    rows = np.repeat(twice, copies) * 2
    names = [*gallery.names, *(f"again {number}" for number in range(len(rows)))]
    doubled = fs.PhotoGallery(np.concatenate([gallery.pictures, gallery.pictures[rows]]), names, gallery.framing)
    assert [(group[0], len(group)) for group in doubled.duplicates] == [(f"p{who}", copies + 1) for who in twice]
    for part in ("whole", "upper"):
        visible = part_mask([part], gallery.framing.size, None)
        assert doubled.threshold(visible) == pytest.approx(gallery.threshold(visible), abs=0.015)


def test_a_gallery_without_stored_patches_scores_the_same(gallery, drawn, tmp_path):
    """The first files held only the pictures and the measures."""
    header = {"kind": "a photo gallery", "version": 1, "names": gallery.names}
    header["framing"] = {"mode": "landmarks", "size": [92, 112], "grey": False, "shape": gallery.framing.shape.tolist()}
    text = np.frombuffer(json.dumps(header).encode(), np.uint8)
    np.savez(tmp_path / "g.npz", header=text, pictures=gallery.pictures, measures=gallery.measures)
    older, (image, points) = fs.PhotoGallery.load(tmp_path / "g.npz"), drawn(3, shot=2)
    found, wanted = (each.match(image, points=points) for each in (older, gallery))
    assert (found.ranking, found.threshold, older.features) == (wanted.ranking, wanted.threshold, gallery.features)


def test_a_saved_gallery_is_not_fitted_again(gallery, drawn, tmp_path, monkeypatch):
    gallery.save(tmp_path / "g.npz")
    for name in ("Patches.fit", "identities", "measure_threshold"):
        monkeypatch.setattr(f"facespace.identify.photos.{name}", None)
    image, points = drawn(3, shot=2)
    assert fs.PhotoGallery.load(tmp_path / "g.npz").match(image, points=points).name == "p3"


@pytest.mark.parametrize("part", ["whole", "eyes"])
def test_the_quick_search_finds_the_best_of_all(gallery, drawn, part):
    scorer = gallery.scorer(part_mask([part], gallery.framing.size, gallery.framing.shape))
    for who in range(6, 18):
        probe = scorer.probe(gallery.framing.apply(*drawn(who, shot=2)))
        scores = scorer.scores(probe)
        assert scorer.best(probe) == (scores.argmax(), pytest.approx(scores.max(), abs=1e-5))


@pytest.mark.parametrize("freedom", [4, 10, 47])
def test_students_quantile(freedom):
    assert student_quantile(0.98, freedom) == pytest.approx(stdtrit(freedom, 0.98), rel=0.005)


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


@pytest.mark.parametrize(
    ("part", "rank_one", "named", "strangers"),
    [("whole", 99, 95, 2), ("upper", 100, 93, 3), ("lower", 97, 85, 0), ("left", 99, 94, 2), ("eyes", 96.5, 74, 2)],
)
def test_the_published_rates_on_orl(orl, part, rank_one, named, strangers):
    """Each to within one probe, which another processor's rounding may turn."""
    faces, everyone, half = orl
    visible = np.zeros((112, 92), bool)
    if part == "eyes":
        visible[38:62] = True
    else:
        visible = part_mask([part], (92, 112), None)
    rates = trials.open_set(half, faces[:, 5:], visible)
    assert trials.rank_one(everyone, faces[:, 5:], visible) >= rank_one - 0.5
    assert rates["members_named_percent"] >= named - 1 and rates["strangers_accepted_percent"] <= strangers + 1


@pytest.mark.parametrize("again", [slice(0, 5), slice(5, 9)], ids=["the same photos", "other photos"])
def test_one_person_enrolled_twice_on_orl(orl, again):
    faces = orl[0]
    gallery = trials.enrolled([*faces[:11, :5], faces[0, again]])
    assert gallery.duplicates == [["0", "11"]]
    assert [int(gallery.match(photo).name) % 11 for photo in faces[:11, 9]] == list(range(11))
