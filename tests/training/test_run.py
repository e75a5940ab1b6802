import sys
from pathlib import Path

import numpy as np
import pytest
import torch

import facespace as fs
from facespace.training.assembly import reopen
from facespace.training.store import connect
from facespace.training.weights import read_weights

MYLAB = """
import os
import pytorch_lightning as pl

class Crash(pl.Callback):
    def on_train_epoch_start(self, trainer, module):
        if os.environ.get("CRASH_AT") == str(trainer.current_epoch):
            raise OSError("the power failed")

class Counter(pl.Callback):
    def on_train_batch_end(self, trainer, module, *_):
        module.log("steps", trainer.global_step, on_step=False, on_epoch=True, reduce_fx="max", batch_size=1)

def naive(output, batch):
    return (output["points"] - batch["points"]).abs().mean() * 1
"""
DEEPER = "network.backbone.widths=[12,24,32] network.backbone.kernels=[5,5,3]"
LOOSE = "augment.geometry.shift=0.2"  # so that the network must look for the face


@pytest.fixture
def mylab(workspace):
    Path("mylab.py").write_text(MYLAB)
    yield Path("mylab.py")
    sys.modules.pop("mylab", None)


def runs():
    client, experiment = connect()
    return client.search_runs([experiment])


@pytest.mark.parametrize("optimizer", ["muon", "adamw"])
def test_training_learns(trained, optimizer):
    result = trained(f"optimizer={optimizer} optimizer.lr=0.02 epochs=7 +samples.repeats=12 {LOOSE} {DEEPER}")
    _, samples, network, _ = reopen(result.folder)
    items = [samples[row, draw] for row in samples.sets.rows("val") for draw in range(8)]
    images, truth = (np.array([item[key] for item in items]) for key in ("image", "points"))
    error = np.linalg.norm(network(torch.from_numpy(images))["points"].detach().numpy() - truth, axis=-1).mean()
    assert error < 0.6 * np.linalg.norm(truth.mean(0) - truth, axis=-1).mean()


def test_each_setting_changes_the_weights_and_a_rerun_does_not(trained):
    settings = [
        "",
        "+trainer.gradient_clip_val=0.0001",
        "+trainer.accumulate_grad_batches=2",
        "+trainer.limit_train_batches=1",
        "+trainer.precision=bf16-mixed +trainer.gradient_clip_val=0.1",
        "optimizer=sgd",
        "scheduler=cosine",
        "scheduler=constant",
        "scheduler=constant scheduler.end=0.5",
        "callbacks=ema",
        "loss=mean_squared",
        "+augment.noise._target_=albumentations.GaussNoise",
        "+mix.five.cache=five +mix.five.share=0.4",
    ]
    weights = [trained(setting).weights for setting in settings]
    assert len(set(weights)) == len(settings) and trained("trainer.workers=1").weights == weights[0]


@pytest.mark.parametrize(
    ("override", "message"),
    [
        ("+ema=0.99", "nothing reads the setting ema"),
        ("+optimizer._target_=torch.optim.SGD", "already at 'optimizer._target_'"),
        ("optimizer._target_=torch.optim.SGD", "unexpected keyword argument 'muon_width'"),
        ("optimizer.lr=-1", "optimizer: .* refuses"),
        ("+trainer.gradient_clipping=1", "nothing reads the setting trainer.gradient_clipping"),
        ("+trainer.max_epochs=1", "set `epochs`"),
        ("+scheduler.gamma=0.5", "unexpected keyword argument 'gamma'"),
        ("+scheduler.monitor=val_nme", "no other scheduler takes one"),
        ("+loss.weight=2", "unexpected keyword argument 'weight'"),
        ("loss._target_=nowhere.loss", "No module named 'nowhere'"),
        ("+dataset.path=x", "nothing reads the setting dataset.path"),
        ("+augment.mixup=0.2", "augment.mixup needs a `_target_`"),
        ("+augment.geometry.shear=0.2", "unexpected keyword argument 'shear'"),
        ("+augment.flip._target_=albumentations.HorizontalFlip", "leave the points behind"),
        ("+augment.blur._target_=albumentations.Blur +augment.blur.size=3", "'size'"),
        ("+network.dropout=0.1", "unexpected keyword argument 'dropout'"),
        ("+network.backbone.depth=3", "network: TypeError.*'depth'"),
        ("+network.head.depth=3", "network: .*'depth'"),
        ("+callbacks.thing._target_=collections.Counter", "not a pytorch_lightning.Callback"),
        ("+mix.five.cache=five", "mix.five.share must give"),
        ("profile.epochs.fast=9", "profile.epochs.fast=9 has no effect"),
        ("+profile.ema=9", "has no effect"),
        ("own_data=photos", "own_data=photos has no effect"),
        ("epochs=0", "a whole number from 1"),
        ("trainer.nodes=2", "set MLFLOW_TRACKING_URI"),
    ],
)
def test_a_setting_that_would_not_act_is_an_error_and_logs_nothing(trained, override, message):
    before = len(runs())
    with pytest.raises(fs.InputError, match=message):
        trained(override)
    assert len(runs()) == before


