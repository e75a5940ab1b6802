"""Losses for the landmark networks. Each takes a network's output and the batch, whose unlabelled points are NaN."""

import torch
from torch import Tensor

from facespace.training.heads import Tensors

BACKGROUND_NME = 60.0  # what the confidence branch learns to say where there is no face
LEAST_NME = 0.1  # keeps the logarithm of a perfect fit finite
LEAST_LOGIT = -20  # a target below this would be a denormal number, which is slow


def misses(output: Tensors, batch: Tensors) -> tuple[Tensor, Tensor]:
    """Each point's error `(B, N, 2)` in pixels, zero where it is unlabelled, and which `(B, N)` are labelled."""
    labelled = batch["points"].isfinite().all(-1)
    return (output["points"] - batch["points"].nan_to_num()) * labelled[..., None], labelled


def mean_over_labelled(values: Tensor, labelled: Tensor) -> Tensor:
    """Each face's mean `(B,)` of `values` `(B, N)` over its labelled points."""
    return (values * labelled).sum(-1) / labelled.sum(-1).clamp(min=1)


def mean_squared(output: Tensors, batch: Tensors) -> Tensor:
    """The textbook loss: squared error in fractions of the image."""
    height, width = batch["image"].shape[1:3]
    miss, labelled = misses(output, batch)
    return mean_over_labelled((miss / miss.new_tensor([width, height])).square().mean(-1), labelled).mean()


def votes(output: Tensors, batch: Tensors, distance: float, across: float, sigma: float) -> Tensor:
    """The NME itself, cross-entropy to a Gaussian of `sigma` cells, L1 on the votes, and the predicted NME's error.

    Labellers agree on where a contour runs better than on where along it a point lies, so an error across a contour
    costs `across` times its size again. A background crop is taught a flat softmax and a large NME, which is what
    rejects a false find.
    """
    is_face = batch["is_face"]
    miss, labelled = misses(output, batch)
    miss = miss / batch["steady_scale"][:, None, None]
    nme = mean_over_labelled(miss.norm(dim=-1), labelled)
    off_line = mean_over_labelled((miss * batch["normals"]).sum(-1).abs(), labelled)
    placing = distance * (nme + across * off_line + _eye_centres(output, batch, labelled))

    wanted, target = _cell_targets(output["centres"], batch, sigma)
    entropy = mean_over_labelled(-(target * output["logits"].log_softmax(-1)).sum((2, 3)), labelled)
    offsets = mean_over_labelled((target * (output["offsets"] - wanted).abs()).sum(-1).mean(-1), labelled)

    true_nme = torch.where(is_face > 0, 100 * nme.detach(), BACKGROUND_NME).clamp(LEAST_NME, BACKGROUND_NME)
    doubt = (output["log_nme"] - true_nme.log()).abs()
    return ((placing + offsets) * is_face + entropy + doubt).mean()


@torch.no_grad()
def _cell_targets(centres: Tensor, batch: Tensors, sigma: float) -> tuple[Tensor, Tensor]:
    """Each cell's right vote `(B, N, 2, cells)`, in cells, and its right weight `(B, N, 1, cells)`."""
    stride = centres[0, 1] - centres[0, 0]
    wanted = (batch["points"].nan_to_num()[..., None] - centres) / stride
    nearness = wanted.square().sum(2, keepdim=True) * (batch["is_face"][:, None, None, None] / (-2 * sigma**2))
    return wanted, (nearness - nearness.amax(-1, keepdim=True)).clamp(min=LEAST_LOGIT).softmax(-1)


def _eye_centres(output: Tensors, batch: Tensors, labelled: Tensor) -> Tensor:
    """For a face with labels of the eyes' centres, the error of each eye's mean point. It counts as one point's."""
    known = batch["eyes"].isfinite().all(-1) & batch["eye_weights"].any(-1)
    miss = batch["eye_weights"] @ output["points"] - batch["eyes"].nan_to_num()
    return (miss.norm(dim=-1) * known).sum(-1) / (batch["steady_scale"] * labelled.sum(-1).clamp(min=1))
