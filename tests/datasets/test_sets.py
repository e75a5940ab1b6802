"""Each set's reader, on its stand-in and on the real data."""

from collections import Counter
from pathlib import Path

import numpy as np
import pytest

import facespace as fs
from facespace import datasets
from facespace.datasets.cache import Cache
from facespace.datasets.dataset import hold_out, load_dataset
from facespace.datasets.fei import read_fei
from facespace.datasets.fetch import fetch_set
from facespace.datasets.london import read_sitters
from facespace.datasets.names import read_names
from facespace.datasets.prepare import prepare
from facespace.datasets.record import provenance
from facespace.datasets.synthetic_shape import Head
from facespace.datasets.synthetic_template import template_points
from facespace.datasets.wider import read_scenes
from facespace.geometry.align import align, mean_shape
from facespace.geometry.correspondence import corresponding

MODULES = Path(datasets.__file__).parent.glob("*.py")
NAMES = sorted(path.stem for path in MODULES if "\nDATASET = " in path.read_text("utf-8"))


def dataset(name):
    return load_dataset(f"facespace.datasets.{name}")


def test_a_stand_in_repeats(tmp_path, stand_in):
    fetch_set({"module": "facespace.datasets.w300"}, {"w300": 9}, tmp_path / "w300")
    assert provenance(tmp_path / "w300") == provenance(stand_in("w300", 9))


@pytest.mark.parametrize(
    ("name", "people", "splits"),
    [
        ("imm", 2, {"train": 6, "val": 6}),
        ("w300", 9, {"train": 7, "val": 1, "test": 1}),
        ("helen", 10, {"train": 8, "val": 1, "test": 1}),
        ("london", 4, {"train": 3, "val": 1}),
        ("canada", 3, {"test": 3}),
    ],
)
def test_stand_ins_are_read_and_cached(tmp_path, stand_in, name, people, splits):
    prepare(dataset(name), stand_in(name, people), tmp_path / "cache")
    cache = Cache(tmp_path / "cache")
    assert Counter(cache.splits) == splits and cache.source["variant"] == "synthetic"
    assert cache.scheme.name == dataset(name).scheme and np.ptp(cache.upright, axis=0).max() == pytest.approx(1)


def test_londons_stand_in_has_smiles_and_groups(stand_in):
    sitters = read_sitters(stand_in("london", 4))
    assert len({(sitter.gender, sitter.ethnicity) for sitter in sitters}) == 4
    assert all(sitter.smiling.read_bytes() != sitter.neutral.read_bytes() for sitter in sitters)


@pytest.mark.parametrize("turn", [0, 0.3])
def test_the_drawn_template_agrees_with_the_drawn_68_points(turn):
    head = Head(Head.random_build(np.random.default_rng(0)), smile=0.5, turn=turn)
    ours, theirs = corresponding(fs.load_scheme("frl189"), fs.load_scheme("ibug68"))
    assert np.isfinite(template_points(head)).all()
    assert template_points(head)[ours] == pytest.approx(head.points("ibug68")[theirs], abs=1e-6)


@pytest.mark.parametrize("name", NAMES)
def test_the_manual_gives_each_files_address(name):
    manual, whole = (Path(__file__).parents[2] / "docs/data.md").read_text("utf-8"), dataset(name).variants["whole"]
    for file, address in (whole.files | whole.optional).items():
        assert address is None or f"| `{file}` | <{address}> |" in manual


def test_no_set_or_training_depends_on_what_it_does_not_use():
    import grimp

    graph = grimp.build_graph("facespace", cache_dir=None)
    sets = {f"facespace.datasets.{name}" for name in NAMES}
    assert len(sets) >= 13
    for module in [*sets, "facespace.datasets.fetch", "facespace.datasets.prepare"]:
        assert not graph.find_upstream_modules(module) & sets, module
    used = {module.removeprefix("facespace.") for module in graph.find_upstream_modules("facespace.datasets.cache")}
    assert {module for module in used if not module.startswith("geometry.")} == {
        "errors", "datasets.record", "formats.files",
    }  # fmt: skip


@pytest.mark.parametrize(
    ("name", "total", "test"),
    [
        ("imm", 240, 48),
        ("w300", 3581, 554),
        ("helen", 2330, 227),
        ("wider", 5271, 0),
        ("wflw", 393, 393),
        ("london", 102, 0),
        ("canada", 40, 40),
    ],
)
def test_real_splits_and_mirror_pairs(real, name, total, test):
    samples = hold_out(dataset(name).read(real(name)), 0.1, "val")
    assert (len(samples), sum(sample.split == "test" for sample in samples)) == (total, test)
    assert len({(sample.group, sample.split) for sample in samples}) == len({sample.group for sample in samples})
    assert all(sample.may_hold_out for sample in samples if sample.split == "val")
    mean = mean_shape(np.array([sample.points for sample in samples]))
    mirrored = fs.load_scheme(dataset(name).scheme).flip(mean, 1)
    assert np.abs(align(mirrored, mean) - mean).max() < 0.04 * np.ptp(mean[:, 0])


def test_the_other_real_sets(real):
    assert read_fei(real("fei"))[1].shape == (199, 2, 46, 2)
    assert read_names(real("names"))[:2] == ["mary", "patricia"]
    points = np.vstack([scene.points for scene in read_scenes(real("wider"))])
    assert (len(points), np.isfinite(points).all((1, 2)).sum()) == (12_118, 7_673)
    sitters = read_sitters(real("london"))
    assert Counter(sitter.gender for sitter in sitters) == {"female": 49, "male": 53}
    assert [sitter.name for sitter in sitters if sitter.age is None] == ["031", "135"]
