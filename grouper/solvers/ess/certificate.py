"""The linear algebra that decides whether a support is an ESS, whichever solver proposed it.

A support S is an ESS if A_S x = payoff * 1 has a positive solution with sum 1, every outsider earns
less than that payoff, and A_S + A_S' is negative definite on the vectors that sum to zero.

Throughout the package's dense blocks, ``given[j, i]`` is what j gives to i: the transpose of A.
"""

import numpy as np

from grouper.jit import kernel
from grouper.model import Floats

# Differences below this fraction of the largest entry count as ties.
TIE = 1e-11
# After pivoting, payoffs may differ by this fraction of the largest entry.
ROUNDING = 1e-9

# Each status, with its reason.
VERDICTS = (
    ("ess", ""),
    ("nash", "an outsider ties"),
    ("nash", "mutants tie"),
    ("nash", "mutants invade"),
    ("none", "an outsider invades"),
    ("none", "no positive weights"),
)
ESS, TIED, NEUTRAL, UNSTABLE, INVADED, UNBALANCED = range(len(VERDICTS))


@kernel
def largest(given: Floats) -> float:
    """The largest magnitude in a block, which sets the scale of its tolerances."""
    top = 0.0
    for j in range(len(given)):
        for i in range(len(given)):
            top = max(top, abs(given[j, i]))
    return top


@kernel
def _tangent_game(given: Floats, x: Floats) -> tuple[Floats, np.ndarray, int]:
    """The game on the support of x in the basis e_i - e_last, with the support and its size less one."""
    support = np.empty(len(x), np.int64)
    m = -1
    for i in range(len(x)):
        if x[i] > 0:
            m += 1
            support[m] = i
    last = support[m]
    system = np.empty((m, m + 1))
    for row in range(m):
        i = support[row]
        system[row, m] = given[last, last] - given[last, i]
        for column in range(m):
            j = support[column]
            system[row, column] = given[j, i] - given[j, last] + system[row, m]
    return system, support, m


@kernel
def _eliminate(system: Floats, step: int) -> None:
    pivot = system[step, step:]
    for row in range(step + 1, len(system)):
        target = system[row, step:]
        factor = target[0] / pivot[0]
        for column in range(len(pivot)):
            target[column] -= factor * pivot[column]


@kernel
def equalise(given: Floats, x: Floats, tie: float) -> bool:
    """Replace x by the weights that pay all of its support equally, if they are unique and positive."""
    system, support, m = _tangent_game(given, x)
    for step in range(m):
        best = step
        for row in range(step, m):
            if abs(system[row, step]) > abs(system[best, step]):
                best = row
        if abs(system[best, step]) <= tie:
            return False
        for column in range(m + 1):
            system[step, column], system[best, column] = system[best, column], system[step, column]
        _eliminate(system, step)
    weights = np.empty(m + 1)
    weights[m] = 1.0
    for row in range(m - 1, -1, -1):
        total = system[row, m]
        for column in range(row + 1, m):
            total -= system[row, column] * weights[column]
        weights[row] = total / system[row, row]
        weights[m] -= weights[row]
    for row in range(m + 1):
        if weights[row] <= TIE:
            return False
    for row in range(m + 1):
        x[support[row]] = weights[row]
    return True


@kernel
def _definite(given: Floats, x: Floats, bound: float) -> bool:
    """Whether A + A' is below `bound` on the zero-sum vectors over the support of x, by Cholesky's method."""
    system, _, m = _tangent_game(given, x)
    for row in range(m):
        for column in range(row + 1):
            system[row, column] = system[column, row] = system[row, column] + system[column, row]
        system[row, row] -= bound
    for step in range(m):
        if system[step, step] >= 0:
            return False
        _eliminate(system, step)
    return True


@kernel
def verdict(given: Floats, x: Floats, margin: float, tie: float) -> int:
    """The index in `VERDICTS` for weights that pay their support equally and lead the best outsider by `margin`."""
    if margin < -ROUNDING / TIE * tie:
        return INVADED
    if _definite(given, x, -tie):
        return ESS if margin > tie else TIED
    return NEUTRAL if tie == 0 or _definite(given, x, ROUNDING / TIE * tie) else UNSTABLE
