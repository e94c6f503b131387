"""Peeling by active sets: grow an equilibrium from a seed, certify it, remove it, and go on.

The matrix is read by columns and never copied. A group costs the columns of its active set alone.
"""

import numpy as np

from grouper.ess.certificate import TIE, largest, resists_mutants
from grouper.ess.dynamics import equilibrate
from grouper.jit import kernel
from grouper.model import Bools, Floats, Ints

# Column starts, row numbers and values of the matrix, and the penalty on each diagonal entry.
Game = tuple[Ints, Ints, Floats, Floats]

# For this many rounds the extinct leave the active set. After that it only grows, so the search ends.
FORGETFUL_ROUNDS = 30


@kernel
def _block(game: Game, active: Ints, k: int, slot: Ints) -> Floats:
    """The dense game among the first k active nodes, transposed."""
    starts, rows, values, penalty = game
    given = np.zeros((k, k))
    for j in range(k):
        node = active[j]
        for entry in range(starts[node], starts[node + 1]):
            if slot[rows[entry]] >= 0:
                given[j, slot[rows[entry]]] = values[entry]
        given[j, j] -= penalty[node]
    return given


@kernel
def _spread(game: Game, active: Ints, x: Floats, alive: Bools, earned: Floats, reached: Ints) -> int:
    """Write A x into `earned`, which is NaN elsewhere; list those nodes in `reached` and count them."""
    starts, rows, values, _ = game
    count = 0
    for j in range(len(x)):
        if x[j] > 0:
            for entry in range(starts[active[j]], starts[active[j] + 1]):
                node = rows[entry]
                if alive[node]:
                    if np.isnan(earned[node]):
                        earned[node] = 0.0
                        reached[count] = node
                        count += 1
                    earned[node] += x[j] * values[entry]
    return count


@kernel
def _admit(active: Ints, k: int, slot: Ints, earned: Floats, reached: Ints, count: int, bar: float) -> int:
    """Add the outsiders that earn most above `bar` to the active set, at most doubling it; return its size."""
    size, room = k, 2 * k + 6
    for index in range(count):
        node = reached[index]
        if slot[node] < 0 and earned[node] > bar and (size < room or earned[node] > earned[active[size - 1]]):
            size = min(size + 1, room)
            place = size - 1
            while place > k and earned[active[place - 1]] < earned[node]:
                active[place] = active[place - 1]
                place -= 1
            active[place] = node
    for place in range(k, size):
        slot[active[place]] = place
    return size


@kernel
def _grow(
    game: Game, seed: int, alive: Bools, left: int, active: Ints, slot: Ints, earned: Floats, reached: Ints
) -> tuple[Floats, float, float, bool]:
    """Find an equilibrium from `seed`, among `left` living nodes.

    Returns its weights over the front of `active`, its payoff, its margin over the best outsider,
    and whether it is a certified ESS. The payoff is zero if the seed led to no group, and NaN if the
    search gave up.
    """
    penalty = game[3]
    active[0], slot[seed] = seed, 0
    x = np.ones(1)
    rounds = 0
    while True:
        k = len(x)
        given = _block(game, active, k, slot)
        solved = equilibrate(given, x)
        count = _spread(game, active, x, alive, earned, reached)
        tie, members, payoff, support = TIE * largest(given), 0, 0.0, 0.0
        for i in range(k):
            if x[i] > 0:
                received = 0.0 if np.isnan(earned[active[i]]) else earned[active[i]]
                members, support = members + 1, support + x[i] * received
                payoff += x[i] * (received - penalty[active[i]] * x[i])
        rival, outsiders = -np.inf, 0
        for index in range(count):
            node = reached[index]
            if slot[node] < 0 or x[slot[node]] <= 0:
                rival, outsiders = max(rival, earned[node]), outsiders + 1
        if members + outsiders < left:
            rival = max(rival, 0.0)

        # At a loss every outsider could invade, but only the well supported can bring a profit.
        bar = payoff + tie if payoff > tie else max(support / 2, 0.0) + tie
        size = _admit(active, k, slot, earned, reached, count, bar) if solved else k
        for index in range(count):
            earned[reached[index]] = np.nan
        if size == k:
            for i in range(k):
                slot[active[i]] = -1
            if payoff <= tie or not solved:
                return x, 0.0 if solved else np.nan, 0.0, False
            return x, payoff, payoff - rival, payoff - rival > tie and resists_mutants(given, x, tie)

        rounds += 1
        grown, kept = np.zeros(size), 0
        for i in range(size):
            node = active[i]
            slot[node] = -1
            if i >= k or x[i] > 0 or rounds > FORGETFUL_ROUNDS:
                active[kept], slot[node], grown[kept] = node, kept, x[i] if i < k else 0.0
                kept += 1
        x = grown[:kept]


@kernel
def peel(game: Game, seeds: Ints, twin: Ints, limit: int) -> tuple[Ints, Floats, Floats, Floats, Bools, int]:
    """Peel up to `limit` groups.

    Returns each node's label and weight; each group's payoff, margin and stability; and how many searches gave up.
    """
    n = len(twin)
    labels, weights = np.zeros(n, np.int64), np.zeros(n)
    payoffs, margins, stable = np.zeros(limit), np.zeros(limit), np.zeros(limit, np.bool_)
    alive, barren = np.zeros(n, np.bool_), np.zeros(n, np.bool_)
    active, slot, reached, earned = np.empty(n, np.int64), np.empty(n, np.int64), np.empty(n, np.int64), np.zeros(n)
    for i in range(n):
        alive[i], slot[i], earned[i] = True, -1, np.nan
    found, abandoned, left = 0, 0, n
    for seed in seeds:
        while alive[seed] and not barren[seed] and found < limit:
            x, payoff, margin, certified = _grow(game, seed, alive, left, active, slot, earned, reached)
            if not payoff > 0:
                barren[seed], abandoned = True, abandoned + np.isnan(payoff)
                for i in range(len(x)):
                    barren[active[i]] |= x[i] > 0 or np.isnan(payoff)
                continue
            payoffs[found], margins[found], stable[found] = payoff, margin, certified
            found += 1
            for i in range(len(x)):
                if x[i] > 0:
                    labels[active[i]], weights[active[i]] = found, x[i]
                    for node in (active[i], twin[active[i]]):
                        left -= alive[node]
                        alive[node] = False
    return labels, weights, payoffs[:found], margins[:found], stable[:found], abandoned
