"""Starting a network from another's weights. A head for a new scheme starts from the old head."""

import math
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.utils.data import default_collate

from facespace.errors import InputError
from facespace.geometry.correspondence import corresponding
from facespace.geometry.schemes import Scheme
from facespace.training.heads import VoteHead
from facespace.training.networks import LandmarkNet, Network
from facespace.training.samples import Crops, Samples
from facespace.training.weights import read_weights

LAST_LAYER = "head.layers.0.weight"  # of a `VoteHead` with no hidden layer
REGRESSION_CROPS = 384  # four for each of the 96 weights of a vote
RIDGE = 0.01  # as a share of the features' mean square; a judgement, and the training corrects what it leaves


def start_from(network: Network, samples: Samples, path: Path) -> dict[str, Any]:
    """Give `network` the backbone in `path`, and as much of its head as can serve. Returns that file's header."""
    weights, header = read_weights(path)
    own = network.state_dict()
    misfits = {name for name, value in network.named_parameters() if weights.get(name, value[:0]).shape != value.shape}
    if any(name.startswith("backbone") for name in misfits | (weights.keys() - own.keys())):
        raise InputError(f"{path}: its backbone is not the one that `network.backbone` describes")
    same_points = _points_of(header) == _points_of(samples.header())
    if same_points and not misfits:
        network.load_state_dict(weights, strict=False)
        return header
    backbone = {name: value for name, value in weights.items() if name.startswith("backbone")}
    if not backbone:
        raise InputError(f"{path}: its weights do not fit the network that `network` describes")
    network.load_state_dict(backbone, strict=False)
    if isinstance(network, LandmarkNet) and isinstance(samples, Crops) and _can_take_head(network, weights):
        _start_head(network, samples, weights, Scheme.from_dict(header["scheme"]))
    return header


def _points_of(header: dict[str, Any]) -> tuple[str, int] | None:
    """Two schemes with as many points need not mean the same by them."""
    return (header["scheme"]["name"], header["scheme"]["points"]) if "scheme" in header else None


def _can_take_head(network: LandmarkNet, weights: dict[str, Tensor]) -> bool:
    """Whether both heads are votes cast straight from the backbone's features."""
    is_plain = isinstance(network.head, VoteHead) and len(network.head.layers) == 1
    return is_plain and "head.doubt.0.weight" in weights and "head.layers.2.weight" not in weights


@torch.no_grad()
def _start_head(network: LandmarkNet, samples: Crops, weights: dict[str, Tensor], old_scheme: Scheme) -> None:
    """Each new point looks where the same old point does, or else the nearest. Its votes come from a regression."""
    head: Any = network.head
    old = weights[LAST_LAYER].view(old_scheme.count, 3, -1)
    batch = default_collate([item for item in samples.drawn(REGRESSION_CROPS) if item["is_face"]])
    network.eval()
    cells = torch.cat([head.cells(network.features(images)) for images in batch["image"].split(32)])
    network.train()

    attention = (old[:, 0] @ cells).softmax(-1)
    seen = attention @ cells.transpose(1, 2)  # (crops, old points, width): the features where each old point looks
    places = attention @ head.centres.T
    old_points = places + head.stride * torch.einsum("bpw,pcw->bpc", seen, old[:, 1:])
    parents = _parents(batch["points"], old_points, samples, old_scheme)

    head.last.copy_(old[parents])
    for point, parent in enumerate(parents):
        labelled = batch["points"][:, point].isfinite().all(-1)
        shortfall = (batch["points"][:, point] - old_points[:, parent])[labelled] / head.stride
        head.last[point, 1:] += _ridge(seen[labelled, parent], shortfall).T


def _parents(labels: Tensor, old_points: Tensor, samples: Crops, old_scheme: Scheme) -> list[int]:
    """For each new point, the old one that corresponds to it or else lies nearest on average."""
    distances = torch.cdist(labels, old_points).nanmean(0).nan_to_num(math.inf)
    same = dict(zip(*(part.tolist() for part in corresponding(samples.scheme, old_scheme)), strict=True))
    return [same.get(point, int(nearest)) for point, nearest in zip(samples.only, distances.argmin(1), strict=True)]


def _ridge(given: Tensor, wanted: Tensor) -> Tensor:
    gram = (given.T @ given).double()
    damping = RIDGE * gram.diagonal().mean() + np.finfo(np.float32).eps  # type: ignore[operator]
    return torch.linalg.solve(gram + damping * torch.eye(len(gram)), (given.T @ wanted).double()).float()
