"""The stages that apply models, on synthetic sets of two sizes, with the shipped weights."""

import shutil
from pathlib import Path

import yaml

from benchmarks.harness import process
from facespace.chernoff.faces import DECODER
from facespace.datasets.fetch import fetch_set
from facespace.landmarks import shipped
from facespace.workspace.create import TEMPLATE
from facespace.workspace.settings import compose

PEOPLE = {"imm": 8, "w300": 40, "fei": 12, "celeba": 40, "orl": 4, "names": 36, "london": 8, "canada": 4}
ABSENT = ("books", "wflw", "wider")  # they have no stand-ins


def stage(name: str, size: str, arguments: str) -> None:
    process(f"{name}, {size}", "stage", TEMPLATE / f"pipelines/{name}.py", *arguments.split())


def run() -> None:
    for name in ("finder", *shipped.LANDMARK_MODELS):
        Path(name).mkdir()
        shutil.copy(shipped.FOLDER / f"{name}.onnx", f"{name}/model.onnx")
    for times in (1, 10):
        params = compose(
            TEMPLATE, "config", ["profile=tiny", "studies.portrait=portrait", f"morph.frames={45 * times}"]
        )
        Path("params.yaml").write_text(yaml.safe_dump(params))
        for name, people in PEOPLE.items():
            count = people * (1 if name == "imm" else times)
            fetch_set({"module": f"facespace.datasets.{name}"}, {name: count}, Path(name))
        for name in ABSENT:
            fetch_set({"module": f"facespace.datasets.{name}"}, {"other": 1}, Path(name))
        models = "finder/model.onnx accurate/model.onnx fast/model.onnx"
        stage("landmarks", f"{5 * times} test photos", f"w300 wflw wider {models} out a.json b.json c.json")
        stage("portrait", f"{12 * times} people", "london canada imm out m.json")
        stage("morph", f"{45 * times} frames", "imm out")
        stage("detect_fei", f"{12 * times} people", "fei fei.npy")
        stage("smile", f"{12 * times} people", "fei fei.npy out m.json")
        stage("perception", f"{8 * times} people", "london canada out m.json")
        stage("eigenfaces", f"{64 * times} photos", "celeba fei fei.npy out m.json")
        stage("identify", f"{16 * times} people", "names orl fei fei.npy out m.json")
    stage("chernoff", "178 wines", f"{DECODER} books out m.json")
