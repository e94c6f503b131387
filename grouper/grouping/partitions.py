"""The grouping stage of the phase method, for the affinities of a scene."""

from dataclasses import replace

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from grouper.arguments import checks_arguments
from grouper.model import Affinity, Partition, Relations
from grouper.solvers.phase import phase_groups
from grouper.solvers.phase.hermitian import hermitian


@checks_arguments
def partition(
    affinity: Relations | Affinity, *, n_groups: int | None = None, regularization: float | None = None
) -> Partition:
    """Partition an affinity's elements from front to back.

    Parameters
    ----------
    affinity
        From `relate` or `edgelet_affinity`.
    n_groups, regularization
        As for `phase_groups`. They replace the values that the affinity recommends.

    Returns
    -------
    Partition
        For regions a `Segmentation`, whose labels have the image's shape.

    Examples
    --------
    >>> y, x = np.mgrid[-40:40, -40:40]
    >>> disc = np.hypot(x, y) < 25
    >>> found = grouper.partition(grouper.relate(grouper.extract_regions(disc)), n_groups=2)
    >>> int(found.labels[40, 40]), int(found.labels[0, 0])
    (1, 2)
    """
    if isinstance(affinity, Affinity):
        return _of_contours(affinity, n_groups, regularization)
    regularization = affinity.regularization if regularization is None else regularization
    graphs, count = (affinity.attraction, affinity.repulsion), n_groups or affinity.n_groups or None
    found = phase_groups(*graphs, n_groups=count, regularization=regularization)
    if affinity.least_criterion and not n_groups and not _stands_out(affinity, found):
        found = phase_groups(*graphs, n_groups=1, regularization=regularization)
    return found.of(affinity.elements)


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
    return replace(found, element_labels=labels, embedding=embedding).of(affinity.edgelets)
