"""A Nash equilibrium of one small dense block, reached from a given population."""

import numpy as np

from grouper.ess.certificate import TIE, equalise, largest
from grouper.ess.pivoting import pivot_to_nash
from grouper.jit import kernel
from grouper.model import Floats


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
    for _ in range(steps + 1):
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
def equilibrate(given: Floats, x: Floats) -> None:
    """Turn x into a Nash equilibrium of the block, exact to rounding.

    Exchanges find the support and a linear solve gives its weights. Where the exchanges cycle or
    crawl, pivoting finishes the job.
    """
    scale = largest(given)
    steps = 200 + 40 * len(x)
    for tolerance in (1e-4, 1e-6, 1e-9, TIE):
        settled = _exchange(given, x, tolerance * scale, steps)
        equalise(given, x, TIE * scale)
        if _exchange(given, x, TIE * scale, np.int64(0)):  # type: ignore[arg-type]
            return
        if not settled:
            break
    pivot_to_nash(given, x)
    equalise(given, x, TIE * scale)
