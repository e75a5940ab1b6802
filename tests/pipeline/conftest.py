import os
import shutil
import subprocess
from pathlib import Path

import pytest

import facespace as fs
from facespace.workspace.create import TEMPLATE

# Loaded by every Python process below: it records, and refuses, each attempt to reach beyond this machine.
WATCH = """
import os, sys

def watch(event, arguments):
    if event in ("socket.connect", "socket.sendto", "socket.getaddrinfo", "socket.gethostbyname"):
        address = arguments[1] if event in ("socket.connect", "socket.sendto") else arguments
        if isinstance(address, tuple) and address[0] not in ("127.0.0.1", "localhost", "::1", None):
            with open(os.environ["OUTSIDE_LOG"], "a") as log:
                print(event, address, sys.argv, file=log)
            raise OSError("no outside connections")

sys.addaudithook(watch)
"""


class Workspace:
    """Runs shell commands in a folder, on a private copy of the library that a test may edit."""

    def __init__(self, folder, environment):
        self.folder, self.environment = folder, environment

    def __truediv__(self, name):
        return self.folder / name

    def start(self, command, **extra):
        return subprocess.Popen(
            command, shell=True, cwd=self.folder, env=self.environment | extra, text=True,
            stdout=subprocess.PIPE, stderr=subprocess.STDOUT, start_new_session=True,
        )  # fmt: skip

    def __call__(self, command, status=0, **extra):
        process = self.start(command, **extra)
        output = process.communicate(timeout=900)[0]
        assert process.returncode == status, output
        return output

    def restore(self):
        self("git reset --hard && git clean -fd && dvc checkout --force")

    def runs(self, where=""):
        import mlflow

        client = mlflow.MlflowClient(f"sqlite:///{self / 'mlflow.db'}")
        return client.search_runs([client.get_experiment_by_name("facespace").experiment_id], where)


@pytest.fixture(scope="session")
def lab(tmp_path_factory):
    """A workspace on the tiny profile, after one `dvc repro`."""
    root = tmp_path_factory.mktemp("pipeline")
    shutil.copytree(Path(fs.__file__).parent, root / "library/facespace")
    for name in ("conf", "pipelines", "hydra_plugins", ".dvc"):  # as a wheel has them
        shutil.copytree(TEMPLATE / name, root / "library/facespace/template" / name)
    for name in ("dvc.yaml", ".gitignore"):
        shutil.copy(TEMPLATE / name, root / "library/facespace/template")
    (root / "library/sitecustomize.py").write_text(WATCH)
    quiet = ("TELEMETRY", "ANALYTICS", "ALBUMENTATIONS")  # the product must turn these off by itself
    environment = {
        k: v
        for k, v in os.environ.items()
        if not any(word in k for word in quiet) and k not in ("CI", "PYTEST_CURRENT_TEST")
    }
    for role in ("AUTHOR", "COMMITTER"):
        environment |= {f"GIT_{role}_NAME": "test", f"GIT_{role}_EMAIL": "test@example.invalid"}
    Workspace(root, environment)("facespace init lab --profile tiny")
    workspace = Workspace(
        root / "lab", environment | {"PYTHONPATH": str(root / "library"), "OUTSIDE_LOG": str(root / "outside.log")}
    )
    workspace("dvc repro && git add . && git commit -m 'Run the pipeline'")
    yield workspace
    assert not (root / "outside.log").exists(), (root / "outside.log").read_text()
