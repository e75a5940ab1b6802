import json
import re
import shutil
import sqlite3
from contextlib import closing

import mlflow

from facespace.training.weights import read_weights
from facespace.workspace.create import TEMPLATE


def test_the_manuals_page_on_adding_parts(lab, save_faces):
    page = (TEMPLATE / "docs/extending.md").read_text("utf-8")
    try:
        for text, name in re.findall(r"```\w+\n((?:# @package \S+\n)?# (\S+)\n.*?)```", page, re.DOTALL):
            (lab / name).write_text(text)
        save_faces(lab / "photos", range(10))
        for command in re.search(r"```sh\n(.*?)```", page, re.DOTALL)[1].splitlines():
            lab(command)

        weights, header = read_weights(lab / "weights/mine/weights.safetensors")
        assert weights["backbone.0.weight"].shape == (32, 3, 8, 8) and "My lab. Internal use only." in header["terms"]
        run = lab.runs()[0].data
        assert (
            run.params["loss.width"] == "5" and run.metrics["weight_norm"] > 0 and run.metrics["val_lab_samples"] == 2
        )

        (lab / "mylab.py").write_text((lab / "mylab.py").read_text().replace("log1p", "sqrt"))
        save_faces(lab / "photos", [11])
        lab("dvc repro digests")
        assert json.loads(lab("dvc status --json export@mine fetch@lab train@mine train@nose")).keys() == {
            "fetch@lab",
            "train@mine",
        }
    finally:
        lab.restore()


def test_a_workspace_of_version_1_runs_after_an_update_with_its_runs_and_edits(lab, version_1):
    shutil.copy(lab / "mlflow.db", version_1)  # its tables are MLflow's own, and as they were
    with closing(sqlite3.connect(version_1 / "mlflow.db")) as store:
        (before,) = store.execute("SELECT count(*) FROM runs").fetchone()
    profile = version_1 / "conf/profile/tiny.yaml"
    profile.write_text(profile.read_text().replace("nose: 2,", "nose: 3,"))

    output = lab(f"facespace init {version_1} --update && cd {version_1} && dvc repro train@nose")
    assert "epoch 3/3" in output
    client = mlflow.MlflowClient(f"sqlite:///{version_1 / 'mlflow.db'}")
    assert len(client.search_runs([client.get_experiment_by_name("facespace").experiment_id])) == before + 1
