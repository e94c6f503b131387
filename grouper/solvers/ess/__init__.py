"""Groups as evolutionary stable strategies (Torsello, Rota Bulò and Pelillo).

Two players each pick an element, and the one who picks i against j earns A[i, j]. A group is the
support of a mixed strategy x that is a best reply to itself and that no mutant can invade.
"""

import logging
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from grouper.arguments import checks_arguments
from grouper.errors import GrouperError
from grouper.model import Floats, Grouping, Ints
from grouper.model.arrays import as_floats
from grouper.model.networks import MAX_NODES, as_network
from grouper.solvers.ess.certificate import VERDICTS
from grouper.solvers.ess.dynamics import DYNAMICS, Dynamics, evolve
from grouper.solvers.ess.game import Game, make_game, support_for
from grouper.solvers.ess.leftovers import assigned_labels
from grouper.solvers.ess.peeling import (
    ABANDONED,
    BONDED,
    FOUND,
    LEFT,
    Peeled,
    make_peeled,
    peel,
    release_sinks,
    take_out,
)
from grouper.solvers.ess.proposals import node_set
from grouper.solvers.ess.restarts import Found, restart
from grouper.solvers.ess.search import Trail, make_trail, search

# The classic dynamics read the whole matrix for every group, so a larger game needs a limit on its groups.
MAX_CLASSIC_NODES = 10_000


@checks_arguments
def ess_groups(
    A: Any,
    *,
    alpha: float = 0.0,
    n_groups: int | None = None,
    dynamics: str = "active-set",
    containing: int | None = None,
    restarts: int | None = None,
    assign: bool = False,
    mass: ArrayLike | None = None,
    twin: Ints | None = None,
    seeds: ArrayLike | None = None,
) -> Grouping:
    """Peel equilibria off the game ``A - alpha * diag(1 / mass)`` for as long as their members support one another.

    Parameters
    ----------
    A : dense or sparse (n, n)
        ``A[i, j]`` is the support that i receives from j. It may be asymmetric and signed. The diagonal is
        played as it is; `group_network` leaves out one that is mere self-similarity.
    alpha
        Penalty on meeting oneself. Larger values give larger groups, which must still pay more than zero.
        0 is the paper's game.
    n_groups
        Stop after this many groups.
    dynamics
        "active-set", or from the barycentre "replicator" or "infection-immunization".
    containing
        Find only the group that holds this node.
    restarts
        Search the whole game this many times, and return the distinct groups, which may overlap.
    assign
        Give each leftover node the label of its best group, and a weight of 0.
    mass : (n,)
        Positive sizes of the nodes, 1 by default.
    twin : (n,)
        For each node, another that leaves the game with it, such as its opposite direction.
    seeds
        Search only from these nodes, in turn, until each is in a group or leads to none.

    Returns
    -------
    Grouping
        Each group is an equilibrium of the game that the groups before it leave, or with `restarts` of the whole.

    Examples
    --------
    >>> A = np.array([[0, 1, 1, 0], [1, 0, 1, 0], [1, 1, 0, 1], [0, 0, 1, 0]])
    >>> grouper.ess_groups(A).labels
    array([1, 1, 1, 0])
    """
    network = as_network(A)
    matrix = network.matrix
    if ground := ground_level(matrix):
        matrix = (matrix.toarray() if sparse.issparse(matrix) else matrix) - ground
    game = make_game(matrix, alpha, mass)
    n = len(game.slot)
    sizes = np.ones(n) if mass is None else as_floats(mass, "mass")
    twins = np.zeros(0, np.int32) if twin is None else as_floats(twin, "twin").astype(np.int32)
    if twin is not None and (twins.shape != (n,) or ((twins < 0) | (twins >= n)).any()):
        raise GrouperError(f"twin must be {n} node numbers")
    check_options(n, n_groups, dynamics, containing, restarts)

    if seeds is None:
        # Let i be the member with most weight per unit mass. It earns more than zero only if the mass
        # that supports it exceeds alpha, so every group holds a seed; the best supported go first.
        support = support_for(game, sizes)
        starts = _descending(support)[: np.count_nonzero(support > max(alpha, 0))]
    else:
        starts = node_set(seeds, n, may_be_empty=True).astype(np.int32)
    if restarts:
        found = _overlapping(restart(game, make_trail(n), starts, restarts)[:n_groups], n)
    elif containing is None:
        found = _peeling(game, twins, sizes, starts, n_groups, DYNAMICS[dynamics])
    else:
        found = _peeling(game, twins, sizes, np.array([containing], np.int32), None, None)
        found = found.only(int(found.labels[containing]))
    labels = assigned_labels(matrix, found) if assign else found.labels
    payoffs = found.cohesiveness + ground
    return replace(found, labels=labels, scores=payoffs, cohesiveness=payoffs, names=network.names)


def ground_level(matrix: Any) -> float:
    """The entry that means no support: 0, or the least if most entries are negative and none off the diagonal is
    positive, as with negated divergences. Adding a constant to a game does not change its equilibria."""
    n, values = matrix.shape[0], matrix.data if sparse.issparse(matrix) else matrix
    if 2 * values.size <= n * (n - 1) or n < 2 or (values is matrix and matrix[0, 1:].max() > 0):
        return 0.0
    positive = np.count_nonzero(values > 0) > np.count_nonzero(matrix.diagonal() > 0)
    return 0.0 if positive or 2 * np.count_nonzero(values < 0) <= n * n else float(values.min())


