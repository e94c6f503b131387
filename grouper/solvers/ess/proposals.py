"""The certificate for a set that the user proposes."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
lazy from scipy.optimize import linprog

from grouper.arguments import checks_arguments
from grouper.errors import GrouperError
from grouper.model import Floats, Ints
from grouper.model.arrays import as_array
from grouper.model.networks import square_matrix
from grouper.solvers.ess.certificate import ESS, TIE, UNBALANCED, VERDICTS, equalise, largest, verdict
from grouper.solvers.ess.game import GONE, Game, block, make_game
from grouper.solvers.ess.search import payoffs, survey


@dataclass(frozen=True, eq=False)
class Certificate:
    """What a set of nodes is in a game. It is true if the set is a certified ESS.

    Attributes
    ----------
    status, reason
        "ess"; "nash" for an equilibrium that is not certified stable; or "none". The last two have a reason.
    weights
        The weights that pay all members equally, in the order of the members. NaN if no positive ones do.
    cohesiveness, margin
        The members' payoff, and its lead over the best outsider's.
    rival
        That outsider, if it earns anything.
    """

    status: str
    reason: str
    weights: Floats
    cohesiveness: float
    margin: float
    rival: int | None

    def __bool__(self) -> bool:
        return self.status == VERDICTS[ESS][0]


@checks_arguments
def certify(A: Any, members: ArrayLike, *, alpha: float = 0.0, without: ArrayLike | None = None) -> Certificate:
    """Test whether a set of nodes is an evolutionary stable strategy of ``A - alpha * I``.

    Parameters
    ----------
    A
        A dense or sparse matrix, or a `Network`.
    members
        The set, as node numbers or a boolean mask.
    alpha
        As for `ess_groups`.
    without
        Nodes that have left the game, given like `members`.

    Returns
    -------
    Certificate

    Examples
    --------
    >>> A = np.array([[0, 1, 1, 0], [1, 0, 1, 0], [1, 1, 0, 1], [0, 0, 1, 0]])
    >>> grouper.certify(A, [0, 1, 2]).status
    'ess'
    >>> grouper.certify(A, [0, 1]).rival
    2
    """
    game = make_game(square_matrix(A), alpha)
    n = len(game.slot)
    inside, gone = node_set(members, n), node_set([] if without is None else without, n, may_be_empty=True)
    game.slot[gone] = GONE
    if (game.slot[inside] == GONE).any():
        raise GrouperError("a member cannot also be left out of the game")
    k, left = len(inside), n - len(gone)
    game.active[:k], game.slot[inside] = inside, np.arange(k)
    given, x = block(game, k), np.ones(k)
    tie = TIE * largest(given)
    if not equalise(given, x, tie) and not _balance(game, given, x, left):
        return Certificate(*VERDICTS[UNBALANCED], np.full(k, np.nan), np.nan, np.nan, None)
    payoff = payoffs(game, given, x)[0]
    best, size = survey(game, x, left, 0.0, 1)
    rival = int(game.active[k]) if size > k else None
    return Certificate(*VERDICTS[verdict(given, x, payoff - best, tie)], x, payoff, payoff - best, rival)


def node_set(nodes: ArrayLike, n: int, may_be_empty: bool = False) -> Ints:
    """Distinct node numbers below n, from a list, a set or a mask."""
    chosen = as_array(sorted(nodes) if isinstance(nodes, set | frozenset) else nodes, "a set of nodes")
    if chosen.dtype == bool and chosen.shape == (n,):
        chosen = np.flatnonzero(chosen)
    if not chosen.size and not may_be_empty:
        raise GrouperError("the set of nodes is empty")
    if chosen.ndim != 1 or (chosen.size and (chosen.dtype.kind not in "iu" or chosen.min() < 0 or chosen.max() >= n)):
        raise GrouperError(f"a set of nodes must be numbers from 0 to {n - 1}, or a mask of {n} booleans")
    if len(np.unique(chosen)) < len(chosen):
        raise GrouperError("a node is listed twice")
    return chosen.astype(np.int64)


def _balance(game: Game, given: Floats, x: Floats, left: int) -> bool:
    """Where many weights pay the members equally, set x to positive ones; if any do, to ones that no outsider invades.

    A linear programme over x, the payoff and the least weight maximises the last. Invaders join it one by one.
    """
    k, scale = len(x), largest(given) or 1.0
    equal = np.block([[given.T / scale, -np.ones((k, 1)), np.zeros((k, 1))], [np.ones(k), 0, 0]])
    if np.linalg.matrix_rank(equal) > k:
        return False
    limits = np.c_[-np.eye(k), np.zeros(k), np.ones(k)]
    goal, sums, rivals = -np.eye(k + 2)[-1], np.eye(k + 1)[-1], set[int | None]()
    while True:
        best = linprog(goal, limits, np.zeros(len(limits)), equal, sums, bounds=(None, None))
        if not best.success or best.x[-1] < 1e-9:
            return bool(rivals)
        x[:], payoff = best.x[:k], best.x[k] * scale
        most, size = survey(game, x, left, payoff + TIE * scale, 1)
        rival = int(game.active[k]) if size > k else None
        if most <= payoff + TIE * scale or rival in rivals:
            return True
        rivals.add(rival)
        row: Floats = np.zeros(k)
        if rival is not None:
            game.slot[rival], before = k, game.slot[rival]
            row, game.slot[rival] = block(game, k + 1)[:k, k] / scale, before
        limits = np.r_[limits, [np.r_[row, -1, 0]]]
