"""`identify` on photos."""

import shutil
from pathlib import Path

import facespace as fs


def test_enrolling_names_duplicates_and_takes_no_overlays(run, save_faces):
    save_faces("people", range(6))
    for suffix in ("png", "pts"):
        shutil.copy(f"people/2.{suffix}", f"people/twin.{suffix}")
    shutil.copy("people/1.png", "people/1.overlay.png")
    assert run("identify enrol people --out g.npz").err.splitlines() == [
        "These look like one person under several names: 2, twin.",
        "7 enrolled in g.npz",
    ]
    save_faces("probes", [4], shot=1)
    assert run("identify match g.npz probes").out.startswith(f"{Path('probes/4.png')}: 4 (")


def test_a_score_just_short_of_the_threshold_is_printed_short_of_it(run, save_faces):
    save_faces("people", range(2))
    save_faces("probes", [1], shot=1)
    gallery = fs.PhotoGallery.from_folder("people")
    gallery.save("g.npz")
    best = gallery.match(fs.read_image("probes/1.png"), points=fs.read_points("probes/1.pts")).ranking[0][1]
    verdict, first = run(f"identify match g.npz probes --top 1 --threshold {best + 1e-5}").out.splitlines()
    assert "no match" in verdict and float(first.split()[1]) < float(verdict.split()[-1].rstrip(")"))
