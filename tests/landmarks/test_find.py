from dataclasses import replace

import cv2
import numpy as np
import pytest

import facespace as fs
from facespace.datasets import bundled
from facespace.datasets.w300 import read_w300
from facespace.formats.points import Face
from facespace.geometry.align import bounds
from facespace.geometry.resample import resize
from facespace.geometry.scores import face_scale, nme
from facespace.landmarks import shipped
from facespace.landmarks.evaluation import assess, overall
from facespace.landmarks.find import FaceFinder, face_finder
from facespace.landmarks.hardships import HARDSHIPS
from facespace.landmarks.tracking import STILL
from facespace.landmarks.yunet import FILE, Yunet
from facespace.parallel import in_parallel
from facespace.studies.everyday import rotated


def error(points, truth):
    return nme(points, truth, face_scale(truth, fs.load_scheme("ibug68")))


@pytest.mark.parametrize("model", shipped.LANDMARK_MODELS)
def test_the_astronauts_eyes(portraits, model):
    (face,) = fs.find_faces(portraits[0][0], model)
    assert face.scheme.eyes(face.points) == pytest.approx(np.array([(203.5, 101), (246.5, 103.5)]), abs=2)
    assert face.confidence > 0.85 and face.box.shape == (4,)


@pytest.mark.parametrize("hardship", HARDSHIPS)
def test_harder_photos(portraits, hardship):
    image, truth = HARDSHIPS[hardship](*portraits[1])
    assert error(fs.find_faces(image)[0].points, truth) < 6


@pytest.mark.parametrize("model", shipped.LANDMARK_MODELS)
@pytest.mark.parametrize("degrees", range(30, 360, 50))
def test_a_face_any_way_up_gets_the_same_points_found_or_boxed(portraits, model, degrees):
    for photo, few in portraits:
        (upright,) = fs.find_faces(photo, model)
        image, truth = rotated(photo, upright.points, np.radians(degrees))
        box = bounds(rotated(photo, few, np.radians(degrees))[1])
        for (face,) in (fs.find_faces(image, model), fs.find_faces(image, model, boxes=[box])):
            assert nme(face.points, truth, face_scale(truth, face.scheme)) < 2.5


@pytest.mark.parametrize("model", ["accurate", "portrait"])
def test_a_face_costs_two_large_passes_however_often_it_is_proposed(portraits, monkeypatch, model):
    finder, (image, points), passes = FaceFinder(model), portraits[1], []
    run, region = finder.model.network.run, finder.scout.region(points)
    monkeypatch.setattr(finder.model.network, "run", lambda crop: passes.append(crop) or run(crop))
    proposals = np.array([[*region, 0.9], [*region + (12, 9, 20, 0.2), 0.8], [60, 540, 90, 0, 0.8]])
    assert len(finder.confirm(image, proposals)) == 1 and len(passes) == 2


def test_the_scouts_own_pass_is_one_of_the_two_of_fast(portraits, monkeypatch):
    finder, passes = FaceFinder("fast"), []
    run = finder.scout.network.run
    monkeypatch.setattr(finder.scout.network, "run", lambda crop: passes.append(1) or run(crop))
    assert len(finder.find(portraits[1][0], min_face=96)) == 1 and len(passes) == 2


def test_a_portrait_in_a_box_that_the_scout_doubts_is_framed_as_a_whole_head(portraits, monkeypatch):
    finder, (image, points) = FaceFinder("portrait"), portraits[1]
    (sure,), once = finder.find(image), finder.scout.once
    monkeypatch.setattr(finder.scout, "once", lambda *given: replace(once(*given), expected_nme=15.0))
    (doubted,) = finder.find(image, [bounds(points)])
    assert nme(doubted.points, sure.points, face_scale(sure.points, sure.scheme)) < 1


def test_a_stronger_proposal_of_another_size_hides_no_face(portraits, monkeypatch):
    finder, (image, points) = FaceFinder("fast"), portraits[0]
    region = finder.model.region(points)
    rows = np.array([[*region * (1, 1, 4, 1), 0.9], [*region, 0.7], [*region * (1, 1, 1.2, 1), 0.6]])
    monkeypatch.setattr(finder.proposer, "_scan", lambda *_: rows)
    assert finder.proposer.regions(image, 32)[:, 4].tolist() == [0.9, 0.7] and len(finder.find(image)) == 1


def test_a_flood_of_false_proposals_is_not_gone_through(portraits, monkeypatch):
    finder, (image, points), passes = FaceFinder("fast"), portraits[0], []
    run = finder.scout.network.run
    monkeypatch.setattr(finder.scout.network, "run", lambda crop: passes.append(1) or run(crop))
    proposals = np.array([*[[-500, -500, 90, 0, 0.3]] * 1000, [*finder.scout.region(points), 0.9]])
    assert len(finder.confirm(image, proposals)) == 1 and len(passes) < 200


