"""Landmarks, beside dlib and PIPNet's backbone."""

import os
from functools import partial
from itertools import cycle

import cv2
import numpy as np

import facespace as fs
from benchmarks.harness import command, peer, race
from benchmarks.inputs import folder_of, portraits
from facespace.formats.video import write_video
from facespace.geometry.align import bounds
from facespace.landmarks.find import face_finder

DLIB_MODEL = os.environ.get("DLIB_MODEL", "/usr/share/dlib/shape_predictor_68_face_landmarks.dat")


def run() -> None:
    image, points = portraits((640, 480))[1]
    noise = np.random.default_rng(0).normal(0, 3, (8, *image.shape))
    frames = [np.roll(image + noise[k % 8], abs(k - 20) // 4, 1).clip(0, 255).astype(np.uint8) for k in range(40)]
    _against_dlib(frames, points)

    import torch
    import torchvision

    model, batch = face_finder().model, torch.zeros(1, 3, 256, 256)
    backbone = torch.inference_mode()(torch.nn.Sequential(*list(torchvision.models.resnet18().children())[:-2]).eval())
    peers = {"ResNet18 at 256 px in torch": partial(backbone, batch)}
    race("`accurate`, one pass", partial(model.once, image, model.region(points)), peers, calls=10)
    for size in ((640, 480), (2000, 1500)):
        race(f"`accurate`, a {size[0]}x{size[1]} photo", partial(fs.find_faces, portraits(size)[1].image), calls=5)

    command("help", "--help", rounds=7)
    fs.write_image("one.jpg", image)
    fs.write_image("large.jpg", cv2.resize(image, (8000, 6000)))
    command("landmarks, one photo", "landmarks one.jpg --out out", rounds=5)
    command("landmarks, a 48-megapixel photo", "landmarks large.jpg --out out", rounds=3)
    for count in (30, 300):
        command(
            f"landmarks, {count} photos",
            f"landmarks {folder_of(f'p{count}', count, portraits((640, 480)), False)} --out o",
        )
        write_video(f"{count}.mp4", (frames[k % 40] for k in range(3 * count)))
        command(f"landmarks, {3 * count} frames, `fast`", f"landmarks {count}.mp4 --model fast --out out")
    for count in (10, 100):
        command(f"evaluate, {count} photos", f"evaluate {folder_of(f'e{count}', count, portraits((640, 480)), True)}")


def _against_dlib(frames: list[np.ndarray], points: np.ndarray) -> None:
    """Everything on one thread, which is all that dlib uses."""
    one_pass, whole, upcoming = {}, {}, cycle(frames)
    if (dlib := peer("dlib")) and os.path.exists(DLIB_MODEL):  # noqa: PTH110
        detect, predict = dlib.get_frontal_face_detector(), dlib.shape_predictor(DLIB_MODEL)
        box = dlib.rectangle(*bounds(points).astype(int).tolist())
        one_pass["dlib's predictor"] = lambda: predict(next(upcoming), box)
        whole["dlib's HOG and predictor"] = lambda: predict(frame := next(upcoming), detect(frame)[0])
    threads, finder = cv2.getNumThreads(), face_finder("fast", threads=1)
    cv2.setNumThreads(1)
    region, tracker = finder.model.region(points), fs.Tracker(finder, search_every=10**9)
    race("`fast`, one pass, one thread", lambda: finder.model.once(next(upcoming), region), one_pass, calls=80)
    race("`fast`, tracked and smoothed, one thread", lambda: tracker.update(next(upcoming)), one_pass, calls=80)
    race("`fast`, a 640x480 photo, one thread", lambda: finder.find(next(upcoming)), whole, calls=10)
    cv2.setNumThreads(threads)
    race("`fast`, a 640x480 photo", lambda: fs.find_faces(next(upcoming), "fast"), whole, calls=10)
