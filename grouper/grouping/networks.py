"""The grouping stage for a user's matrix: choose the game that it stands for, and play it."""

import logging
from dataclasses import replace
from typing import Any

import numpy as np
from scipy import sparse

from grouper.arguments import checks_arguments
from grouper.errors import GrouperError
from grouper.model import Grouping, Partition, Strings
from grouper.model.networks import Network, as_network, with_diagonal
lazy from grouper.solvers.ess import ess_groups, ground_level
lazy from grouper.solvers.ess.theorems import clique_groups
lazy from grouper.solvers.phase import phase_groups

log = logging.getLogger("grouper")


@checks_arguments
def group_network(
    network: Network | Any,
    *,
    alpha: float | None = None,
    cliques: bool = False,
    keep_diagonal: bool = False,
    containing: str | int | None = None,
    **options: Any,
) -> Grouping:
    """Group a matrix as `grouper group` does, keeping its nodes' names.

    Parameters
    ----------
    network
        A `Network`, or a dense or sparse matrix.
    alpha
        The penalty that sets the groups' scale. Without it, a matrix of 0 and 1 is a digraph whose cliques are wanted.
    cliques
        Take any matrix as such a digraph.
    keep_diagonal
        Play the diagonal even if it makes most nodes a group by themselves, as self-similarity does.
    containing
        The name of a node, or its number if there are no names, whose group alone is wanted.
    options
        Those of `ess_groups`.

    Returns
    -------
    Grouping

    Examples
    --------
    >>> A = np.array([[0, 1, 1, 0], [1, 0, 1, 0], [1, 1, 0, 1], [0, 0, 1, 0]])
    >>> found = grouper.group_network(grouper.Network(A, list("abcd")), cliques=True)
    >>> found.names[found.labels == 1].tolist()
    ['a', 'b', 'c']
    """
    if cliques and (alpha is not None or keep_diagonal):
        raise GrouperError("the game for cliques sets its own diagonal, so it takes no alpha and keeps none")
    network = as_network(network)
    matrix = network.matrix
    options["containing"] = None if containing is None else network.index(containing)
    if not keep_diagonal and _self_similar(matrix, ground := ground_level(matrix)):
        log.info("the diagonal is self-similarity and is left out; --keep-diagonal plays it")
        matrix = with_diagonal(matrix, ground)
    values = matrix.data if sparse.issparse(matrix) else matrix
    if cliques or (alpha is None and not keep_diagonal and ((values == 0) | (values == 1)).all()):
        found = clique_groups(matrix, **options)
    else:
        found = ess_groups(matrix, alpha=alpha or 0.0, **options)
    if not len(found) and not alpha and values.any() and not ((matrix > 0) * (matrix.T > 0)).sum():
        log.warning("no link is returned; if the links have no direction, add --undirected")
    return replace(found, names=network.names)


@checks_arguments
def partition_network(
    network: Network | Any, repulsion: Network | Any = None, *, keep_diagonal: bool = False, **options: Any
) -> Partition:
    """Partition a matrix as `grouper group --method phase` does, keeping its nodes' names.

    Parameters
    ----------
    network, repulsion
        Each a `Network`, or a dense or sparse matrix. Named nodes are matched by name.
    keep_diagonal
        Keep each node's tie to itself, which is otherwise left out.
    options
        Those of `phase_groups`.

    Returns
    -------
    Partition

    Examples
    --------
    >>> A = np.kron(np.eye(2), np.ones((3, 3)))
    >>> np.bincount(grouper.partition_network(A, n_groups=2).labels)
    array([0, 3, 3])
    """
    network = as_network(network)
    pull, push, names = network.matrix, None, network.names
    if repulsion is not None:
        pull, push, names = aligned(network, as_network(repulsion))
    if not keep_diagonal:
        pull = with_diagonal(pull, 0)
        push = None if push is None else with_diagonal(push, 0)
    return replace(phase_groups(pull, push, **options), names=names)


def aligned(attraction: Network, repulsion: Network) -> tuple[Any, Any, Strings | None]:
    """Two matrices over the same nodes, and their names. Named nodes are matched; those of `attraction` go first."""
    ours, theirs = attraction.names, repulsion.names
    if ours is None or theirs is None or np.array_equal(ours, theirs):
        if attraction.matrix.shape != repulsion.matrix.shape:
            sizes = f"{repulsion.matrix.shape[0]:,} nodes, but the attraction has {attraction.matrix.shape[0]:,}"
            raise GrouperError(f"the repulsion has {sizes}; name the nodes in both files, or in neither")
        return attraction.matrix, repulsion.matrix, theirs if ours is None else ours
    if any(len(np.unique(names)) < len(names) for names in (ours, theirs)) or not np.isin(theirs, ours).any():
        raise GrouperError("the repulsion's nodes cannot be matched by name: names repeat, or none is shared")
    names = np.r_[ours, theirs[~np.isin(theirs, ours)]]
    order = np.argsort(names)

    def spread(network: Network, own: Strings) -> sparse.csr_array:
        place, links = order[np.searchsorted(names, own, sorter=order)], sparse.coo_array(network.matrix)
        return sparse.csr_array((links.data, (place[links.row], place[links.col])), shape=(len(names), len(names)))

    return spread(attraction, ours), spread(repulsion, theirs), names


@checks_arguments
def reinterpret(network: Network | Any, *, undirected: bool = False, distances: bool = False) -> Network:
    """Read a network's entries in another way.

    Parameters
    ----------
    network
        A `Network`, or a dense or sparse matrix.
    undirected
        Each one-way link also runs back.
    distances
        A distance d becomes D - d, where D is the largest. In a sparse matrix, absent pairs stay without support.

    Returns
    -------
    Network

    Examples
    --------
    >>> grouper.reinterpret([[0, 2], [0, 0]], undirected=True).matrix.tolist()
    [[0.0, 2.0], [2.0, 0.0]]
    """
    network = as_network(network)
    matrix = network.matrix
    if undirected:
        matrix = matrix + matrix.T - matrix.T * (matrix != 0)
    if distances and matrix.size:
        matrix = matrix.copy()
        values = matrix.data if sparse.issparse(matrix) else matrix
        values[...] = values.max() - values
        matrix = with_diagonal(matrix, 0)
    return network if matrix is network.matrix else replace(network, matrix=matrix)


def _self_similar(matrix: Any, ground: float) -> bool:
    """Whether most nodes support themselves at least as much as they do any other."""
    diagonal = matrix.diagonal()
    if not (diagonal != ground).any():
        return False
    most = matrix.max(axis=0)
    most = most.toarray().ravel() if sparse.issparse(most) else most
    return bool(((diagonal >= most) & (diagonal > ground)).mean() > 0.5)