def _descending(values: Floats) -> Ints:
    """The order of non-negative values, largest first, to 8 digits and then by index. One sort of packed keys."""
    index_bits = np.uint64(2 ** MAX_NODES.bit_length() - 1)
    keys = ~(values.view(np.uint64) | index_bits) | np.arange(len(values), dtype=np.uint64)
    return (np.sort(keys) & index_bits).astype(np.int32)


def check_options(n: int, n_groups: int | None, dynamics: str, containing: int | None, restarts: int | None) -> None:
    """Refuse options of `ess_groups` that do not fit one another, or a game of n nodes."""
    if n_groups is not None and n_groups < 1:
        raise GrouperError("the number of groups must be at least 1")
    if restarts is not None and restarts < 1:
        raise GrouperError("the number of restarts must be at least 1")
    if containing is not None and not (isinstance(containing, int | np.integer) and 0 <= containing < n):
        raise GrouperError(f"there is no node {containing!r}; the nodes are numbered 0 to {n - 1}")
    if dynamics not in DYNAMICS:
        raise GrouperError(f"unknown dynamics {dynamics!r}; choose from {', '.join(DYNAMICS)}")
    if (restarts is not None) + (containing is not None) + (dynamics != "active-set") > 1:
        raise GrouperError("restarts, a given node and dynamics from the barycentre are three ways to start; pick one")
    if dynamics != "active-set" and n > MAX_CLASSIC_NODES and n_groups is None:
        raise GrouperError(f"past {MAX_CLASSIC_NODES:,} nodes, the {dynamics} dynamics need a limit on the groups")


def _peeling(
    game: Game, twin: Ints, mass: Floats, seeds: Ints, n_groups: int | None, dynamics: Dynamics | None
) -> Grouping:
    n = len(mass)
    peeled, limit = make_peeled(n), min(n, n_groups or n)
    if dynamics and len(seeds):
        _peel_from_barycentre(dynamics, game, make_trail(n), peeled, twin, mass, limit)
    # Whoever asks for a few groups wants bonded ones, so sinks are then taken only as a last resort.
    for sinks in (False, True) if n_groups else (True,):
        peel(game, make_trail(n), peeled, twin, seeds, limit, sinks)
    if peeled.counts[ABANDONED]:
        logging.getLogger("grouper").warning("some nodes stay ground because their equilibria are out of reach")

    count = peeled.counts[FOUND]
    stays = peeled.bonded[:count] if peeled.counts[BONDED] == count else release_sinks(game, peeled, twin)
    kept = np.flatnonzero(stays)[:limit]
    numbers, members = np.zeros(count, np.int64), peeled.members[: peeled.offsets[count]]
    numbers[kept] = np.arange(1, len(kept) + 1)
    labels, weights = np.zeros(n, np.int64), np.zeros(n)
    labels[members] = np.repeat(numbers, np.diff(peeled.offsets[: count + 1]))
    weights[members] = peeled.weights[: len(members)] * (labels[members] > 0)
    return _grouping(labels, weights, peeled.verdict[kept], peeled.payoff[kept], peeled.margin[kept])


def _peel_from_barycentre(
    dynamics: Dynamics, game: Game, trail: Trail, peeled: Peeled, twin: Ints, mass: Floats, limit: int
) -> None:
    """Peel until the dynamics lead to no group. Whatever they missed is left for the seeds."""
    low, high = float(game.values.min(initial=0)), float(game.values.max(initial=0))
    while peeled.counts[LEFT] and peeled.counts[BONDED] < limit:
        nodes, x = evolve(dynamics, game, mass, low, max(high, -low))
        game.active[: len(nodes)] = nodes
        depth = trail.depth[0]
        if not take_out(game, trail, peeled, twin, search(game, trail, x, peeled.counts[LEFT]), depth, True):
            return


def _overlapping(groups: list[Found], n: int) -> Grouping:
    labels, weights = np.zeros(n, np.int64), np.zeros(n)
    for label, group in reversed(list(enumerate(groups, 1))):
        labels[group.members], weights[group.members] = label, group.weights
    members, shares, verdicts, payoffs, margins = zip(*groups, strict=True) if groups else [()] * 5
    offsets = np.cumsum([0, *map(len, members)])
    arrays = np.concatenate([[], *shares]), np.concatenate([np.zeros(0, int), *members]), offsets
    found = _grouping(labels, weights, np.array(verdicts, int), np.array(payoffs, float), np.array(margins, float))
    return replace(found, overlap=sparse.csr_array(arrays, shape=(len(groups), n)))


def _grouping(labels: Ints, weights: Floats, verdicts: Ints, payoffs: Floats, margins: Floats) -> Grouping:
    status, reason = (np.array(column)[verdicts] for column in zip(*VERDICTS, strict=True))
    return Grouping(labels, weights, payoffs, status, reason, payoffs, margins)
