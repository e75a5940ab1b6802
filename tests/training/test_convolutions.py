from copy import deepcopy

import pytest
import torch
from torch import nn

from facespace.training.convolutions import avoid_barriers


@pytest.mark.parametrize(("filters", "stride", "bias"), [(8, 1, True), (65, 2, False), (96, 1, False)])
def test_shared_out_gradients_are_torchs_own(filters, stride, bias):
    torch.manual_seed(0)
    plain = nn.Sequential(nn.Conv2d(3, 16, 3), nn.Conv2d(16, filters, 3, stride, 1, bias=bias))
    shared, images, threads = deepcopy(plain), torch.randn(4, 3, 12, 12), torch.get_num_threads()
    avoid_barriers(shared)
    for network in (plain, shared):
        with torch.autocast("cpu"):
            network(images).float().square().sum().backward()
    assert shared.state_dict().keys() == plain.state_dict().keys() and torch.get_num_threads() == threads
    for ours, theirs in zip(shared.parameters(), plain.parameters(), strict=True):
        assert (ours.grad - theirs.grad).norm() < 0.01 * theirs.grad.norm()
