"""Overlapping groups: many searches in the whole game, from which nothing is removed."""

from typing import NamedTuple

import numpy as np

from grouper.model import Floats, Ints
from grouper.solvers.ess.game import Game, earnings
from grouper.solvers.ess.search import NO_GROUP, OUT_OF_REACH, Trail, give_up, search

# A mutant is the best paid of this many outsiders, drawn at random.
CONTESTANTS = 8
# How often a mutation carries on from a less cohesive group.
DRIFT = 0.1


class Found(NamedTuple):
    """One equilibrium."""

    members: Ints
    weights: Floats
    verdict: int
    payoff: float
    margin: float


def restart(game: Game, trail: Trail, seeds: Ints, restarts: int) -> list[Found]:
    """The distinct groups that `restarts` searches reach, the most cohesive first.

    Searches take turns. One starts at the next seed that no group holds, which covers the nodes. The other
    forces a mutant into a good group, which finds better ones.
    """
    rng, n = np.random.default_rng(0), len(game.slot)
    covered, found = np.zeros(n, bool), dict[bytes, Found]()
    uncovered = (seed for seed in seeds if not covered[seed] and not trail.barren[seed])
    parent = None
    for turn in range(restarts if len(seeds) else 0):
        seed = None if turn % 2 and parent else next(uncovered, None)
        start = _mutate(game, parent, rng) if seed is None and parent else None
        if start is None:
            start = np.array([rng.choice(seeds) if seed is None else seed])
        game.active[: len(start)], depth = start, trail.depth[0]
        x, verdict, payoff, margin, bonded = search(game, trail, np.full(len(start), 1 / len(start)), n)
        if verdict == OUT_OF_REACH:
            give_up(game, trail, x, verdict, depth)
        elif verdict != NO_GROUP and bonded:
            order = np.argsort(game.active[: len(x)])
            order = order[x[order] > 0]
            group = Found(game.active[order], x[order], verdict, payoff, margin)
            found.setdefault(group.members.tobytes(), group)
            covered[group.members] = True
            if parent is None or payoff >= parent.payoff - 1e-12 * abs(payoff) or rng.random() < DRIFT:
                parent = group
    return sorted(found.values(), key=lambda group: (-group.payoff, group.verdict))


def _mutate(game: Game, parent: Found, rng: np.random.Generator) -> Ints | None:
    """An outsider that `parent` supports, with the members that it supports as well as they do one another."""
    outsiders, gains = _supported(game, parent.members, parent.weights)
    outside = ~np.isin(outsiders, parent.members, kind="sort")
    if not outside.any():
        return None
    drawn = rng.choice(np.flatnonzero(outside), CONTESTANTS)
    mutant = outsiders[drawn[[gains[drawn].argmax()]]]
    allies, gains = _supported(game, mutant, np.ones(1))
    return np.r_[mutant, np.intersect1d(allies[gains >= parent.payoff], parent.members)]


def _supported(game: Game, nodes: Ints, x: Floats) -> tuple[Ints, Floats]:
    """The nodes that earn anything against a population, in order, and what they earn."""
    game.active[: len(nodes)] = nodes
    paid = np.flatnonzero(game.earned[: earnings(game, x)] > 0)
    paid = paid[np.argsort(game.reached[paid])]
    return game.reached[paid], game.earned[paid]
