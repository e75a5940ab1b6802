"""A user's own set: the module that docs/data.md shows, and mistakes in one like it."""

import re
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import facespace as fs
from facespace.datasets.cache import Cache
from facespace.datasets.dataset import load_dataset
from facespace.datasets.fetch import fetch_set
from facespace.datasets.local import local_digest
from facespace.datasets.prepare import prepare

MANUAL = Path(__file__).parents[2] / "docs/data.md"
RAW, PREPARED = Path("data/raw/lab"), Path("data/prepared/lab")


@pytest.fixture
def lab(workspace, save_faces):
    save_faces("photos", range(5))
    Path("lab_faces.py").write_text(re.search(r"(?s)```python\n(.*?)```", MANUAL.read_text("utf-8"))[1])
    fetch_set({"module": "lab_faces"}, {"imm": 40}, RAW)
    yield load_dataset("lab_faces")
    del sys.modules["lab_faces"]


def test_the_manuals_set_is_cached_even_in_the_demo(lab):
    prepare(lab, RAW, PREPARED, validation=0.4)
    cache = Cache(PREPARED)
    assert sorted(cache.splits) == ["train"] * 3 + ["val"] * 2
    assert (cache.source["variant"], cache.source["credit"]) == ("own", lab.credit)


def test_the_digest_follows_contents_places_and_the_scheme_file(lab, monkeypatch, tmp_path_factory):
    lab, scheme, photo = replace(lab, scheme="own.yaml"), Path("own.yaml"), Path("photos/0.png")
    edits = [
        lambda: scheme.write_text("points: 68"),
        lambda: scheme.write_text("points: 68\nnormalise: [0, 1]"),
        lambda: photo.write_bytes(Path("photos/1.png").read_bytes()),
        lambda: Path("photos/test").mkdir() or photo.rename("photos/test/0.png"),
    ]
    digests = []
    for edit in edits:
        edit()
        digests.append(local_digest(lab))
    assert len(set(digests)) == len(edits)
    Path("photos/.DS_Store").touch()
    monkeypatch.setenv("DVC_ROOT", str(Path.cwd()))
    monkeypatch.chdir(tmp_path_factory.mktemp("queued"))
    assert local_digest(lab) == digests[-1]


@pytest.mark.parametrize(("folder", "cause"), [("fotos", "does not exist"), (".", "apart"), (str(RAW), "apart")])
def test_a_wrong_folder_is_named(lab, folder, cause):
    with pytest.raises(fs.InputError, match=cause):
        local_digest(replace(lab, folder=folder))


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda s: [replace(s[0], points=np.ones((5, 2))), *s[1:]], r"0.png: the points have shape \(5, 2\)"),
        (lambda s: [replace(s[0], split="Test"), *s[1:]], "0.png: unknown split 'Test'"),
        (lambda s: [replace(s[0], split="test", group="1"), *s[1:]], "1.png: its group '1' is in both"),
        (lambda s: [*s, replace(s[0], group="other")], "0.png: its faces are in different groups"),
        (lambda s: [replace(sample, group="all") for sample in s], "needs more groups"),
        (lambda s: [], "finds no faces"),
    ],
)
def test_a_readers_mistake_is_named(lab, change, cause):
    with pytest.raises(fs.InputError, match=cause):
        prepare(replace(lab, read=lambda folder: change(lab.read(folder))), RAW, PREPARED)
    assert not PREPARED.exists()


@pytest.mark.parametrize(
    ("settings", "cause"),
    [({"width": 9}, "'width'; choose from validation, face, context"), ({"validation": 10}, "is a share")],
)
def test_a_setting_that_cannot_act_is_refused(lab, settings, cause):
    with pytest.raises(fs.InputError, match=cause):
        prepare(lab, RAW, PREPARED, **settings)
