"""One equilibrium of a large game, grown on an active set.

Solve the game among a few nodes, admit the outsiders that would invade, and repeat. A search reads only
the columns of its active nodes.
"""

from typing import NamedTuple

import numpy as np

from grouper.jit import kernel, prefetch
from grouper.model import Bools, Floats, Ints
from grouper.solvers.ess.certificate import TIE, largest, verdict
from grouper.solvers.ess.exchange import equilibrate
from grouper.solvers.ess.game import GONE, OUTSIDE, Game, block, earnings

# How a search fails. The other outcomes are the certificate's verdicts.
NO_GROUP, OUT_OF_REACH = -1, -2
# The arithmetic that one search may spend on cycling: a few seconds. Each search that gives up
# leaves the later ones a quarter as much, down to the second figure, so that a hopeless game ends soon.
WORK, LEAST_WORK = 30_000_000_000, 200_000_000
# On top of that, a large group may take this many passes over its block.
ROUNDS_AT_SIZE = 1_000
# Blocks are dense, so past the first size they must be at least 1% full, and none may pass the second.
SPARSE_LIMIT, DENSE_LIMIT = 1_200, 10_000
# A search that has wandered through this much work is lost. It stops forgetting the extinct and doubles its
# active set in every round, so that it must end.
WANDER = 5_000_000

type Ending = tuple[Floats, int, float, float, bool]


class Trail(NamedTuple):
    """What searches remember.

    `path` holds the nodes that have led a population and have yet to be settled, and `depth[0]` counts them.
    `barren` marks those from which no group was reached, and `budget[0]` is the work allowed.
    The rest is room for `search`.
    """

    path: Ints
    depth: Ints
    on_path: Bools
    barren: Bools
    budget: Ints
    lap: Ints
    in_lap: Bools


def make_trail(n: int) -> Trail:
    """The trail before any search."""
    (path, lap), (on_path, barren, in_lap) = np.zeros((2, n), np.int32), np.zeros((3, n), bool)
    return Trail(path, np.zeros(1, np.int64), on_path, barren, np.array([WORK]), lap, in_lap)


@kernel
def survey(game: Game, x: Floats, left: int, bar: float, room: int) -> tuple[float, int]:
    """The most that an outsider earns against x, among `left` nodes in play, and the size of the active set
    once up to `room` of those that earn most above `bar` are written behind it."""
    active, slot, reached, earned = game.active, game.slot, game.reached, game.earned
    count, k = earnings(game, x), len(x)
    rival = 0.0 if count < left else -np.inf
    best, admitted = np.empty(room), 0
    for index in range(count):
        gain = earned[index]
        if gain > min(rival, bar):
            node = reached[index]
            if slot[node] <= GONE or (slot[node] >= 0 and x[slot[node]] > 0):
                continue
            rival = max(rival, gain)
            if slot[node] == OUTSIDE and gain > bar:
                at = admitted
                while at > 0 and (best[at - 1] < gain or (best[at - 1] == gain and active[k + at - 1] > node)):
                    if at < room:
                        best[at], active[k + at] = best[at - 1], active[k + at - 1]
                    at -= 1
                if at < room:
                    best[at], active[k + at] = gain, node
                    admitted = min(admitted + 1, room)
    return rival, k + admitted


@kernel
def payoffs(game: Game, given: Floats, x: Floats) -> tuple[float, float, bool]:
    """The mean payoff of x, the same without the penalty, and whether any member supports a member."""
    payoff, penalty, bonded = 0.0, 0.0, False
    for j in range(len(x)):
        if x[j] > 0:
            own = game.penalty[game.active[j]]
            penalty += own * x[j] * x[j]
            for i in range(len(x)):
                payoff += x[i] * x[j] * given[j, i]
                bonded |= x[i] > 0 and given[j, i] > (-own if i == j else 0.0)
    return payoff, payoff + penalty, bonded


@kernel
def _fits(game: Game, k: int) -> bool:
    entries = 0
    for i in range(k if k > SPARSE_LIMIT else 0):
        entries += game.starts[game.active[i] + 1] - game.starts[game.active[i]]
    return k <= SPARSE_LIMIT or (k <= DENSE_LIMIT and k * k <= 100 * entries)