def test_augmenting_a_model_that_has_no_pictures_is_an_error(trained):
    with pytest.raises(fs.InputError, match="`augment` has no effect"):
        trained("+augment=wild", base=["model=autoencoder", "dataset.cache=faces"])


def test_early_stopping_and_the_best_checkpoint(trained):
    worst_is_best = "callbacks.best.monitor=val_nme +callbacks.best.mode=max +callbacks.early_stopping.mode=max"
    result = trained(f"epochs=30 callbacks=[best,early_stopping] callbacks.early_stopping.patience=2 {worst_is_best}")
    errors = result.curves["val_nme"]
    assert len(errors) == errors.argmax() + 3 < 30
    assert result.metrics["val_nme"] == pytest.approx(errors.max()) and errors[-1] < errors.max()
    assert len(list((result.folder / "checkpoints").glob("*.ckpt"))) == 1


def test_a_misspelt_metric_is_named(trained):
    with pytest.raises(fs.InputError, match=r"val_loss.*val_nme"):
        trained("callbacks=early_stopping callbacks.early_stopping.monitor=val_loss")


def test_what_callbacks_log_reaches_the_curves_and_mlflow(trained, mylab):
    monitor = "+callbacks.rate._target_=pytorch_lightning.callbacks.LearningRateMonitor"
    result = trained(f"+callbacks.count._target_=mylab.Counter {monitor} optimizer=sgd scheduler=plateau")
    assert result.curves["steps"].tolist() == [3, 6]
    logged = connect()[0].get_run(result.run).data.metrics
    assert (logged["steps"], logged["lr-SGD"], logged["val_samples"]) == (6, pytest.approx(0.006), 7)


def test_a_training_resumes_exactly_with_averaging_but_not_after_its_code_changes(trained, mylab, monkeypatch, capsys):
    overrides = "epochs=4 callbacks=[ema,best] +callbacks.crash._target_=mylab.Crash"
    alone = trained(overrides)

    def crash():
        with monkeypatch.context() as patch, pytest.raises(OSError, match="power"):
            patch.setenv("CRASH_AT", "2")
            trained(overrides)
        capsys.readouterr()
        return runs()[0].info.run_id

    crashed = crash()
    resumed = trained(overrides)
    assert (resumed.weights, resumed.run) == (alone.weights, crashed) and "epoch 1/4" not in capsys.readouterr().err
    assert resumed.curves.tolist() == alone.curves.tolist()

    crashed = crash()
    mylab.write_text(MYLAB.replace("* 1", "* 2"))
    assert trained(overrides).run != crashed and "epoch 1/4" in capsys.readouterr().err


def test_a_loss_that_trains_on_unlabelled_points_is_stopped(trained, mylab):
    with pytest.raises(fs.InputError, match="unlabelled points"):
        trained("loss=mean_squared loss._target_=mylab.naive +mix.five.cache=five +mix.five.share=0.4")


def test_terms_follow_the_data_and_the_starting_weights(trained):
    first = trained("+mix.five.cache=five +mix.five.share=0.4")
    assert first.metrics["val_five_samples"] == 7
    header = read_weights(trained(f"dataset.cache=imm start_from={first.folder}").folder / "weights.safetensors")[1]
    assert header["terms"] == ["Of imm.", "Of faces.", "Of five."]

    own = trained("dataset=w300 dataset.cache=imm samples.size=[64,64]", base=["model=own"])
    assert "No commercial use" in read_weights(own.folder / "weights.safetensors")[1]["source"]["credit"]
