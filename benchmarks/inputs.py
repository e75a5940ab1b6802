"""Inputs that need no data set: the two public-domain portraits, and drawn people."""

import os
from functools import cache
from pathlib import Path

import numpy as np

import facespace as fs
from facespace.datasets import bundled
from facespace.datasets.synthetic import photograph
from facespace.datasets.synthetic_photo import Person
from facespace.datasets.synthetic_shape import Head
from facespace.morphing.placing import Portrait, framed, place


@cache
def portraits(size: tuple[int, int]) -> list[Portrait]:
    """Both portraits at `size`, with a face of two fifths of the height."""
    faces = [(image, fs.find_faces(image)[0].points) for image in bundled.portraits().values()]
    return [place(image, points, framed(points, size, 2.5), size, "procrustes") for image, points in faces]


@cache
def drawn(who: int, size: tuple[int, int] = (250, 300)) -> tuple[np.ndarray, np.ndarray]:
    """A drawn person and their points."""
    random = np.random.default_rng(who)
    person = Person.random(random)
    return photograph(random, person, Head(person.build, who % 2), "ibug68", size, 0.5 * min(size), 0.5)


def folder_of(name: str, count: int, faces: list, with_points: bool) -> str:
    """A folder of `count` JPEGs that repeat `faces`."""
    for number in range(count):
        for suffix in (".jpg", ".pts")[: 1 + with_points]:
            path = Path(name, f"{number}{suffix}")
            if number >= len(faces):
                os.link(path.with_stem(str(number % len(faces))), path)
            else:
                (fs.write_image if suffix == ".jpg" else fs.write_points)(path, faces[number][suffix == ".pts"])
    return name
