"""How far the network's scores are from a batch of examples."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from grouper.imaging.network.architecture import FAMILIES, centred, decoded, encoded
from grouper.training.module import Network
from grouper.training.targets import Example

# For each map of probabilities: its weight, and the extra weight of a pixel whose target is 1.
_WEIGHTS = frozendict(
    boundary=(4.0, 1.0),
    edge=(2.5, 1.0),
    dark_ridge=(4.0, 1.5),
    bright_ridge=(4.0, 1.5),
    inside=(1.0, 0.0),
    depth=(2.0, 0.0),
    wall=(1.5, 1.0),
    figure=(0.7, 0.0),
)

type Tensors = dict[str, Tensor]


def _front_loss(scores: Tensors, targets: Tensors) -> Tensor:
    """The score along the true direction is the log odds of that side; the score across it should be zero."""
    x, y = targets["front_x"], targets["front_y"]
    weight = torch.hypot(x, y)
    near = weight > 0.1
    x, y, weight = x[near], y[near], weight[near]
    score_x, score_y = scores["front_x"][near], scores["front_y"][near]
    along = (score_x * x + score_y * y) / weight
    across = (score_x * y - score_y * x) / weight
    return 3 * (weight * (functional.softplus(-along) + 0.03 * across**2)).sum() / near.numel()


def _width_loss(scores: Tensors, targets: Tensors) -> Tensor:
    on_ridge = targets["dark_ridge"] + targets["bright_ridge"]
    error = functional.smooth_l1_loss(scores["ridge_width"], targets["ridge_width"], reduction="none", beta=0.2)
    return (on_ridge * error).mean()


def _overlap_loss(score: Tensor, target: Tensor) -> Tensor:
    """One minus a soft IoU, which makes a small object count as much as a large one."""
    found = score.sigmoid()
    both = (found * target).sum()
    return 0.4 * (1 - (both + 1) / (found.sum() + target.sum() - both + 1))


def _loss_of(scores: Tensors, targets: Tensors) -> Tensor:
    """The loss of one example in one family of maps."""
    terms = []
    for name in sorted(scores.keys() & targets.keys() & _WEIGHTS.keys()):
        weight, extra = _WEIGHTS[name]
        weights = weight * (1 + extra * targets[name]) * targets.get("known", 1)
        terms.append(functional.binary_cross_entropy_with_logits(scores[name], targets[name], weights))
    if "front_x" in scores and "front_x" in targets:
        terms.append(_front_loss(scores, targets))
    if "ridge_width" in scores and "ridge_width" in targets:
        terms.append(_width_loss(scores, targets))
    if "figure" in scores:
        terms.append(_overlap_loss(scores["figure"], targets["figure"]))
    return torch.stack(terms).sum()


def _shared_out(features: Tensor, groups: list[list[int]]) -> list[Tensor]:
    """Groups of a batch's examples. They and their gradients keep channels last in memory, which is much faster."""
    places = torch.tensor([place for group in groups for place in group])
    chosen = features.permute(0, 2, 3, 1).index_select(0, places)
    return [part.permute(0, 3, 1, 2) for part in chosen.split([len(group) for group in groups])]


def batch_loss(network: Network, batch: Sequence[Example]) -> Tensor:
    """The mean loss of examples of one size. Each goes through only the decoders that it has targets for."""
    images = np.stack([np.broadcast_to(example.planes, (3, *example.planes.shape[1:])) for example in batch])
    image = torch.from_numpy(centred(images)).float().contiguous(memory_format=torch.channels_last)
    members = {}
    for family, names in FAMILIES.items():
        if places := [place for place, example in enumerate(batch) if example.maps.keys() & names]:
            members[family] = places
    levels = [_shared_out(level, list(members.values())) for level in encoded(network, image)]

    losses = []
    for (family, places), *own_levels in zip(members.items(), *levels, strict=True):
        names = FAMILIES[family]
        maps = [scores.unbind() for scores in decoded(network, own_levels, family, names)]
        for place, *scores in zip(places, *maps, strict=True):
            targets = {name: torch.from_numpy(target).float() for name, target in batch[place].maps.items()}
            losses.append(_loss_of(dict(zip(names, scores, strict=True)), targets))
    return torch.stack(losses).sum() / len(batch)
