import shutil
import sys

import pytest

from facespace.errors import InputError
from facespace.workspace import code
from facespace.workspace.code import code_digest, names_in

TRAINING = ["facespace.training.run.train", "facespace.training.losses.votes"]


@pytest.fixture
def changes(tmp_path, monkeypatch):
    """Whether an edit of a copy of the library, or of a module beside it, changes the digest of some names."""
    shutil.copytree(code.PACKAGE, tmp_path / "facespace", ignore=shutil.ignore_patterns("*.onnx", "__pycache__"))
    monkeypatch.setattr(code, "PACKAGE", tmp_path / "facespace")
    monkeypatch.setattr(sys, "path", [str(tmp_path), *sys.path])

    def check(names, file, old, new):
        before, text = code_digest(names), (tmp_path / file).read_text()
        assert old in text
        (tmp_path / file).write_text(text.replace(old, new, 1))
        return code_digest(names) != before

    return check


@pytest.mark.parametrize(
    ("file", "old", "new", "counts"),
    [
        ("training/losses.py", "BACKGROUND_NME = 60.0", "BACKGROUND_NME = 50.0", True),
        ("geometry/resample.py", "smooth_below=0.45", "smooth_below=0.5", True),
        ("training/hardware.py", '"bf16-mixed" if', '"16-mixed" if', True),
        ("training/losses.py", ".square().mean(-1)", ".abs().mean(-1)", False),  # another loss
        ("training/losses.py", "The NME itself", "The error itself", False),
        ("training/losses.py", "# keeps the logarithm", "# holds the logarithm", False),
        ("training/tracking.py", '"RUNNING"', '"SCHEDULED"', False),
        ("figures/canvas.py", "import numpy as np", "import numpy as np\nTRUTH = 'blue'", False),
        ("geometry/scheme_files/frl189.yaml", "points: 189", "points: 190", False),
        ("datasets/imm.py", "imm58", "ibug68", False),
    ],
)
def test_a_training_counts_only_the_code_that_decides_it(changes, file, old, new, counts):
    assert changes(TRAINING, f"facespace/{file}", old, new) == counts


def test_a_users_modules_count_whole_with_all_that_they_import(changes, tmp_path):
    (tmp_path / "ourlab").mkdir()
    (tmp_path / "ourlab/__init__.py").write_text("from .losses import *")
    (tmp_path / "ourlab/losses.py").write_text("import weighting, numpy\nimport facespace as fs\nunused = 1")
    (tmp_path / "weighting.py").write_text("WEIGHT = 1")
    names = list(names_in({"loss": {"terms": [{"_target_": "ourlab.wing"}], "name": "resnet18.tv_in1k"}}))
    assert changes(names, "weighting.py", "1", "2") and changes(names, "ourlab/losses.py", "1", "2")
    assert changes(names, "facespace/geometry/scheme_files/ibug68.yaml", "36, 45", "39, 42")
    with pytest.raises(InputError, match=r"weighting\.py: "):
        changes(names, "weighting.py", "=", "= =")
