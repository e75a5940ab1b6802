import json
import os
import re
import signal
import subprocess
import sys
import time
import zipfile
from contextlib import contextmanager

import mlflow
import numpy as np
import pytest

import facespace as fs
from facespace.experiments.shipping import ship
from facespace.workspace.create import TEMPLATE
from facespace.workspace.settings import conf_digest

ABSENT = """
from facespace.datasets.dataset import Dataset, Source

DATASET = Dataset("Nobody's.", {"whole": Source({"absent.txt": None}, "absent.txt", {"*": 1})})
"""


def stages_run(output):
    return set(re.findall(r"Running stage '(.+)'", output))


def stale(lab):
    lab("dvc repro digests")
    return set(json.loads(lab("dvc status --json"))) - {"digests"}


@contextmanager
def edited(path, old, new):
    text = path.read_text()
    assert old in text
    path.write_text(text.replace(old, new, 1))
    try:
        yield
    finally:
        path.write_text(text)


def test_a_second_repro_does_nothing(lab):
    assert stages_run(lab("dvc repro")) == {"digests"}
    table = lab("dvc metrics show").strip().splitlines()
    assert table[0].split() == ["Path", "baseline", "measure", "score"] and "val_nme" in table[1]
    assert len(table) <= 24 and max(map(len, table)) <= 100
    assert "index.html" in lab("dvc plots show")


def test_the_report_is_whole_and_says_that_it_is_synthetic(lab, open_page):
    page = open_page(lab / "reports/index.html")
    assert page.locator("section").count() == 12 and "synthetic data" in page.text_content(".notice")
    assert page.evaluate("[...document.images].every((image) => image.naturalWidth > 0)")
    face = "document.querySelector('.sliders canvas').toDataURL()"
    before = page.evaluate(face)
    page.locator(".sliders input").first.press("End")
    assert page.evaluate(face) != before


def test_each_training_is_one_complete_run(lab, portraits):
    runs = {run.info.run_name: run for run in lab.runs("attributes.status = 'FINISHED'")}
    assert runs.keys() >= {"nose", "points58", "detector", "autoencoder", "finder", "accurate", "fast", "portrait"}
    run = runs["points58"]
    assert run.data.params["optimizer.lr"] == "0.006" and "test_crop_pixels" in run.data.metrics
    assert len(run.data.tags["mlflow.source.git.commit"]) == 40 and len(run.data.tags["data_digest"]) == 64
    assert (lab / f"mlartifacts/{run.info.run_id}/artifacts/batch.png").exists()
    mlflow.set_tracking_uri(f"sqlite:///{lab / 'mlflow.db'}")
    predicted = mlflow.pyfunc.load_model(f"runs:/{run.info.run_id}/model").predict(portraits[0][0])
    assert np.array_equal(predicted[0], fs.find_faces(portraits[0][0], lab / "models/points58")[0].points)


def test_a_change_reruns_only_what_depends_on_it(lab):
    library = lab.folder.parent / "library/facespace"
    with edited(library / "training/autoencoder.py", "100 *", "10 *"):
        assert stale(lab) == {"train@autoencoder"}
    with edited(library / "morphing/morph.py", "class Morph:\n", "class Morph:\n    edited = True\n"):
        assert {"morph"} <= stale(lab) <= {"morph", "smile", "portrait", "perception", "eigenfaces", "identify"}
    with edited(library / "figures/canvas.py", "TRUTH", "edited = print\nedited()\nTRUTH"):
        assert "figures@nose" in (plotting := stale(lab))
        assert not [stage for stage in plotting if stage.startswith(("fetch", "prepare", "distil", "train", "export"))]
    with edited(lab / "params.yaml", "  epochs: 2\n", "  epochs: 3\n"):
        assert stale(lab) == {"train@nose"}
    assert stale(lab) == set()


def test_an_edit_under_conf_stops_a_repro(lab):
    with edited(lab / "conf/config.yaml", "frames: 45", "frames: 5"):
        assert "Run `facespace configure profile=tiny`" in lab("dvc repro", status=255)
    assert stale(lab) == set()


def test_a_queued_experiment_logs_to_the_workspace(lab):
    before = (lab / "weights/nose/weights.safetensors").read_bytes()
    lab("dvc exp run --queue -S nose.optimizer.lr=1e-3 train@nose && dvc exp run --run-all")
    (run,) = lab.runs("attributes.run_name = 'nose optimizer.lr=0.001'")
    assert run.info.status == "FINISHED" and run.data.tags["sweep"].startswith("dvc-exp-")
    assert (lab / "weights/nose/weights.safetensors").read_bytes() == before


def test_a_killed_training_resumes_to_the_same_weights(lab):
    lab("facespace configure nose.epochs=9")
    try:
        lab("dvc repro train@nose")
        alone, runs = (lab / "weights/nose/weights.safetensors").read_bytes(), len(lab.runs())
        process = lab.start("exec dvc repro --force --single-item train@nose")
        while not list((lab / ".scratch/checkpoints").glob("*/resume.ckpt")) and process.poll() is None:
            time.sleep(0.02)
        os.killpg(process.pid, signal.SIGKILL)
        process.communicate()
        output = lab("dvc repro --force --single-item train@nose")
        assert "epoch 1/9" not in output and "epoch 9/9" in output
        assert (lab / "weights/nose/weights.safetensors").read_bytes() == alone and len(lab.runs()) == runs + 1
        assert lab.runs()[0].info.status == "FINISHED"
    finally:
        lab.restore()


def test_a_second_clone_pulls_and_has_nothing_to_rerun(lab, tmp_path):
    remote = f"dvc remote add --local --default --force store {tmp_path / 'remote'}"
    lab(f"{remote} && dvc push && git clone . {tmp_path / 'clone'}")
    assert stages_run(lab(f"cd {tmp_path / 'clone'} && {remote} && dvc pull && dvc repro")) == {"digests"}


def test_a_failed_download_stops_nothing_else_and_is_tried_again(lab):
    (lab / "absent.py").write_text(ABSENT)
    try:
        lab("facespace configure profile.synthetic=null +datasets.absent.module=absent")
        assert "absent.txt" in lab("dvc repro fetch@absent")
        assert json.loads((lab / "data/raw/absent/source.json").read_text())["variant"] == "missing"
        (lab / "mirror").mkdir()
        (lab / "mirror/absent.txt").write_text("here")
        lab("dvc repro fetch@absent", FACESPACE_MIRROR="mirror")
        assert (lab / "data/raw/absent/absent.txt").read_text() == "here" and "fetch@absent" not in stale(lab)
    finally:
        lab.restore()


def test_demo_models_are_never_shipped(lab):
    with pytest.raises(fs.InputError, match="synthetic"):
        ship(lab.folder, lab / "release")


def test_the_checkouts_params_match_its_conf():
    assert conf_digest(TEMPLATE) in (TEMPLATE / "params.yaml").read_text()


def test_a_wheel_carries_the_weights_and_makes_a_workspace(tmp_path):
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=TEMPLATE, check=True
    )
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(tmp_path / "site")
    command = [sys.executable, "-m", "facespace", "init", "lab", "--profile", "full"]
    subprocess.run(command, cwd=tmp_path, env=os.environ | {"PYTHONPATH": str(tmp_path / "site")}, check=True)
    assert (tmp_path / "lab/dvc.yaml").read_text() == (TEMPLATE / "dvc.yaml").read_text()
    assert "name: full" in (tmp_path / "lab/params.yaml").read_text() and (tmp_path / "lab/.dvc/config").exists()
    assert len(list((tmp_path / "site/facespace/landmarks/weights").glob("*.onnx"))) == 4
