"""The two methods that Torsello, Rota Bulò and Pelillo compare theirs with. Each splits figure from ground."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np
from scipy import sparse

from grouper.baselines.annealing import anneal
from grouper.baselines.closed_walks import saliency
from grouper.errors import GrouperError
from grouper.model import Bools, Floats, Grouping, Ints
from grouper.network import Network, square_matrix

# The best values on the paper's scenes, for the measures that `edgelet_affinity` gives.
THRESHOLDS = {"mean-field": 2.0, "closed-walk": 1e-5}


def baseline_groups(A: Any, *, method: str, threshold: float | None = None) -> Grouping:
    """The figure in a non-negative matrix or `Network`, by "mean-field" annealing or "closed-walk" saliency.

    A larger `threshold` keeps fewer nodes. For the first it is the penalty lambda over the mean entry, and for
    the second the least saliency over the greatest.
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
