"""A Nash equilibrium of one small dense block, reached from a given population."""

import numpy as np

from grouper.ess.certificate import TIE, equalise, largest
from grouper.ess.pivoting import pivot_to_nash
from grouper.jit import kernel
from grouper.model import Floats

# After pivoting, payoffs may differ by this fraction of the largest entry.
ROUNDING = 1e-9
# Tableau entries that one block may update: about a second.
PIVOTING_WORK = 2_000_000_000


@kernel
def _payoffs(given: Floats, x: Floats) -> Floats:
    payoff = np.zeros(len(x))
    for j in range(len(x)):
        if x[j] > 0:
            for i in range(len(x)):
                payoff[i] += x[j] * given[j, i]
    return payoff


@kernel
def _exchange(given: Floats, x: Floats, tolerance: float, steps: int) -> bool:
    """Move weight from the worst paid member to the best paid strategy until their payoffs agree.

    Moving d from j to i closes their gap by d (A_ij + A_ji - A_ii - A_jj). Returns whether the gap
    fell to `tolerance` within `steps` moves; in an asymmetric game the moves can cycle instead.
    """
    payoff = _payoffs(given, x)
    for _ in range(steps):
        best, worst, high, low = 0, 0, -np.inf, np.inf
        for i in range(len(x)):
            if payoff[i] > high:
                best, high = i, payoff[i]
            if x[i] > 0 and payoff[i] < low:
                worst, low = i, payoff[i]
        if high - low <= tolerance:
            return True
        closing = given[best, worst] + given[worst, best] - given[best, best] - given[worst, worst]
        moved = (high - low) / closing if closing * (x[worst] - TIE) > high - low and closing > 0 else x[worst]
        x[best] += moved
        x[worst] -= moved
        for i in range(len(x)):
            payoff[i] += moved * (given[best, i] - given[worst, i])
    return False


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
def equilibrate(given: Floats, x: Floats) -> bool:
    """Turn x into a Nash equilibrium of the block, exact to rounding, and return whether that succeeded.

    Exchanges find the support and a linear solve gives its weights. Where the exchanges cycle or crawl,
    pivoting takes over. A few of its paths are exponentially long, so each is left for another after a
    while, and the search gives up after `PIVOTING_WORK`.
    """
    k, scale = len(x), largest(given)
    tolerance, settled = 1e-4, True
    while settled and tolerance > TIE / 10:
        settled = _exchange(given, x, tolerance * scale, 200 + 40 * k)
        if _polish(given, x, TIE * scale):
            return True
        tolerance /= 200
    pivots, work, first = 3 * k + 20, 0, 0
    while work < PIVOTING_WORK:
        if pivot_to_nash(given, x, first % k, pivots) and _polish(given, x, ROUNDING * scale):
            return True
        work, first = work + pivots * (k * k + 100), first + 1
        pivots += pivots // 8
    return False
