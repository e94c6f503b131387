"""The grouping stage of the phase method, for any affinity and for a user's matrices."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from grouper.errors import GrouperError
from grouper.model import Affinity, Partition, Relations, Strings
from grouper.network import Network, with_diagonal
from grouper.phase import phase_groups
from grouper.phase.hermitian import hermitian


def partition(
    affinity: Relations | Affinity, *, n_groups: int | None = None, regularization: float | None = None
) -> Partition:
    """Partition an affinity's elements from front to back. The options replace those that the affinity recommends."""
    if isinstance(affinity, Affinity):
        return _of_contours(affinity, n_groups, regularization)
    regularization = affinity.regularization if regularization is None else regularization
    graphs, count = (affinity.attraction, affinity.repulsion), n_groups or affinity.n_groups or None
    found = phase_groups(*graphs, n_groups=count, regularization=regularization)
    if affinity.least_criterion and not n_groups and not _stands_out(affinity, found):
        found = phase_groups(*graphs, n_groups=1, regularization=regularization)
    return replace(found, elements=affinity.elements)


def _stands_out(relations: Relations, found: Partition) -> bool:
    """Whether the front group is cleanly split off, and by repulsion and not by mere distance."""
    front = found.element_labels == 1
    plain = hermitian(relations.attraction, relations.repulsion, 0.0).criterion(found.element_labels - 1)
    repelled, attracted = front @ relations.repulsion @ ~front, front @ relations.attraction @ front
    return bool(plain >= relations.least_criterion and repelled > 0.01 * attracted)


def _of_contours(affinity: Affinity, n_groups: int | None, regularization: float | None) -> Partition:
    """A node counts by its mass, and an edgelet's two directions as one. Clutter has no ties, so it goes last."""
    n, node, element = len(affinity.edgelets), affinity.node, affinity.element
    part = connected_components(affinity.matrix, directed=False)[1]
    mass = affinity.mass * (np.bincount(part, affinity.mass)[part] > affinity.alpha)
    # Each edgelet stands with its first node, and those without any with one more.
    first = np.full(n, len(mass))
    np.minimum.at(first, element, node)
    leaders, seat = np.unique(first, return_inverse=True)
    places = np.zeros(len(mass), int)
    places[node] = seat[element]
    fold = sparse.csr_array((mass, (np.arange(len(mass)), places)), shape=(len(mass), len(leaders)))
    found = phase_groups(fold.T @ affinity.matrix @ fold, n_groups=n_groups, regularization=regularization)
    labels, embedding = found.element_labels[seat], found.embedding[seat]
    return replace(found, element_labels=labels, embedding=embedding, elements=affinity.edgelets)


def partition_network(
    network: Network, repulsion: Network | None = None, *, keep_diagonal: bool = False, **options: Any
) -> Partition:
    """Partition a matrix as `grouper group --method phase` does, keeping its nodes' names.

    A node's tie to itself is left out unless `keep_diagonal` is set. `options` are those of `phase_groups`.
    """
    pull, push, names = (network.matrix, None, network.names) if repulsion is None else aligned(network, repulsion)
    if not keep_diagonal:
        pull, push = with_diagonal(pull, 0), push if push is None else with_diagonal(push, 0)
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
