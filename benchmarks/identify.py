"""Identification by features and by photo."""

from functools import partial

import numpy as np
import pandas as pd

import facespace as fs
from benchmarks.harness import command, race
from benchmarks.inputs import drawn, folder_of


def run() -> None:
    query = {"a": 0, "b": 4, "c": 4, "d": 2, "e": 3}
    for count in (100_000, 1_000_000):
        table = pd.DataFrame(np.random.default_rng(0).integers(0, 5, (count, 8)), columns=list("abcdefgh"))
        gallery = fs.FeatureGallery.from_table(table := table.reset_index())
        race(f"feature query, {count:,} objects, first 10 read", lambda g=gallery: g.match(query)[:10], calls=5)
        table.to_csv("t.csv", index=False)
        race(f"read a table of {count:,}", partial(fs.read_table, "t.csv"), calls=1)
        command(f"enrol a table of {count:,}", "identify enrol t.csv --out g.npz")
        command(f"match features among {count:,}", "identify match g.npz a=0 b=4 c=4")
    faces = [drawn(who) for who in range(400)]
    for count in (40, 400):
        images, points = zip(*faces[:count], strict=True)
        people = fs.PhotoGallery.enrol(images, list(map(str, range(count))), np.array(points))
        race(f"photo query, {count} people", partial(people.match, images[0], "upper"))
    for count in (40, 400, 4000):
        command(f"enrol {count:,} photos", f"identify enrol {folder_of(f'p{count}', count, faces, True)} --out g.npz")
        command(f"match a photo among {count:,}", f"identify match g.npz p{count}/0.jpg --detect --part upper")
