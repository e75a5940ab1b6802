import json
import socket
from contextlib import suppress

import numpy as np
import pytest

import facespace as fs
from facespace.formats.points import read_faces


def newest(lab):
    return max((lab / "runs").iterdir(), key=lambda folder: folder.stat().st_mtime_ns)


def summary(lab):
    return json.loads((newest(lab) / "summary.json").read_text())


def test_a_sweep_over_seeds_survives_a_failure(lab):
    output = lab("facespace train -m model=nose seed=0,1 optimizer.lr=0.006,-1", status=1)
    folder, results = newest(lab), summary(lab)
    assert "±" in output and ["error" in run for run in results["runs"]] == [False, True, False, True]
    first, second = ((folder / f"{job}/model.onnx").read_bytes() for job in (0, 2))
    assert first == (lab / "models/nose/model.onnx").read_bytes() != second
    errors = [results["runs"][job]["metrics"]["test_crop_pixels"] for job in (0, 2)]
    assert results["mean_and_sd"]["optimizer.lr=0.006"]["test_crop_pixels"] == [
        np.mean(errors),
        np.std(errors, ddof=1),
    ]
    runs = lab.runs(f"tags.sweep = '{folder.name}'")
    assert len({run.data.tags["mlflow.parentRunId"] for run in runs}) == 1
    assert "error: seed=1 optimizer.lr=-1: optimizer: " in output and len(runs) == 2
    assert lab("git status --porcelain") == ""


def test_an_optuna_search(lab):
    output = lab(
        "facespace train --search 2 model=nose epochs=1 'optimizer.lr=tag(log,interval(1e-4,1e-2))' batch=8,16"
    )
    rates = [float(run.data.params["optimizer.lr"]) for run in lab.runs(f"tags.sweep = '{newest(lab).name}'")]
    assert len(set(rates)) == 2 and 1e-4 <= min(rates) < max(rates) <= 1e-2
    assert "test_" not in output.partition("Chosen:")[0] and "test_crop_nme" in output


def test_submitit_runs_in_parallel(lab):
    lab("facespace train -m launcher=local model=nose epochs=1 trainer.threads=1 optimizer.lr=1e-3,3e-4")
    runs = lab.runs(f"tags.sweep = '{newest(lab).name}' and attributes.status = 'FINISHED'")
    assert {run.info.run_name for run in runs} == {"optimizer.lr=0.001", "optimizer.lr=0.0003"}


def test_ddp_in_a_sweep_and_as_two_nodes(lab, save_faces):
    """Own data with 3 validation and 5 test faces, which two processes cannot share evenly."""
    save_faces(lab.folder.parent / "odd", range(25))
    save_faces(lab.folder.parent / "odd/test", range(25, 30))
    common = "model=points58 dataset=own own_data=../odd epochs=2 trainer=ddp trainer.accelerator=cpu"
    lab(f"facespace train -m {common}", GLOO_SOCKET_IFNAME="lo")
    (result,) = summary(lab)["runs"]
    assert (result["metrics"]["val_samples"], result["metrics"]["test_crop_samples"]) == (3, 5)

    with socket.create_server(("127.0.0.1", 0)) as probe:
        place = f"--nnodes 2 --nproc-per-node 1 --master-addr 127.0.0.1 --master-port {probe.getsockname()[1]}"
    before, job = len(lab.runs()), f"-m facespace train {common} trainer.nodes=2 trainer.devices=1 trainer.threads=1"
    node = {"GLOO_SOCKET_IFNAME": "lo", "MLFLOW_TRACKING_URI": "sqlite:///mlflow.db"}  # on a local disk, so safe
    other = lab.start(f"torchrun {place} --node-rank 1 {job}", **node)
    try:
        lab(f"torchrun {place} --node-rank 0 {job}", **node)
        assert other.wait(60) == 0
    finally:
        with suppress(ProcessLookupError):
            other.kill()
    assert len(lab.runs()) == before + 1
    assert lab.runs()[0].data.metrics["test_crop_nme"] == pytest.approx(result["metrics"]["test_crop_nme"], rel=0.02)


def test_own_landmarks_from_config_to_command(lab, drawn, portraits):
    for who in range(12):
        image, points = drawn(who)
        fs.write_image(lab.folder.parent / f"five/{who}.jpg", image)
        fs.write_points(lab.folder.parent / f"five/{who}.tem", points[[36, 45, 30, 48, 54]])
    (lab.folder.parent / "five.yaml").write_text("points: 5\nnormalise: [0, 1]\nmirror: {0: 1, 3: 4}")
    fs.write_image(lab.folder.parent / "photo.png", portraits[0][0])
    try:
        lab("dvc exp run own -S own_data=../five -S own.dataset.scheme=../five.yaml")
        lab("facespace landmarks ../photo.png --model models/own --out ../found --format json")
    finally:
        lab.restore()
    (face,) = read_faces(lab.folder.parent / "found/photo.json")
    assert face.points.shape == (5, 2) and np.abs(face.points.mean(0) - portraits[0][1][30]).max() < 25


def test_the_commands_stay_on_this_machine(lab, portraits):
    for number, (image, _) in enumerate(portraits):
        fs.write_image(lab.folder.parent / f"people/{number}.jpg", image)
    commands = (
        "morph people --out m.mp4 --frames 2",
        "identify enrol people --out g.npz",
        "chernoff lab/weights/nose/curves.csv --out c.pdf",
    )
    lab("cd .. && " + " && ".join(f"facespace {command}" for command in commands))
    assert not (lab.folder.parent / "outside.log").exists()