@kernel
def search(game: Game, trail: Trail, x: Floats, left: int) -> Ending:
    """Find an equilibrium from the population x over the first active nodes, with `left` nodes in play.

    Returns its weights over the first active nodes, the outcome, its payoff, its margin over the best outsider,
    and whether its members are bonded. Where there is a penalty, only a profit counts as a group.
    """
    active, slot, lap, in_lap = game.active, game.slot, trail.lap, trail.in_lap
    work, pinned, rounds, lapped, mark = 0, 0, 0, 0, 0
    outcome, payoff, rival, bonded = OUT_OF_REACH, 0.0, 0.0, False
    while _fits(game, len(x)):
        k = len(x)
        for i in range(k):
            slot[active[i]] = i
            for flags in (in_lap, trail.barren, trail.on_path):
                prefetch(flags, active[i])
        given = block(game, k)
        spent = equilibrate(given, x, trail.budget[0] + ROUNDS_AT_SIZE * k * k - work)
        tie = TIE * largest(given)
        payoff, support, bonded = payoffs(game, given, x)
        # At a loss every outsider could invade, but only the well supported can bring a profit.
        bar = payoff + tie if payoff > tie else max(support / 2, 0.0) + tie
        rival, size = survey(game, x, left, bar, k - pinned + 6)
        lost = work > WANDER and rounds > 30
        if lost and size > k:
            size = survey(game, x, left, tie, k)[1]
        leader, hopeless, signature = 0, True, 0
        for i in range(k):
            node = active[i]
            slot[node] = OUTSIDE
            if x[i] > 0:
                leader, hopeless = i if x[i] > x[leader] else leader, hopeless and trail.barren[node]
                signature ^= (node + 1) * (node + 0x2545F4914F6CDD1D)
                if not in_lap[node]:
                    in_lap[node], lap[lapped], lapped = True, node, lapped + 1
        node = active[leader]
        if not trail.on_path[node]:
            trail.on_path[node], trail.path[trail.depth[0]] = True, node
            trail.depth[0] += 1

        if spent < 0:
            break
        if size == k and (payoff > tie or (game.penalty[node] <= 0 and payoff - rival >= -tie)):
            outcome = verdict(given, x, payoff - rival, tie)
            break
        if size == k or hopeless:
            outcome = NO_GROUP
            break

        # Brent's method: a support that comes back has gone round a cycle, and all of the lap then stays active.
        cycled, rounds = rounds > 0 and signature == mark, rounds + 1
        work += spent + 10 * (game.starts[node + 1] - game.starts[node])
        if cycled or lost:
            for i in range(size):
                in_lap[active[i]] = False
            for i in range(lapped if cycled else 0):
                if in_lap[lap[i]]:
                    active[size], size = lap[i], size + 1
            pinned = size
        if cycled or rounds & (rounds - 1) == 0 or pinned == size:
            for i in range(lapped):
                in_lap[lap[i]] = False
            lapped, mark, rounds = 0, signature, 0 if cycled else rounds
        grown, kept = np.zeros(size), 0
        for i in range(size):
            if i < pinned or i >= k or x[i] > 0:
                active[kept], grown[kept] = active[i], x[i] if i < k else 0.0
                kept += 1
        x = grown[:kept]
    for i in range(lapped):
        in_lap[lap[i]] = False
    return x, outcome, payoff, payoff - rival, bonded


@kernel
def give_up(game: Game, trail: Trail, x: Floats, outcome: int, depth: int) -> None:
    """Mark the nodes of a failed search, which began at `depth`, so that later ones stop where they meet it."""
    for i in range(len(x)):
        trail.barren[game.active[i]] |= x[i] > 0 or outcome == OUT_OF_REACH
    if outcome == OUT_OF_REACH:
        trail.budget[0] = max(trail.budget[0] // 4, LEAST_WORK)
    for i in range(depth, trail.depth[0]):
        trail.barren[trail.path[i]] = True