def test_a_tight_crop_needs_no_proposal(portraits, monkeypatch):
    finder, (image, points) = FaceFinder(), portraits[1]
    monkeypatch.setattr(finder.proposer, "regions", lambda *_: np.empty((0, 5)))
    left, top, right, bottom = bounds(points).astype(int)
    (face,) = finder.find(image[top:bottom, left:right])
    assert error(face.points + (left, top), points) < 4 and finder.find(image[:150, :150]) == []


def test_a_face_far_out_of_focus(portraits):
    for image, points in portraits:
        (face,) = fs.find_faces(cv2.GaussianBlur(image, (0, 0), np.ptp(points[:, 0]) / 28))
        assert error(face.points, points) < 6


@pytest.mark.parametrize("model", shipped.LANDMARK_MODELS)
def test_no_faces_in_face_free_pictures(model):
    assert [name for name, image in bundled.face_free().items() if fs.find_faces(image, model)] == []


@pytest.mark.parametrize(
    ("score", "confidence", "count"), [(0.8, 0.55, 1), (0.3, 0.55, 0), (0.3, 0.8, 1), (1, 0.45, 0)]
)
def test_an_unsure_proposal_needs_more_confidence(portraits, monkeypatch, score, confidence, count):
    finder, (image, points) = FaceFinder("fast"), portraits[0]
    monkeypatch.setattr(finder.proposer, "regions", lambda *_: np.array([[*finder.model.region(points), score]]))
    monkeypatch.setattr(finder.model, "seconded", lambda *_: Face(points, confidence))
    assert len(finder.find(image)) == count


@pytest.mark.parametrize("shape", [(1, 1, 3), (3, 900, 3), (40, 40)])
def test_odd_sizes(shape):
    assert fs.find_faces(np.zeros(shape, np.uint8)) == []


def test_every_face_largest_first(portraits):
    faces = fs.find_faces(np.hstack([portraits[0][0], portraits[1][0][:512]]))
    assert [
        error(f.points, t) < 2 for f, t in zip(faces, (portraits[1][1] + (512, 0), portraits[0][1]), strict=True)
    ] == [True] * 2


def test_a_48_megapixel_photo(portraits):
    image, matrix = resize(portraits[0][0][:384], 8000 / 512)
    assert error(fs.find_faces(image)[0].points, portraits[0][1] * matrix[0, 0] + matrix[:, 2]) < 1.5


def test_the_box_hardly_matters_and_a_wrong_one_has_low_confidence(portraits):
    image, points = portraits[0]
    loose, wrong = fs.find_faces(image, boxes=[bounds(points) + (-15, -25, 8, 5), (350, 350, 450, 450)])
    assert error(loose.points, points) < 1 and wrong.confidence < 0.3
    with pytest.raises(fs.InputError, match="left, top, right, bottom"):
        fs.find_faces(image, boxes=[(9, 9, 2, 20)])


def test_tracking_steadies_a_still_face_and_keeps_up_with_a_moving_one(portraits):
    (image, points), random, tracker = portraits[0], np.random.default_rng(0), fs.Tracker("fast")
    noisy = [(image + random.normal(0, 8, image.shape)).clip(0, 255).astype(np.uint8) for _ in range(12)]
    tracked = np.array([tracker.update(frame)[1].points for frame in noisy])
    alone = np.array([tracker.finder.model.once(frame, tracker.finder.model.region(points)).points for frame in noisy])
    assert np.abs(np.diff(tracked, axis=0)).mean() < 0.6 * np.abs(np.diff(alone, axis=0)).mean()
    for shift in range(6, 60, 6):
        lag = (tracked[-1] + (shift, 0) - tracker.update(np.roll(noisy[-1], shift, 1))[1].points).mean(0)
        assert np.abs(lag).max() < STILL / 2 * np.ptp(points[:, 0])
    assert tracker.update(np.zeros_like(image)) == {}


def test_the_weights_fit_their_budget():
    assert sum(path.stat().st_size for path in shipped.FOLDER.iterdir()) < 35e6


@pytest.mark.parametrize(("model", "limit"), [("accurate", 3.0), ("fast", 3.25)])
def test_accuracy_on_real_validation_faces(real, model, limit):
    samples, finder = [s for s in read_w300(real("w300"), 0.05) if s.split == "val"], face_finder(model, threads=1)
    outcomes = list(in_parallel(lambda s: assess(finder, fs.read_image(s.photo), s.points), samples))
    scores = overall(outcomes, finder.model.scheme)["whole photo"]
    assert scores["nme"] < limit and scores["found_percent"] > 98


def test_yunet_finds_the_same_face(real, portraits):
    image, points = portraits[0]
    (face,) = face_finder().confirm(image, Yunet(real("yunet") / FILE).regions(image, 32))
    assert error(face.points, points) < 1
