"""The search for the partition with the shortest description.

Modularity proposes partitions, from fine to coarse and from a sketch of the broad groups. The best of them are
polished under the description length itself, which has the last word.
"""

from collections.abc import Iterator
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from grouper.model import Ints
from grouper.solvers.communities.description import best_merges, saving
from grouper.solvers.communities.diffusion import diffused_patches
from grouper.solvers.communities.moves import at_resolution, compact, to_likeliest
from grouper.solvers.communities.ties import Ties

# The finest scale looks for groups in which this share of the pairs is tied.
FINEST_DENSITY = 0.5
COARSEST_RESOLUTION = 0.1
# As many proposals are polished as this many stored ties allow, between one and the second figure.
EFFORT, MOST_POLISHED = 1_000_000, 12
# Broad groups are sought at these resolutions, unless more than this many fine ones have been found.
BROAD_RESOLUTIONS, MANY_GROUPS = (3.0, 1.5, 0.75), 200
POLISHING_ROUNDS, MERGING_ROUNDS = 8, 20
# Polishing ends when a round adds less than this share to the saving.
SETTLED = 2e-3


class Proposal(NamedTuple):
    """Labels from 0, the ties between their groups, and what they save."""

    labels: Ints
    groups: Ties
    saved: float


def shortest_description(ties: Ties) -> Proposal:
    """The best partition found. If it saves nothing, the network has no groups to speak of."""
    rng = np.random.default_rng(0)
    effort = int(np.clip(EFFORT // (ties.net.nnz + 1), 1, MOST_POLISHED))
    proposals: list[Proposal] = []
    # A small network can afford several descents, which start from different nodes.
    for _ in range(max(effort // 4, 1)):
        for proposal in _descent(ties, 2 if effort > 1 else 4, rng):
            if not any(np.isclose(proposal.saved, other.saved, rtol=1e-9) for other in proposals):
                proposals = sorted([*proposals, proposal], key=attrgetter("saved"))[-effort:]
    polished = [polish(ties, proposal, rng) for proposal in proposals]
    if not any(proposal.saved > 0 and len(proposal.groups) > MANY_GROUPS for proposal in polished):
        polished += [polish(ties, proposal, rng) for proposal in _broad(ties, rng)]
    return max(polished, key=attrgetter("saved")) if polished else judged(ties, np.zeros(len(ties), np.int32))


def judged(ties: Ties, labels: Ints) -> Proposal:
    """Any labels from 0, with their saving."""
    groups = ties.contract(labels)
    return Proposal(labels, groups, saving(groups))


def _descent(ties: Ties, step: float, rng: np.random.Generator) -> Iterator[Proposal]:
    """Ever coarser partitions, each grown from the last, until they have plainly passed their best."""
    if not ties.friendly.total:
        return
    weights = ties.friendly.weights.data
    density = weights.sum() ** 2 / (weights @ weights) / len(ties) ** 2
    resolution = max(FINEST_DENSITY / density, 2.0)
    labels: Ints = np.arange(len(ties))
    most = -np.inf
    while resolution > COARSEST_RESOLUTION:
        proposal = _louvain(ties, labels, resolution, rng)
        if len(proposal.groups) < 2:
            return
        yield proposal
        most = max(most, proposal.saved)
        if most > 0 and proposal.saved < most * (1 if step > 2 else 0.8):
            return
        labels = proposal.labels
        resolution /= step


def _broad(ties: Ties, rng: np.random.Generator) -> Iterator[Proposal]:
    """Partitions into a few large groups. Whole patches merge before any node moves, since they are less noisy."""
    if not ties.friendly.total:
        return
    patches = diffused_patches(ties, rng)
    between = ties.contract(patches)
    for resolution in BROAD_RESOLUTIONS:
        merged = _louvain(between, np.arange(len(between)), resolution, rng).labels
        proposal = _louvain(ties, merged[patches], resolution, rng)
        if len(proposal.groups) > 1:
            yield proposal


def _louvain(ties: Ties, labels: Ints, resolution: float, rng: np.random.Generator) -> Proposal:
    """Move nodes, then whole groups, then groups of groups, for as long as modularity rises."""
    labels = at_resolution(ties, labels, resolution, rng)
    groups = ties.contract(labels)
    while True:
        merged = at_resolution(groups, np.arange(len(groups)), resolution, rng)
        if merged.max() + 1 == len(groups):
            return Proposal(labels, groups, saving(groups))
        labels, groups = merged[labels], groups.contract(merged)


def polish(ties: Ties, best: Proposal, rng: np.random.Generator) -> Proposal:
    """Move nodes and merge groups in turn, for as long as the description gets shorter."""
    for _ in range(POLISHING_ROUNDS):
        labels = to_likeliest(ties, best.labels, best.groups, rng)
        proposal = _merged(labels, ties.contract(labels))
        gain = proposal.saved - best.saved
        if len(proposal.groups) < 2 or gain <= 0:
            break
        best = proposal
        if gain < SETTLED * abs(best.saved):
            break
    return best


def _merged(labels: Ints, groups: Ties) -> Proposal:
    """The partition after every merge that shortens its description."""
    overall: Ints = np.arange(len(groups))
    for _ in range(MERGING_ROUNDS):
        if len(groups) <= 2 or (merged := compact(best_merges(groups))).max() + 1 == len(groups):
            break
        overall, groups = merged[overall], groups.contract(merged)
    return Proposal(overall[labels], groups, saving(groups))
