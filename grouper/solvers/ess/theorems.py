"""The paper's two characterisations of an ESS: cliques in a digraph, and directed dominant sets."""

from dataclasses import replace
from itertools import combinations, islice
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from grouper.arguments import checks_arguments
from grouper.errors import GrouperError
from grouper.model import Floats, Grouping, Ints
from grouper.model.networks import Network, as_network, square_matrix, with_diagonal
from grouper.solvers.ess import ess_groups
from grouper.solvers.ess.certificate import TIE
from grouper.solvers.ess.proposals import certify, node_set

# The definition of a dominant set looks at every subset. At most this many of one size are tried.
MAX_SUBSETS = 200_000


@checks_arguments
def clique_groups(A: Any, *, loop: float = 0.75, **options: Any) -> Grouping:
    """The groups of a digraph that has a link from j to i wherever ``A[i, j] > 0``, by the paper's Theorem 1.

    In the game of its links plus ``loop * I``, the certified groups are exactly the saturated doubly linked
    cliques: all members link to one another, and no outsider has a link from all of them. An adjacency matrix
    whose rows are the sources must be transposed first.

    Parameters
    ----------
    A
        A dense or sparse matrix, or a `Network`.
    loop
        The weight of each node's link to itself, between 1/2 and 1.
    options
        Those of `ess_groups`.

    Returns
    -------
    Grouping

    Examples
    --------
    >>> A = np.array([[0, 1, 1, 0], [1, 0, 1, 0], [1, 1, 0, 1], [0, 0, 1, 0]])
    >>> grouper.clique_groups(A, n_groups=1).labels
    array([1, 1, 1, 0])
    """
    if not 0.5 < loop < 1:
        raise GrouperError("the weight of the loop must lie between 1/2 and 1")
    network = as_network(A)
    digraph = Network(with_diagonal(network.matrix > 0, 0), network.names)
    return replace(ess_groups(digraph, alpha=-loop, **options), alpha=-loop)


@checks_arguments
def dominant_weights(A: Any, members: ArrayLike) -> Floats:
    """For every node i, its weight w(i) in the set of `members` together with i.

    A dominant set has positive weights inside, in proportion to its equilibrium, and negative ones outside.
    They solve the paper's Equation 4, corrected so that phi(i, j) is A[i, j] less the mean of column j
    over the set. They are determinants, so those of several hundred members can underflow.

    Parameters
    ----------
    A
        A dense or sparse matrix, or a `Network`.
    members
        The set, as node numbers or a boolean mask.

    Examples
    --------
    >>> A = np.array([[0, 1, 1, 0], [1, 0, 1, 0], [1, 1, 0, 1], [0, 0, 1, 0]])
    >>> np.sign(grouper.dominant_weights(A, [0, 1, 2]))
    array([ 1.,  1.,  1., -1.])
    """
    matrix = square_matrix(A)
    inside = node_set(members, matrix.shape[0])
    # By Cramer's rule they are a column of the bordered block's adjugate, which exists even if it is singular.
    left, values, right = np.linalg.svd(_bordered(_block(matrix, inside)))
    others = np.cumprod(np.r_[1, values[:-1]]) * np.cumprod(np.r_[1, values[:0:-1]])[::-1]
    sign = (-1) ** len(inside) * np.sign(np.linalg.det(left) * np.linalg.det(right))
    within = sign * (right.T @ (others * left[0]))[1:]
    earned = matrix[:, inside] @ within
    weights = earned - earned[inside].mean()
    weights[inside] = within
    return np.asarray(weights)


@checks_arguments
def is_dominant_set(A: Any, members: ArrayLike) -> bool:
    """Whether `members` are a directed dominant set. Every certified ESS is one, but not the reverse.

    Its weights must be positive inside and negative outside, and every subset's total must be positive.

    Parameters
    ----------
    A
        A dense or sparse matrix, or a `Network`.
    members
        The set, as node numbers or a boolean mask.

    Examples
    --------
    >>> A = np.array([[0, 1, 1, 0], [1, 0, 1, 0], [1, 1, 0, 1], [0, 0, 1, 0]])
    >>> grouper.is_dominant_set(A, [0, 1, 2]), grouper.is_dominant_set(A, [0, 1])
    (True, False)
    """
    matrix = square_matrix(A)
    inside = node_set(members, matrix.shape[0])
    certificate, block = certify(matrix, inside), _block(matrix, inside)
    scale = np.abs(block).max()
    if certificate or not certificate.margin > TIE * scale:
        return bool(certificate)
    for size in range(2, len(inside) + 1):
        subsets = np.array(list(islice(combinations(range(len(inside)), size), MAX_SUBSETS + 1)))
        blocks = block[subsets[:, :, None], subsets[:, None, :]] / (scale or 1)
        if ((-1) ** size * np.linalg.det(_bordered(blocks)) <= TIE**2 * 1e8).any():
            return False
        if len(subsets) > MAX_SUBSETS:
            raise GrouperError(f"the set is no ESS, and its {len(inside)} members have too many subsets to check")
    return True


def _block(matrix: Any, inside: Ints) -> Floats:
    block = matrix[np.ix_(inside, inside)]
    return np.asarray(block.toarray() if sparse.issparse(block) else block)


def _bordered(blocks: Floats) -> Floats:
    """[[0, 1'], [1, block]] for each block in the last two axes."""
    bordered = np.pad(blocks, [(0, 0)] * (blocks.ndim - 2) + [(1, 0)] * 2, constant_values=1)
    bordered[..., 0, 0] = 0
    return bordered
