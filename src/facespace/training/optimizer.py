"""AdamW, optionally with Muon's orthogonalised steps for the hidden convolutions."""

from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor, nn

# Muon's published constants, and the usual root mean square of Adam's steps, to which its own are scaled.
NEWTON_SCHULZ = (3.4445, -4.775, 2.0315)
MOMENTUM = 0.95
ADAM_STEP_SIZE = 0.2
NARROWEST = 8  # a layer with no more outputs than this is a head, which Muon leaves to AdamW


def orthogonalised(matrix: Tensor) -> Tensor:
    """`matrix` with its singular values pushed toward 1, by Newton-Schulz steps with Muon's coefficients."""
    tall = matrix.shape[0] > matrix.shape[1]
    x = matrix.T if tall else matrix
    x = x / (x.norm() + 1e-7)
    linear, cubic, quintic = NEWTON_SCHULZ
    for _ in range(5):
        gram = x @ x.T
        x = torch.addmm(x, torch.addmm(gram, gram, gram, beta=cubic, alpha=quintic), x, beta=linear)
    return x.T if tall else x


def _treatment(weight: Tensor, muon_width: int) -> str:
    is_hidden_convolution = weight.ndim == 4 and weight.shape[1] > 3
    if is_hidden_convolution and NARROWEST < min(len(weight), weight[0].numel()) <= muon_width:
        return "muon"
    return "decay" if weight.ndim > 1 else "plain"


class AdamW(torch.optim.AdamW):
    """Biases and normalisation scales do not decay. Muon's steps are scaled to Adam's size, so one `lr` serves both.

    Muon takes the layers up to `muon_width` wide. Beyond 256, it costs a CPU more time than it saves in steps.
    """

    def __init__(
        self, weights: Iterable[nn.Parameter], lr: float, weight_decay: float, muon_width: int, bf16: bool = False
    ) -> None:
        groups: dict[str, list[nn.Parameter]] = {"decay": [], "plain": [], "muon": []}
        for weight in weights:
            groups[_treatment(weight, muon_width)].append(weight)
        settings: Any = [{"params": groups["decay"]}, {"params": groups["plain"], "weight_decay": 0.0}]
        super().__init__([*settings, {"params": groups["muon"]}], lr, weight_decay=weight_decay, fused=True)
        self._step_supports_amp_scaling = False  # Lightning must unscale the gradients, for Muon and for clipping
        self._kind = torch.bfloat16 if bf16 else torch.float32

    def step(self, closure: Any = None) -> Any:
        loss = closure() if closure else None
        group = self.param_groups[-1]
        with torch.no_grad():
            for weight in group["params"]:
                if weight.grad is not None:
                    self._muon_step(weight, weight.grad, group["lr"], group["weight_decay"])
                    weight.grad = None  # so AdamW passes it over
        super().step()
        return loss

    def _muon_step(self, weight: Tensor, gradient: Tensor, lr: float, weight_decay: float) -> None:
        state = self.state[weight]
        if not state:
            state |= {"step": torch.tensor(0.0), "momentum": torch.zeros_like(weight)}  # AdamW restores a "step"
        ahead = gradient.lerp(state["momentum"].lerp_(gradient, 1 - MOMENTUM), MOMENTUM).permute(0, 2, 3, 1)
        update = orthogonalised(ahead.to(self._kind).flatten(1))
        size = ADAM_STEP_SIZE * max(update.shape) ** 0.5
        weight.mul_(1 - lr * weight_decay).sub_(update.reshape(ahead.shape).permute(0, 3, 1, 2), alpha=lr * size)
