import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
import yaml
from hypothesis import settings

import facespace as fs
from facespace.cli.main import main
from facespace.datasets import bundled
from facespace.datasets.dataset import load_dataset
from facespace.datasets.fetch import choose_variant, fetch, fetch_set
from facespace.datasets.synthetic import photograph
from facespace.datasets.synthetic_photo import Person
from facespace.datasets.synthetic_shape import Head
from facespace.datasets.synthetic_template import template_points
from facespace.workspace import version1

settings.register_profile("quick", max_examples=40, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")

# Only the `real` fixture may see the mirror; every other test must pass without it.
if named := os.environ.pop("FACESPACE_MIRROR", None):
    os.environ["MIRROR_FOR_TESTS"] = str(Path(named).resolve())  # pytest's worker processes inherit it
MIRROR = os.environ.get("MIRROR_FOR_TESTS")
os.environ.pop("MLFLOW_TRACKING_URI", None)
os.environ["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """One process runs the pipeline's tests, which share a workspace. Any other file stays together too."""
    for item in items:
        item.add_marker(pytest.mark.xdist_group("pipeline" if "lab" in item.fixturenames else item.path.stem))
    items.sort(key=lambda item: "lab" not in item.fixturenames)  # they take longest, so they start first


@pytest.fixture(autouse=True)
def no_store_left_named():
    """`mlflow.set_tracking_uri` writes its address into the environment, where it would pass for the user's."""
    yield
    os.environ.pop("MLFLOW_TRACKING_URI", None)


@pytest.fixture(scope="session")
def real(tmp_path_factory):
    """Fetches a real data set by name."""
    if not MIRROR:
        pytest.skip("FACESPACE_MIRROR is not set")
    root = tmp_path_factory.mktemp("real")

    def folder(name):
        if not (root / name).exists():
            with pytest.MonkeyPatch.context() as patch:
                patch.setenv("FACESPACE_MIRROR", MIRROR)
                dataset = load_dataset(f"facespace.datasets.{name}")
                variant = choose_variant(dataset)
                if not all(Path(MIRROR, file).is_file() for file in dataset.variants[variant].files):
                    pytest.skip(f"the mirror does not hold {name}")
                fetch(dataset, variant, root / name)
        return root / name

    return folder


@pytest.fixture(scope="session")
def stand_in(tmp_path_factory):
    """Draws a set's stand-in, once for each number of people, and gives its folder. With none, the set is missing."""
    root = tmp_path_factory.mktemp("drawn")

    def folder(name, people):
        out = root / str(people) / name
        if not out.exists():
            fetch_set({"module": f"facespace.datasets.{name}"}, {name: people}, out)
        return out

    return folder


@pytest.fixture(scope="session")
def portraits():
    """Two real photos, each as (image, points)."""
    return [(image, fs.find_faces(image)[0].points) for image in bundled.portraits().values()]


@pytest.fixture(scope="session")
def drawn():
    """Draws person number `who` as (image, points)."""

    def draw(who, smile=0.0, size=(160, 200), face=90, scheme="ibug68", shot=0):
        person, camera = Person.random(np.random.default_rng(who)), np.random.default_rng([who, shot])
        points = template_points if scheme == "frl189" else scheme
        return photograph(camera, person, Head(person.build, smile), points, size, face, 0.6)

    return draw


@pytest.fixture
def save_faces(drawn):
    """Fills a folder with drawn people and their .pts files."""

    def save(folder, people, **how):
        for who in people:
            image, points = drawn(who, **how)
            fs.write_image(Path(folder, f"{who}.png"), image)
            fs.write_points(Path(folder, f"{who}.pts"), points)

    return save


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Runs the command in an empty folder, and checks its exit status."""
    monkeypatch.chdir(tmp_path)

    def command(*arguments, status=0):
        words = arguments[0].split() + [str(argument) for argument in arguments[1:]]
        monkeypatch.setattr(sys, "argv", ["facespace", *words])
        with pytest.raises(SystemExit) as ended:
            main()
        out, err = capsys.readouterr()
        assert ended.value.code == status, err
        return SimpleNamespace(out=out, err=err)

    return command


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def open_page(browser):
    """Opens a file in Chromium. The test fails if the page throws or asks for anything outside itself."""
    page, faults = browser.new_page(viewport={"width": 1280, "height": 900}), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("request", lambda request: request.url.startswith(("file:", "data:")) or faults.append(request.url))

    def visit(path):
        page.goto(Path(path).resolve().as_uri())
        return page

    yield visit
    page.close()
    assert not faults


@pytest.fixture
def version_1(tmp_path):
    """A workspace on the tiny profile, as the first release left it. Its scripts are placeholders."""
    folder = tmp_path / "old"
    files = yaml.safe_load(Path(version1.__file__).with_suffix(".yaml").read_text("utf-8"))
    files |= {f"pipelines/{script}.py": f"# {script}\n" for script in version1.SCRIPTS.split()}
    marks = []
    for name, text in files.items():
        content = text.replace("  - profile: demo\n", "  - profile: tiny\n").encode()
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
        marks.append(hashlib.sha256(Path(name).name.encode() + content).hexdigest()[:24] + "\n")
    (folder / ".facespace-written").write_text("".join(marks))
    (folder / "params.yaml").write_text("profile: {name: tiny}\nconf_digest: conf-0\n")
    subprocess.run(["git", "init", "-q"], cwd=folder, check=True)
    return folder
