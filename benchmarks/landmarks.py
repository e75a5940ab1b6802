"""Landmarks, beside dlib, MediaPipe and PIPNet's backbone."""

import os
import subprocess
import sys
from functools import partial
from itertools import cycle
from pathlib import Path

import cv2
import numpy as np

import facespace as fs
from benchmarks.harness import Job, command, peer, race
from benchmarks.inputs import folder_of, portraits
from facespace.datasets.fetch import fetch_set
from facespace.datasets.record import is_missing
from facespace.datasets.wider import validation_scenes
from facespace.formats.video import write_video
from facespace.geometry.align import bounds
from facespace.landmarks.find import face_finder

DLIB_MODEL = Path(os.environ.get("DLIB_MODEL", "/usr/share/dlib/shape_predictor_68_face_landmarks.dat"))
MEDIAPIPE_PYTHON = os.environ.get("MEDIAPIPE_PYTHON")
SCENES = 40
PHOTO_ROUNDS = 21  # a round lasts a tenth of a second, and a shared machine's speed changes about as often


def run() -> None:
    image, points = portraits((640, 480))[1]
    noise = np.random.default_rng(0).normal(0, 3, (8, *image.shape))
    frames = [np.roll(image + noise[k % 8], abs(k - 20) // 4, 1).clip(0, 255).astype(np.uint8) for k in range(40)]
    _photos(frames)
    _tracking(frames, points)
    _scenes()
    _one_pass(image, points)
    race("`accurate`, a 2000x1500 photo", partial(fs.find_faces, portraits((2000, 1500))[1].image), calls=5)
    race("`portrait`, a 640x480 photo", partial(fs.find_faces, image, "portrait"), calls=5)
    _commands(image, frames)


def _dlib() -> tuple | None:
    """dlib's HOG detector and its 68-point predictor."""
    dlib = peer("dlib")
    return (
        (dlib.get_frontal_face_detector(), dlib.shape_predictor(str(DLIB_MODEL)))
        if dlib and DLIB_MODEL.exists()
        else None
    )


def _dlib_on(images: list[np.ndarray], enlarged: int = 0) -> dict[str, Job]:
    if not (parts := _dlib()):
        return {}
    (detect, predict), upcoming = parts, cycle(images)

    def job() -> list:
        image = next(upcoming)
        return [predict(image, box) for box in detect(image, enlarged)]

    return {f"dlib's HOG{', enlarged,' * enlarged} and predictor": job}


def _mediapipe_on(frames: list[np.ndarray], mode: str) -> dict[str, Job]:
    """Its pins clash with facespace's, so it runs in another process. A call's round trip takes under 0.05 ms."""
    if not (MEDIAPIPE_PYTHON and Path(MEDIAPIPE_PYTHON).exists()):
        print("MEDIAPIPE_PYTHON names no Python, so MediaPipe's times are left out", file=sys.stderr)
        return {}
    np.save(f"{mode}.npy", frames)
    arguments = [MEDIAPIPE_PYTHON, Path(__file__).with_name("mediapipe_worker.py"), f"{mode}.npy", mode]
    worker = subprocess.Popen(arguments, 0, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)

    def job() -> None:
        worker.stdin.write(b"\n")
        if worker.stdout.readline().strip() != b"1":
            raise RuntimeError("MediaPipe did not find the face")

    return {"MediaPipe Face Mesh": job}


def _photos(frames: list[np.ndarray]) -> None:
    upcoming = cycle(frames)
    for model in ("fast", "accurate"):
        job = f"`{model}`, a 640x480 photo"
        race(job, lambda m=model: fs.find_faces(next(upcoming), m), _dlib_on(frames), PHOTO_ROUNDS, calls=10)
    job, peers = "`fast`, a 640x480 photo, `min_face=96`", _mediapipe_on(frames, "photos")
    race(job, lambda: fs.find_faces(next(upcoming), "fast", min_face=96), peers, PHOTO_ROUNDS, calls=20)


def _tracking(frames: list[np.ndarray], points: np.ndarray) -> None:
    """On one thread, which is all that dlib uses."""
    peers, upcoming = _mediapipe_on(frames, "video"), cycle(frames)
    if parts := _dlib():
        box = peer("dlib").rectangle(*bounds(points).astype(int).tolist())
        peers["dlib's predictor"] = lambda: parts[1](next(upcoming), box)
    threads, tracker = cv2.getNumThreads(), fs.Tracker(face_finder("fast", threads=1), search_every=10**9)
    cv2.setNumThreads(1)
    race("`fast`, tracked and smoothed, one thread", lambda: tracker.update(next(upcoming)), peers, calls=80)
    cv2.setNumThreads(threads)


def _scenes() -> None:
    """Everyday photos with several faces, if the mirror has them. dlib enlarges them, to see faces from 40 pixels."""
    if not os.environ.get("FACESPACE_MIRROR"):
        return
    fetch_set({"module": "facespace.datasets.wider"}, None, Path("wider"))
    if is_missing(Path("wider")):
        return
    photos = [scene.photo for scene in validation_scenes(Path("wider"), 0.1)[:SCENES]]
    images = list(map(fs.read_image, photos))
    upcoming, peers = cycle(images), _dlib_on(images, enlarged=1)
    for model in ("fast", "accurate"):
        race(f"`{model}`, a WIDER photo", lambda m=model: fs.find_faces(next(upcoming), m), peers, 2, SCENES)


def _one_pass(image: np.ndarray, points: np.ndarray) -> None:
    import torch
    import torchvision

    model, batch = face_finder().model, torch.zeros(1, 3, 256, 256)
    backbone = torch.inference_mode()(torch.nn.Sequential(*list(torchvision.models.resnet18().children())[:-2]).eval())
    peers = {"ResNet18 at 256 px in torch": partial(backbone, batch)}
    race("`accurate`, one pass", partial(model.once, image, model.region(points)), peers, calls=10)


def _commands(image: np.ndarray, frames: list[np.ndarray]) -> None:
    command("help", "--help", rounds=7)
    fs.write_image("one.jpg", image)
    fs.write_image("large.jpg", cv2.resize(image, (8000, 6000)))
    command("landmarks, one photo", "landmarks one.jpg --out out", rounds=5)
    command("landmarks, a 48-megapixel photo", "landmarks large.jpg --out out", rounds=3)
    for count in (30, 300):
        folder = folder_of(f"p{count}", count, portraits((640, 480)), False)
        command(f"landmarks, {count} photos", f"landmarks {folder} --out o")
        command(f"landmarks, {count} photos, `portrait`", f"landmarks {folder} --out o189 --model portrait")
        write_video(f"{count}.mp4", (frames[k % 40] for k in range(3 * count)))
        command(f"landmarks, {3 * count} frames, `fast`", f"landmarks {count}.mp4 --model fast --out out")
