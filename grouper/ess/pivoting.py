"""Lemke and Howson's complementary pivoting, which finds a symmetric Nash equilibrium of any game."""

import numpy as np

from grouper.ess.certificate import TIE, largest
from grouper.jit import kernel
from grouper.model import Floats


@kernel
def _leaving_row(tableau: Floats, entering: int) -> int:
    """The ratio test. Ties go to the lexicographically least row, so that no basis comes twice."""
    best = -1
    for row in range(len(tableau)):
        if tableau[row, entering] <= TIE:
            continue
        if best < 0:
            best = row
            continue
        for column in range(len(tableau) + 1):
            ours = tableau[row, column] / tableau[row, entering]
            theirs = tableau[best, column] / tableau[best, entering]
            if abs(ours - theirs) > 1e-13 * (1 + abs(ours)):
                best = row if ours < theirs else best
                break
    return best


@kernel
def pivot_to_nash(given: Floats, x: Floats, first: int, pivots: int) -> bool:
    """Replace x by the equilibrium at the end of the path that starts at strategy `first`, if `pivots` reach it.

    With P the game shifted to be positive, z >= 0 and s = 1 - P z >= 0 with z_i s_i = 0 and z != 0
    is an equilibrium once z is scaled to sum to 1. The tableau's columns are 1, s and z.
    """
    k = len(x)
    scale = largest(given)
    tableau = np.zeros((k, 2 * k + 1))
    basis = np.empty(k, np.int64)
    for i in range(k):
        basis[i] = 1 + i
        tableau[i, 0] = tableau[i, 1 + i] = 1.0
        for j in range(k):
            tableau[i, 1 + k + j] = 2.0 + given[j, i] / scale
    entering = 1 + k + first
    for _ in range(pivots):
        row = _leaving_row(tableau, entering)
        if row < 0:
            return False
        pivot, size = tableau[row], tableau[row, entering]
        for column in range(len(pivot)):
            pivot[column] /= size
        for other in range(k):
            target, factor = tableau[other], tableau[other, entering]
            if other != row and factor != 0:
                for column in range(len(pivot)):
                    target[column] -= factor * pivot[column]
        leaving, basis[row] = basis[row], entering
        if (leaving - 1) % k == first:
            total = 0.0
            for i in range(k):
                x[i] = 0.0
            for i in range(k):
                if basis[i] > k and tableau[i, 0] > TIE:
                    x[basis[i] - 1 - k] = tableau[i, 0]
                    total += tableau[i, 0]
            for i in range(k):
                x[i] /= total
            return True
        entering = leaving + k if leaving <= k else leaving - k
    return False
