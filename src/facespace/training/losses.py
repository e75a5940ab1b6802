"""Losses for the landmark networks. Each takes a network's output and the batch."""

import torch
from torch import Tensor

from facespace.training.networks import Tensors

BACKGROUND_NME = 60.0  # what the confidence branch learns to say where there is no face


def mean_squared(output: Tensors, batch: Tensors) -> Tensor:
    """The textbook loss: squared error in fractions of the image."""
    height, width = batch["image"].shape[1:3]
    return ((output["points"] - batch["points"]) / batch["points"].new_tensor([width, height])).square().mean()


def votes(output: Tensors, batch: Tensors, distance: float, across: float, sigma: float) -> Tensor:
    """The NME itself, cross-entropy to a Gaussian of `sigma` cells, L1 on the votes, and the predicted NME's error.

    Labellers agree on where a contour runs better than on where along it a point lies, so an error across a contour
    costs `across` times its size again. A background crop is taught a flat softmax and a large NME, which is what
    rejects a false find.
    """
    is_face, centres = batch["is_face"], output["centres"]
    stride = centres[0, 1] - centres[0, 0]
    with torch.no_grad():
        wanted = (batch["points"][..., None] - centres) / stride
        nearness = wanted.square().sum(2, keepdim=True) * (is_face[:, None, None, None] / (-2 * sigma**2))
        target = (nearness - nearness.amax(-1, keepdim=True)).clamp(min=-20).softmax(-1)  # the floor avoids denormals
    miss = (output["points"] - batch["points"]) / batch["scale"][:, None, None]
    nme, off_line = miss.norm(dim=-1).mean(-1), (miss * batch["normals"]).sum(-1).abs().mean(-1)
    entropy = -(target * output["logits"].log_softmax(-1)).sum(-1).mean()
    offsets = (target * (output["offsets"] - wanted).abs()).sum(-1).mean((1, 2))
    true_nme = torch.where(is_face > 0, 100 * nme.detach(), BACKGROUND_NME).clamp(0.1, BACKGROUND_NME)
    doubt = (output["log_nme"] - true_nme.log()).abs().mean()
    return ((distance * (nme + across * off_line) + offsets) * is_face).mean() + entropy + doubt
