"""Lemke and Howson's complementary pivoting, which finds a symmetric Nash equilibrium of any game.

With P the game shifted to be positive, z >= 0 and s = 1 - P z >= 0 with z_i s_i = 0 and z != 0 is an equilibrium
once z is scaled to sum to 1. Variable i is s_i and k + i is z_i. The tableau has a row for each basic variable,
a column for each of the others, and last the basic variables' values. `where` gives a variable's column or,
complemented, its row.
"""

import numpy as np

from grouper.jit import kernel
from grouper.model import Floats, Ints
from grouper.solvers.ess.certificate import TIE, largest


@kernel
def _leaving_row(tableau: Floats, where: Ints, entering: int) -> int:
    """The ratio test. Ties go to the lexicographically least row, so that no basis comes twice."""
    k, best = len(tableau), -1
    for row in range(k):
        if tableau[row, entering] <= TIE:
            continue
        if best < 0:
            best = row
            continue
        for slack in range(-1, k):
            column = k if slack < 0 else where[slack]
            ours = (tableau[row, column] if column >= 0 else ~column == row) / tableau[row, entering]
            theirs = (tableau[best, column] if column >= 0 else ~column == best) / tableau[best, entering]
            if abs(ours - theirs) > 1e-13 * (1 + abs(ours)):
                best = row if ours < theirs else best
                break
    return best


@kernel
def pivot_to_nash(given: Floats, x: Floats, first: int, limit: int) -> int:
    """Replace x by the equilibrium at the end of the path that starts at strategy `first`.

    Returns the number of pivots, or 0 if `limit` of them do not reach the end.
    """
    k, scale = len(x), largest(given)
    tableau, basis, where = np.empty((k, k + 1)), np.empty(k, np.int64), np.empty(2 * k, np.int64)
    for i in range(k):
        basis[i], where[i], where[k + i], tableau[i, k] = i, ~i, i, 1.0
        for j in range(k):
            tableau[i, j] = 2.0 + given[j, i] / scale
    entering = k + first
    for pivots in range(1, limit + 1):
        column = where[entering]
        row = _leaving_row(tableau, where, column)
        if row < 0:
            return 0
        pivot, size = tableau[row], tableau[row, column]
        pivot[column] = 1.0
        for j in range(len(pivot)):
            pivot[j] /= size
        for other in range(k):
            target, factor = tableau[other], tableau[other, column]
            if other != row and factor != 0:
                target[column] = 0.0
                for j in range(len(pivot)):
                    target[j] -= factor * pivot[j]
        leaving, basis[row] = basis[row], entering
        where[leaving], where[entering] = column, ~row
        if leaving % k == first:
            total = 0.0
            for i in range(k):
                x[i] = tableau[~where[k + i], k] if where[k + i] < 0 and tableau[~where[k + i], k] > TIE else 0.0
                total += x[i]
            for i in range(k):
                x[i] /= total
            return pivots
        entering = (leaving + k) % (2 * k)
    return 0
