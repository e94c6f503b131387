"""A Nash equilibrium of one small dense block, reached from a given population."""

import numpy as np

from grouper.jit import kernel
from grouper.model import Floats
from grouper.solvers.ess.certificate import ROUNDING, TIE, equalise, largest
from grouper.solvers.ess.pivoting import pivot_to_nash


@kernel
def _payoffs(given: Floats, x: Floats) -> Floats:
    payoff = np.zeros(len(x))
    for j in range(len(x)):
        if x[j] > 0:
            for i in range(len(x)):
                payoff[i] += x[j] * given[j, i]
    return payoff


@kernel
def _exchange(given: Floats, x: Floats, tolerance: float, steps: int) -> int:
    """Move weight from the worst paid member to the best paid strategy until their payoffs agree.

    Moving d from j to i closes their gap by d (A_ij + A_ji - A_ii - A_jj). Returns how many moves
    brought the gap to `tolerance`, or `steps` if they did not: in an asymmetric game they can cycle.
    """
    payoff = _payoffs(given, x)
    for move in range(steps):
        best, worst, high, low = 0, 0, -np.inf, np.inf
        for i in range(len(x)):
            if payoff[i] > high:
                best, high = i, payoff[i]
            if x[i] > 0 and payoff[i] < low:
                worst, low = i, payoff[i]
        if high - low <= tolerance:
            return move
        closing = given[best, worst] + given[worst, best] - given[best, best] - given[worst, worst]
        moved = (high - low) / closing if closing * (x[worst] - TIE) > high - low and closing > 0 else x[worst]
        x[best] += moved
        x[worst] -= moved
        for i in range(len(x)):
            payoff[i] += moved * (given[best, i] - given[worst, i])
    return steps


@kernel
def _polish(given: Floats, x: Floats, tolerance: float) -> bool:
    """Solve for the exact weights on the support of x, and return whether x is then an equilibrium."""
    equalise(given, x, TIE * largest(given))
    payoff = _payoffs(given, x)
    high, low = -np.inf, np.inf
    for i in range(len(x)):
        high, low = max(high, payoff[i]), min(low, payoff[i]) if x[i] > 0 else low
    return high - low <= tolerance


@kernel
def equilibrate(given: Floats, x: Floats, budget: int) -> int:
    """Turn x into a Nash equilibrium of the block, exact to rounding. Return the work done, or -1 past `budget`.

    Exchanges find the support and a linear solve gives its weights. Where the exchanges cycle or crawl,
    pivoting takes over. A few of its paths are exponentially long, so each is left for another after a while.
    """
    k, scale = len(x), largest(given)
    tolerance, settled, work = 1e-4, True, 0
    while settled and tolerance > TIE / 10 and work < budget:
        steps = 200 + 40 * k
        moves = _exchange(given, x, tolerance * scale, steps)
        settled, work = moves < steps, work + 8 * k * (k + moves)
        if _polish(given, x, TIE * scale):
            return work
        tolerance /= 200
    pivots, first = 3 * k + 20, 0
    while work + pivots * k * k < budget:
        taken = pivot_to_nash(given, x, first % k, pivots)
        work += (taken or pivots) * (k * k + 100)
        if taken and _polish(given, x, ROUNDING * scale):
            return work
        first, pivots = first + 1, pivots + pivots // 2
    return -1
