import csv
import json

import cv2
import numpy as np
import pytest

import facespace as fs
from facespace.formats.playback import Frame
from facespace.formats.video import Video, write_like, write_video
from facespace.geometry.align import similarity
from facespace.geometry.resample import resample
from facespace.landmarks.videos import mark_video, track_video

SIDE = 128


@pytest.fixture(scope="module")
def scene(portraits):
    """Draws a frame from a word such as "A.B": two people, whose faces are laid exactly alike, and empty places."""
    place = (portraits[0][1] - portraits[0][1].mean(0)) * 0.7 + SIDE / 2
    tiles = {".": np.full((SIDE, SIDE, 3), 120, np.uint8)}
    for letter, (image, points) in zip("AB", portraits, strict=True):
        tiles[letter] = resample(image, similarity(points, place), (SIDE, SIDE))
    return lambda word: np.hstack([tiles[letter] for letter in word])


def spelt(faces, places):
    """The faces' numbers, in their places."""
    numbers = {int(face.points[:, 0].mean() // SIDE): str(number) for number, face in faces.items()}
    return "".join(numbers.get(place, ".") for place in range(places))


@pytest.mark.parametrize(
    ("story", "numbers"),
    [
        ("A A B B A", "1 1 2 2 1"),
        ("A . B", "1 . 2"),
        ("AB AB A. AB AB", "12 12 1. 12 12"),
        ("AB .B .B .B AB", "12 .2 .2 .2 12"),
        ("A. AB BA", "1. 12 34"),
    ],
)
def test_a_number_stays_with_its_person(scene, story, numbers):
    tracker, words = fs.Tracker("fast", search_every=1 if story.startswith("A. ") else 15), story.split()
    found = " ".join(spelt(tracker.update(scene(word)), len(word)) for word in words)
    first_seen = "".join(dict.fromkeys(found.replace(" ", "").replace(".", "")))
    assert found.translate(str.maketrans(first_seen, "1234"[: len(first_seen)])) == numbers


@pytest.mark.parametrize("after", [3, 20])
def test_a_newcomer_is_traced_back_to_its_first_frame(scene, after):
    found = fs.Tracker("fast").follow(map(scene, ["A."] * 4 + ["AB"] * after))
    assert [spelt(faces, 2) for faces in found] == ["1."] * 4 + ["12"] * after


def test_light_noise_and_movement_are_no_cut(scene):
    still, random, tracker = scene("A."), np.random.default_rng(0), fs.Tracker("fast")
    frames = [still, still * 0.7, still + random.normal(0, 10, still.shape), cv2.blur(still, (5, 1))]
    frames += [np.roll(still, shift, 1) for shift in (8, 20, 35)]
    assert [list(tracker.update(frame.clip(0, 255).astype(np.uint8))) for frame in frames] == [[1]] * 7


def test_times_are_in_the_files_and_the_overlay(tmp_path, scene):
    times = [0, 0.04, 0.5, 0.55]
    write_video(tmp_path / "even.mp4", [scene("A")])
    write_like(tmp_path / "a.mp4", [Frame(scene("A"), time, 0.04) for time in times], Video(tmp_path / "even.mp4"))
    assert mark_video(tmp_path / "a.mp4", tmp_path / "a.json", "fast", overlay=tmp_path / "b.mp4") == 1
    mark_video(tmp_path / "a.mp4", tmp_path / "a.csv", "fast", pupils=True)
    content, rows = json.loads((tmp_path / "a.json").read_text()), (tmp_path / "a.csv").read_text().splitlines()
    assert (content["scheme"], content["size"]) == ("ibug68", [SIDE, SIDE])
    assert [frame["time"] for frame in content["frames"]] == times
    assert rows[0] == "frame,face,point,x,y,confidence,time"
    assert [float(row["time"]) for row in csv.DictReader(rows)] == np.repeat(times, 70).tolist()
    assert [frame.time for frame in track_video(tmp_path / "b.mp4", "fast")] == pytest.approx(times)


def test_a_damaged_video_keeps_what_was_read(tmp_path, scene):
    random, clip = np.random.default_rng(0), tmp_path / "a.mp4"
    write_video(clip, (scene("A") // 2 + random.integers(40, 60, (SIDE, SIDE, 3), np.uint8) for _ in range(30)))
    clip.write_bytes(clip.read_bytes()[: clip.stat().st_size // 2])
    with pytest.raises(fs.InputError, match=r"a\.mp4: .*cut short.* frames could be read.*a\.json"):
        mark_video(clip, tmp_path / "a.json", "fast", overlay=tmp_path / "b.mp4")
    written, given = json.loads((tmp_path / "a.json").read_text())["frames"], []
    with pytest.raises(fs.InputError, match="cut short"):
        given.extend(track_video(clip, "fast"))
    assert 8 < len(written) == len(given) == len(list(Video(tmp_path / "b.mp4"))) < 30


def test_nothing_is_written_without_a_face_or_over_the_video(tmp_path, scene):
    write_video(tmp_path / "a.mp4", [scene(".")] * 2)
    for overlay, cause in (("b.mp4", "no face found"), ("a.mp4", "would replace the video")):
        with pytest.raises(fs.InputError, match=cause):
            mark_video(tmp_path / "a.mp4", tmp_path / "a.csv", "fast", overlay=tmp_path / overlay)
    assert [path.name for path in tmp_path.iterdir()] == ["a.mp4"]
