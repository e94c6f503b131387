"""Peeling: find an equilibrium, take it out of play, and go on."""

from typing import NamedTuple

import numpy as np

from grouper.jit import kernel, prefetch
from grouper.model import Bools, Floats, Ints
from grouper.solvers.ess.certificate import ESS, TIE, TIED
from grouper.solvers.ess.game import GONE, OUTSIDE, SUNK, Game, earnings, is_dense, look_ahead
from grouper.solvers.ess.search import NO_GROUP, OUT_OF_REACH, Ending, Trail, give_up, search, survey

# The entries of `Peeled.counts`.
FOUND, BONDED, LEFT, ABANDONED = range(4)


class Peeled(NamedTuple):
    """The equilibria so far. Number g has the members ``members[offsets[g]:offsets[g + 1]]``."""

    counts: Ints
    offsets: Ints
    members: Ints
    weights: Floats
    verdict: Ints
    payoff: Floats
    margin: Floats
    bonded: Bools
    # Whether it may support an earlier equilibrium that has no bonds.
    feeds: Bools


def make_peeled(n: int) -> Peeled:
    """Room for every node to be a group."""
    counts, (offsets, members, verdict) = np.array([0, 0, n, 0]), np.zeros((3, n + 1), np.int32)
    weights, payoff, margin = np.zeros((3, n))
    return Peeled(counts, offsets, members, weights, verdict, payoff, margin, *np.zeros((2, n), bool))


@kernel
def _remove(slot: Ints, twin: Ints, node: int, mark: int) -> int:
    """Take a node and its twin, if nodes have twins, out of play, and count those that were in it."""
    other = twin[node] if len(twin) else node
    count = int(slot[node] > GONE) + int(other != node and slot[other] > GONE)
    slot[node] = slot[other] = mark
    return count


@kernel
def take_out(game: Game, trail: Trail, peeled: Peeled, twin: Ints, found: Ending, depth: int, sinks: bool) -> bool:
    """Take out what a search that began at `depth` has found, and return whether that was an equilibrium.

    An equilibrium without bonds, such as a node that supports nobody, is taken only if `sinks` is set.
    """
    counts, active = peeled.counts, game.active
    x, outcome, payoff, margin, bonded = found
    if outcome in (NO_GROUP, OUT_OF_REACH) or not (bonded or sinks):
        counts[ABANDONED] += outcome == OUT_OF_REACH
        give_up(game, trail, x, outcome, depth)
        return False
    group = counts[FOUND]
    peeled.verdict[group], peeled.payoff[group], peeled.margin[group] = outcome, payoff, margin
    peeled.bonded[group], end = bonded, peeled.offsets[group]
    starts, slot, dense = game.starts, game.slot, is_dense(game)
    feeds = dense
    for i in range(len(x)):
        if x[i] > 0:
            peeled.members[end], peeled.weights[end] = active[i], x[i]
            end += 1
            for entry in range(0 if dense else starts[active[i]], 0 if dense else starts[active[i] + 1]):
                feeds |= slot[game.rows[entry]] == SUNK
            counts[LEFT] -= _remove(slot, twin, active[i], GONE if bonded else SUNK)
    peeled.offsets[group + 1], peeled.feeds[group] = end, feeds
    counts[FOUND] += 1
    counts[BONDED] += bonded
    return True


@kernel
def peel(game: Game, trail: Trail, peeled: Peeled, twin: Ints, seeds: Ints, limit: int, sinks: bool) -> None:
    """Peel until every seed is in a group or leads to none, or until `limit` groups are bonded.

    A search may end far from its seed. The next then starts from the last node on its path that is still in play,
    so that a long path is walked once.
    """
    for turn, seed in enumerate(seeds):
        look_ahead(game, seeds, turn)
        prefetch(trail.barren, seeds[min(turn + 8, len(seeds) - 1)])
        while game.slot[seed] > GONE and not trail.barren[seed] and peeled.counts[BONDED] < limit:
            node = seed
            while trail.depth[0] and node == seed:
                trail.depth[0] -= 1
                last = trail.path[trail.depth[0]]
                trail.on_path[last] = False
                node = last if game.slot[last] > GONE and not trail.barren[last] else seed
            game.active[0], depth, start = node, trail.depth[0], np.ones(1)
            if not take_out(game, trail, peeled, twin, search(game, trail, start, peeled.counts[LEFT]), depth, sinks):
                trail.barren[node] = True


@kernel
def _play(game: Game, peeled: Peeled, group: int) -> Floats:
    """Make a group's members the active nodes, and return their weights."""
    start, stop = peeled.offsets[group], peeled.offsets[group + 1]
    for i in range(stop - start):
        game.active[i] = peeled.members[start + i]
    return peeled.weights[start:stop]


@kernel
def release_sinks(game: Game, peeled: Peeled, twin: Ints) -> Bools:
    """Which equilibria stay groups: the bonded, and the others only if they would invade a later group.

    The rest go back into play as ground, and the margins that they bear on are worked out again.
    """
    found, slot, members, offsets = peeled.counts[FOUND], game.slot, peeled.members, peeled.offsets
    n, affected = len(slot), peeled.feeds
    kept, sink_of = np.zeros(found, np.bool_), np.zeros(n, np.int32)
    for node in range(n):
        slot[node] = GONE
    for group in range(found):
        kept[group] = peeled.bonded[group]
        for at in range(offsets[group], offsets[group + 1] if not kept[group] else 0):
            slot[members[at]], sink_of[members[at]] = OUTSIDE, group + 1
    for group in range(found - 1, -1, -1):
        payoff, feeds = peeled.payoff[group], peeled.feeds[group]
        affected[group] = peeled.margin[group] > payoff
        if kept[group] and feeds:
            for index in range(earnings(game, _play(game, peeled, group))):
                sink, gain = sink_of[game.reached[index]], game.earned[index]
                if 0 < sink <= group and gain > 0:
                    affected[group] = True
                    kept[sink - 1] |= gain > payoff * (1 - TIE)

    left = n
    for node in range(n):
        slot[node] = OUTSIDE
    for group in range(found):
        if kept[group]:
            if affected[group]:
                x, payoff = _play(game, peeled, group), peeled.payoff[group]
                for i in range(len(x)):
                    slot[game.active[i]] = i
                peeled.margin[group] = payoff - survey(game, x, left, np.inf, 0)[0]
                if peeled.verdict[group] == ESS and peeled.margin[group] <= 0:
                    peeled.verdict[group] = TIED
            for at in range(offsets[group], offsets[group + 1]):
                prefetch(slot, members[min(at + 16, n)])
                left -= _remove(slot, twin, members[at], GONE)
    return kept
