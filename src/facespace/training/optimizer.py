"""AdamW, optionally with Muon's orthogonalised steps for the hidden convolutions."""

from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor, nn


def orthogonalised(matrix: Tensor) -> Tensor:
    """`matrix` with its singular values pushed toward 1, by Newton-Schulz steps with Muon's coefficients."""
    tall = matrix.shape[0] > matrix.shape[1]
    x = matrix.T if tall else matrix
    x = x / (x.norm() + 1e-7)
    for _ in range(5):
        gram = x @ x.T
        x = torch.addmm(x, torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315), x, beta=3.4445)
    return x.T if tall else x


class Optimizer(torch.optim.AdamW):
    """Biases and normalisation scales do not decay. Muon's steps are scaled to Adam's size, so one `lr` serves both.

    Muon takes the layers up to `muon_width` wide. Beyond 256, it costs a CPU more time than it saves in steps.
    """

    def __init__(self, weights: Iterable[nn.Parameter], lr: float, weight_decay: float, muon_width: int, bf16: bool):
        groups: dict[str, list[nn.Parameter]] = {"decay": [], "plain": [], "muon": []}
        for weight in weights:
            hidden = weight.ndim == 4 and weight.shape[1] > 3 and 8 < min(len(weight), weight[0].numel()) <= muon_width
            groups["muon" if hidden else "decay" if weight.ndim > 1 else "plain"].append(weight)
        settings: Any = [{"params": groups["decay"]}, {"params": groups["plain"], "weight_decay": 0.0}]
        super().__init__([*settings, {"params": groups["muon"]}], lr, weight_decay=weight_decay, fused=True)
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
        ahead = gradient.lerp(state["momentum"].lerp_(gradient, 0.05), 0.95).permute(0, 2, 3, 1)
        update = orthogonalised(ahead.to(self._kind).flatten(1))
        size = 0.2 * max(update.shape) ** 0.5
        weight.mul_(1 - lr * weight_decay).sub_(update.reshape(ahead.shape).permute(0, 3, 1, 2), alpha=lr * size)
