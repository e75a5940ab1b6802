import pytest

from facespace.errors import InputError
from facespace.experiments.digests import check_settings
from facespace.workspace.create import TEMPLATE
from facespace.workspace.settings import compose


@pytest.fixture(autouse=True)
def in_the_template(monkeypatch):
    monkeypatch.chdir(TEMPLATE)


@pytest.mark.parametrize("key", ["ema", "nose.ema", "morph.speed", "profile.epochs.noes", "recipe.ema", "variant.w30"])
def test_an_added_setting_that_nothing_reads_stops_the_pipeline(key):
    with pytest.raises(InputError, match=f"nothing reads the setting {key};"):
        check_settings(compose(TEMPLATE, "config", [f"+{key}=1"]))


def test_a_trainings_dependencies_follow_its_settings():
    overrides = [
        "nose.dataset.cache=data/prepared/london",
        "nose.start_from=weights/points58",
        "+nose.mix.more={cache:data/prepared/imm,share:0.5}",
        "+nose.trainer.max_steps=9",
        "+nose.seed=4",
        "profile=quick",
    ]
    params = compose(TEMPLATE, "config", overrides)
    check_settings(params)
    assert params["plan"]["trainings"]["nose"] == {
        "data": "data/prepared/london",
        "mixed": "data/mixed/nose",
        "start": "weights/points58/weights.safetensors",
        "model": "models/nose/model.onnx",
    }
    assert params["plan"]["mixes"]["nose-more"] == {"cache": "data/prepared/imm", "note": "data/mixed/nose/more"}
    assert params["studies"] == {
        "model": "models/accurate/model.onnx",
        "portrait": "models/portrait/model.onnx",
        "scout": "models/fast/model.onnx",
        "finder": "models/finder/model.onnx",
    }

    params["nose"]["dataset"]["cache"] = "data/prepared/w300"  # by hand, so that DVC would watch the wrong set
    with pytest.raises(InputError, match="facespace configure"):
        check_settings(params)
