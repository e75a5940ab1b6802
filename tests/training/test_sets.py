from collections import Counter

import numpy as np
import pytest
import torch
from torch.utils.data import default_collate

import facespace as fs
from facespace.datasets.record import write_missing
from facespace.experiments.overrides import composed_training
from facespace.training.assembly import build, build_loss
from facespace.training.sets import open_sets

FIVE = ["+mix.five.cache=five", "+mix.five.share=0.25"]


def assembled(overrides):
    config = composed_training(overrides)
    return *build(config, open_sets(config)), build_loss(config["loss"])


def test_a_mixed_set_has_its_share_and_goes_round_its_faces(workspace):
    samples, *_ = assembled([*workspace, *FIVE])
    epochs = [samples.epoch(number) for number in range(6)]
    assert [Counter(samples.sets.splits[row] for row, _ in keys) for keys in epochs] == 6 * [
        {"train": 24, "train_five": 8}
    ]
    mixed = [key for keys in epochs for key in keys if samples.sets.splits[key[0]] == "train_five"]
    assert len(set(mixed)) == 48 and set(Counter(row for row, _ in mixed).values()) == {2}


@pytest.mark.parametrize("draw", [None, *range(6)])
def test_five_points_land_on_the_matching_ones_of_the_68_flipped_or_not(workspace, draw):
    samples, *_ = assembled([*workspace, *FIVE])
    row, scheme = samples.sets.rows("train_five")[0], samples.scheme
    item = samples[row, draw]
    assert np.flatnonzero(np.isfinite(item["points"][:, 0])).tolist() == [30, 48, 54]

    samples.sets.labels[row] = samples.sets.labels[0]  # the same face, with all of its points
    whole = samples[row, draw]["points"]
    assert item["points"][[30, 48, 54]] == pytest.approx(whole[[30, 48, 54]])
    assert item["eyes"] == pytest.approx(scheme.eyes(whole), abs=1e-4)


def test_a_sets_own_region_frames_its_crop(workspace):
    samples, *_ = assembled([*workspace, *FIVE])
    samples.sets.caches[1].regions[2] = region = (70, 90, 55, 0.4)
    assert samples.region(samples.sets.rows("train_five")[2]) == pytest.approx(region)


@pytest.mark.parametrize(("loss", "moved"), [("votes", [30, *range(36, 49), 54]), ("mean_squared", [30, 48, 54])])
def test_unlabelled_points_are_left_out_of_the_loss_and_the_scores(workspace, loss, moved):
    samples, network, loss_of = assembled([*workspace, *FIVE, f"loss={loss}"])
    batch = default_collate([samples[row, None] for row in samples.sets.rows("train_five")[:3]])
    output = network(batch["image"])
    (gradient,) = torch.autograd.grad(loss_of(output, batch), output["points"])
    assert gradient.isfinite().all() and gradient.abs().sum((0, 2)).nonzero().ravel().tolist() == moved

    off_by_five = {"points": batch["points"].nan_to_num(1000) + torch.tensor([3, 4])}
    assert network.measure(off_by_five, batch)["nme"] == pytest.approx(500 / batch["scale"], rel=1e-4)


def test_a_missing_set_is_left_out_and_recorded_only_if_it_is_optional(workspace, tmp_path):
    write_missing(tmp_path / "gone", "Nobody's.", "gone.zip could not be had", retry=True)
    overrides = [*workspace, f"+mix.gone.cache={tmp_path / 'gone'}", "+mix.gone.share=0.1"]
    with pytest.raises(fs.InputError, match=r"gone\.zip could not be had"):
        assembled(overrides)
    samples, *_ = assembled([*overrides, "+mix.gone.optional=true"])
    assert samples.sets.record()["mixed"] == {"gone": "left out"}
