"""Morphs and averages, beside a loop of `cv2.warpAffine` over the same triangles."""

from functools import partial

import cv2
import numpy as np

import facespace as fs
from benchmarks.harness import command, race
from benchmarks.inputs import drawn, folder_of, portraits
from facespace.geometry.mesh import triangulate

FINISH = "--size 400x500 --align eyes --mask oval --luminance 140 --contrast 25"


def triangle_loop(morph: fs.Morph, triangles: np.ndarray, amount: float) -> np.ndarray:
    """The usual method, kept tight: uint8 throughout, only each triangle's box, and one blend at the end."""
    ends = [morph.warp.vertices(points).astype(np.float32) for points in morph.points]
    middle, warped = ends[0] + amount * (ends[1] - ends[0]), [np.empty_like(image) for image in morph.images]
    height, width = warped[0].shape[:2]
    for triangle in triangles:
        x, y, w, h = cv2.boundingRect(middle[triangle])
        left, top, right, bottom = max(x, 0), max(y, 0), min(x + w, width), min(y + h, height)
        if right > left and bottom > top:
            local, mask = middle[triangle] - np.float32((left, top)), np.zeros((bottom - top, right - left), np.uint8)
            cv2.fillConvexPoly(mask, np.rint(local).astype(np.int32), 1)
            for image, points, out in zip(morph.images, ends, warped, strict=True):
                matrix, flags = cv2.getAffineTransform(local, points[triangle]), cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
                patch = cv2.warpAffine(image, matrix, mask.shape[::-1], None, flags, cv2.BORDER_REPLICATE)
                cv2.copyTo(patch, mask, out[top:bottom, left:right])
    return cv2.addWeighted(warped[0], 1 - amount, warped[1], amount, 0)


def run() -> None:
    for size in ((640, 480), (1920, 1440)):
        a, b = portraits(size)
        morph = fs.Morph(*a, *b)
        loop = partial(triangle_loop, morph, triangulate(morph.warp.vertices(morph.shape(0.5))), 0.4)
        assert np.abs(loop() - morph.frame(0.4).astype(int)).mean() < 0.1, "both must draw the same frame"
        race(f"morph frame, {size[0]}x{size[1]}", partial(morph.frame, 0.4), {"`cv2.warpAffine` loop": loop}, calls=15)
        race(f"smooth morph frame, {size[0]}x{size[1]}", partial(fs.Morph(*a, *b, smooth=True).frame, 0.4))
        race(f"anti-face, {size[0]}x{size[1]}", partial(fs.caricature, *a, b.points, -2))
        finish = fs.Finish(size, "standard", "oval", luminance=140, contrast=25, sharpness=7)
        race(f"finishing step, {size[0]}x{size[1]}", partial(finish.apply, *a))
    folder_of("pair", 2, portraits((1920, 1080)), False)
    for frames in (45, 450):
        command(f"morph, {frames} frames of 1080p MP4", f"morph pair --out m.mp4 --frames {frames}")
    faces = [drawn(who) for who in range(40)]
    for count in (400, 4000):
        race(
            f"average, {count} faces of 250x300",
            partial(fs.average, *zip(*faces * (count // 40), strict=True)),
            rounds=1,
        )
        command(
            f"average, {count} with landmark files", f"average {folder_of(f'a{count}', count, faces, True)} --out a.png"
        )
    command("average, 400 by detection", "average a400 --detect --out a.png")
    for count in (40, 400):
        folder = folder_of(f"t{count}", count, faces, True)
        command(f"transform, {count} photos", f"transform {folder} --from t40/0.jpg --to t40/1.jpg --out o{count}")
        command(f"stimuli, {count} photos", f"stimuli {folder} --mask oval --match-luminance --out s{count}")
        command(
            f"finished caricatures, {count} photos at 3 levels",
            f"stimuli {folder} --caricature -2,0,0.5 {FINISH} --out c{count}",
        )
    for frames in (11, 110):
        command(f"finished continuum, {frames} frames", f"morph pair --frames {frames} {FINISH} --out f{frames}")
