"""The two methods that Torsello, Rota Bulò and Pelillo compare theirs with. Each splits figure from ground."""

from dataclasses import replace
from typing import Any

import numpy as np
from scipy import sparse

from grouper.arguments import checks_arguments
from grouper.errors import GrouperError
from grouper.model import Bools, Floats, Grouping, Ints
from grouper.model.networks import Network, square_matrix
from grouper.solvers.baselines.annealing import anneal
from grouper.solvers.baselines.closed_walks import saliency

# The best values on the paper's scenes, for the measures that `edgelet_affinity` gives.
THRESHOLDS = frozendict({"mean-field": 2.0, "closed-walk": 1e-5})


@checks_arguments
def baseline_groups(A: Any, *, method: str, threshold: float | None = None) -> Grouping:
    """Split figure from ground by one of the two methods that the ESS paper compares itself with.

    Parameters
    ----------
    A
        A non-negative matrix, dense or sparse, or a `Network`.
    method
        "mean-field" annealing or "closed-walk" saliency.
    threshold
        Larger values keep fewer nodes. For the first method it is the penalty lambda over the mean entry, and for
        the second the least saliency over the greatest.

    Returns
    -------
    Grouping
        With the figure as group 1.

    Examples
    --------
    >>> A = np.array([[0, 1, 1, 0], [1, 0, 1, 0], [1, 1, 0, 1], [0, 0, 1, 0]])
    >>> grouper.baseline_groups(A, method="closed-walk", threshold=0.5).labels
    array([1, 1, 1, 0])
    """
    if method not in THRESHOLDS:
        raise GrouperError(f"unknown baseline {method!r}; choose from {', '.join(THRESHOLDS)}")
    threshold = THRESHOLDS[method] if threshold is None else threshold
    A, names = (A.matrix, A.names) if isinstance(A, Network) else (A, None)
    matrix = sparse.csr_array(square_matrix(A, by_rows=True))
    if not threshold > 0:
        raise GrouperError("the threshold must be positive")
    if (matrix.data < 0).any():
        raise GrouperError(f"{method} needs a matrix without negative entries")
    matrix = sparse.csr_array(matrix - sparse.diags_array(matrix.diagonal()))
    figure: Bools = np.zeros(matrix.shape[0], bool)
    weights: Floats = np.zeros(len(figure))
    if matrix.data.any() and method == "mean-field":
        weights = anneal(matrix, threshold * matrix.sum() / len(figure) ** 2)
        figure = weights > 0.5
    elif matrix.data.any():
        weights = saliency(matrix)
        figure = weights > threshold * weights.max()
    weights = weights * figure / (weights @ figure or 1)
    payoff = np.full(int(figure.any()), weights @ matrix @ weights)
    return replace(uncertified(figure.astype(np.int64), weights, payoff), names=names)


def uncertified(labels: Ints, weights: Floats, scores: Floats) -> Grouping:
    """Groups that make no claim to be equilibria."""
    k = len(scores)
    return Grouping(labels, weights, scores, np.full(k, "uncertified"), np.full(k, ""), scores, np.full(k, np.inf))
