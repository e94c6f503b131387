"""Groups as evolutionary stable strategies (Torsello, Rota Bulò and Pelillo).

Two players each pick an element, and the one who picks i against j earns A[i, j]. A group is the
support of a mixed strategy x that is a best reply to itself and that no mutant can invade.
"""

from __future__ import annotations

import logging
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from grouper.errors import GrouperError
from grouper.ess.peeling import peel
from grouper.model import Grouping, Ints


def ess_groups(
    A: Any,
    *,
    alpha: float = 0.0,
    n_groups: int | None = None,
    mass: ArrayLike | None = None,
    twin: Ints | None = None,
) -> Grouping:
    """Peel equilibria off the game ``A - alpha * diag(1 / mass)`` for as long as they pay more than zero.

    Parameters
    ----------
    A : dense or sparse (n, n)
        ``A[i, j]`` is the support that i receives from j. It need not be symmetric.
    alpha
        Penalty on meeting oneself; larger values give larger groups. 0 is the paper's game.
    n_groups
        Stop after this many groups.
    mass : (n,)
        Positive sizes of the nodes, 1 by default.
    twin : (n,)
        For each node, another that leaves the game with it, such as its opposite direction.

    Returns
    -------
    Grouping
        Each group is an equilibrium of the game that the groups before it leave.
    """
    columns = _columns(A)
    n = columns.shape[0]
    sizes = np.ones(n) if mass is None else np.array(mass, float)
    twins = np.arange(n) if twin is None else np.array(twin, np.int64)
    if sizes.shape != (n,) or not (np.isfinite(sizes) & (sizes > 0)).all():
        raise GrouperError(f"mass must be {n} positive numbers")
    if twins.shape != (n,) or ((twins < 0) | (twins >= n)).any():
        raise GrouperError(f"twin must be {n} node numbers")
    if not np.isfinite(alpha):
        raise GrouperError("alpha must be a finite number")
    if n_groups is not None and n_groups < 1:
        raise GrouperError("the number of groups must be at least 1")

    # Let i be the member with most weight per unit mass. It earns more than zero only if the mass
    # that supports it exceeds alpha, so every group holds a seed; the best supported go first.
    support = columns.maximum(0) @ sizes
    seeds = np.argsort(-support, kind="stable")[: np.count_nonzero(support > alpha)]
    game = columns.indptr.astype(np.int64), columns.indices.astype(np.int32), columns.data, alpha / sizes
    labels, weights, payoff, margin, stable, abandoned = peel(game, seeds, twins, min(n, n_groups or n))
    if abandoned:
        logging.getLogger("grouper").warning("gave up on %d seed(s) whose equilibria were out of reach", abandoned)
    return Grouping(labels, weights, payoff, np.where(stable, "ess", "nash"), payoff, margin)


def _columns(A: Any) -> sparse.csc_array:
    matrix = A if sparse.issparse(A) else np.asarray(A)
    if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1]:
        raise GrouperError(f"the matrix must be square, but its shape is {matrix.shape}")
    if matrix.dtype.kind not in "biuf":
        raise GrouperError(f"the matrix must hold real numbers, not {matrix.dtype}")
    columns = sparse.csc_array(matrix.astype(np.float64))
    columns.sum_duplicates()
    if not np.isfinite(columns.data).all():
        raise GrouperError("the matrix holds NaN or infinite values")
    return columns
