"""Ordered partitions from attraction and repulsion (Yu and Shi, "Grouping with Directed Relationships")."""

from dataclasses import replace
from typing import Any

import numpy as np
from scipy.sparse.csgraph import connected_components

from grouper.arguments import checks_arguments
from grouper.errors import GrouperError
from grouper.model import MAX_GROUPS, Complexes, Ints, Partition
from grouper.model.networks import aligned, square_matrix
from grouper.solvers.phase import embedding
from grouper.solvers.phase.hermitian import Graph, hermitian
from grouper.solvers.phase.moves import depth_ranks
from grouper.solvers.phase.solver import solve

# A component with less than this share of the degree is not searched for groups.
CRUMB = 0.01


@checks_arguments
def phase_groups(
    A: Any, R: Any = None, *, n_groups: int | None = None, regularization: float | None = None
) -> Partition:
    """Partition a graph so that friends are together, enemies apart, and direction runs from front to back.

    With W = U + iV and degrees D as in `hermitian`, groups X_t and d_t = X_t' D X_t, the criterion is
    ``sum_t X_t' U X_t / d_t + sum_{s<t} 2 X_s' V X_t / sqrt(d_s d_t)``.

    Parameters
    ----------
    A, R : dense or sparse (n, n)
        Attraction and repulsion. Negative entries of A are repulsion too. In either, an entry [i, j] above
        [j, i] puts i in front of j.
    n_groups
        The number of groups. By default it follows the graph, and nodes without any tie form one group at the back.
    regularization
        The paper's delta, as a share of the mean degree; with any number, the criterion above is what is maximised.
        By default the search is guarded against weakly tied nodes in another way: see `Graph.guarded`.

    Returns
    -------
    Partition

    Examples
    --------
    >>> A = np.kron(np.eye(2), np.ones((2, 2)))
    >>> R = np.zeros((4, 4))
    >>> R[2, 0] = 1
    >>> grouper.phase_groups(A, R, n_groups=2).labels.tolist()
    [2, 2, 1, 1]
    """
    pull, push, names = aligned(A, R)
    graph = hermitian(*checked(pull, push, regularization), regularization or 0.0)
    n = len(graph)
    if n_groups is not None and not 1 <= n_groups <= min(n, MAX_GROUPS):
        raise GrouperError(f"the number of groups must be from 1 to {min(n, MAX_GROUPS):,} here, not {n_groups:,}")
    # A node without ties has the regulariser's degree and no more.
    own = 2 * (regularization or 0.0)
    alone = graph.degree <= (1 + 1e-12) * own / (1 + own) * graph.degree.sum() / max(n, 1) + 1e-100
    searched, labels, components = ~alone, np.zeros(n, np.int64), 1
    if n_groups is None:
        part = connected_components(graph.weights.astype(bool), directed=False)[1]
        volume = np.bincount(part, graph.degree * ~alone)
        searched &= volume[part] >= CRUMB * volume.sum()
        components = len(np.unique(part[searched]))
        crumbs = ~alone & ~searched
        labels[crumbs] = np.unique(part[crumbs], return_inverse=True)[1] + 1

    z, value = np.zeros(n, complex), 0.0
    if searched.any():
        core = graph.subgraph(searched)
        core = core.guarded() if regularization is None else core
        found, z[searched], value = solve(core, n_groups and min(n_groups, len(core)), components, bool(alone.any()))
        labels[searched] = found + (labels.max() + 1)
    # So far the groups are numbered from 1, and the nodes without ties are 0.
    between = graph.contract(labels)
    ranks = depth_order(between.subgraph(np.arange(len(between)) > 0), np.bincount(labels)[1:])
    labels, rest = np.r_[0, ranks][labels], len(ranks) + np.arange(alone.sum())
    labels[alone] = np.minimum(rest, len(ranks) if n_groups is None else n_groups - 1)
    between = graph.contract(labels) if alone.any() or not n else between.contract(np.r_[0, ranks])
    return replace(describe(graph, between, labels, embedding.upright(graph, z, labels), value), names=names)


def describe(graph: Graph, between: Graph, labels: Ints, z: Complexes, value: float) -> Partition:
    """A graph's partition with labels from 0, given the graph between its groups."""
    entries, own, k = between.normalised(), between.rows == between.columns, len(between)
    scores, flows = (np.bincount(between.rows, p, k) * 1.0 for p in (entries.real * own, np.abs(entries.imag) * ~own))
    status = np.where(flows > 1e-12, "ordered", "unordered")
    return Partition(labels + 1, z, scores, status, between.value(), value, directed=graph.directed)


def checked(A: Any, R: Any, regularization: float | None) -> tuple[Any, Any]:
    """Attraction and any repulsion as square matrices, if they and the regularization are sound."""
    if regularization is not None and not 0 <= regularization < np.inf:
        raise GrouperError("the regularization must be a number of at least 0")
    A, R = square_matrix(A, by_rows=True), R if R is None else square_matrix(R, by_rows=True)
    if R is not None and R.size and R.min() < 0:
        raise GrouperError("the repulsion has negative entries; give its strength as positive numbers")
    return A, R


def depth_order(between: Graph, counts: Ints) -> Ints:
    """Each group's place along the flow and, where that leaves a choice, from the least degree and fewest nodes up."""
    by_size = np.argsort(np.lexsort((counts, np.log(between.degree).round(9))))
    if not between.directed or len(between) > MAX_GROUPS:
        return by_size
    orders = (depth_ranks(between.contract(start))[start] for start in (by_size, np.arange(len(between))))
    return max(orders, key=between.criterion)
