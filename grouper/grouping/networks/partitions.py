"""A user's matrix by the phase method: every node in a group, and the groups and nodes in order from the front."""

from dataclasses import replace
from typing import Any

import numpy as np
from scipy import sparse

from grouper.arguments import checks_arguments
from grouper.grouping.networks.camps import best_camps
from grouper.grouping.networks.links import Links, read_links
from grouper.grouping.networks.survey import Survey, survey_network
from grouper.model import MAX_GROUPS, Partition
from grouper.model.networks import Network, aligned, as_network, with_diagonal
from grouper.solvers.communities.evidence import group_evidence
from grouper.solvers.communities.ties import membership
from grouper.solvers.phase import checked, phase_groups
from grouper.solvers.phase.arranging import arranged, phase_plane
from grouper.solvers.phase.hermitian import Graph, hermitian


@checks_arguments
def partition_network(
    network: Network | Any,
    repulsion: Network | Any = None,
    *,
    n_groups: int | None = None,
    regularization: float | None = None,
    keep_diagonal: bool = False,
) -> Partition:
    """Put every node of a network in a group, and rank them, as `grouper group --method phase` does.

    Parameters
    ----------
    network, repulsion
        Each a `Network`, or anything that one can be made from. Named nodes are matched by name.
    n_groups
        The number of groups. By default it follows the data, and is 1 if the network has no structure.
    regularization
        As for `phase_groups`. With any number, the matrix is taken as it is, even if it holds similarities.
    keep_diagonal
        Keep each node's tie to itself, which is otherwise left out. The matrix is then taken as it is too.

    Returns
    -------
    Partition
        With the nodes' names, and each group's `evidence` against chance.

    Examples
    --------
    >>> A = np.kron(np.eye(3), np.ones((5, 5)))
    >>> np.bincount(grouper.partition_network(A).labels)
    array([0, 5, 5, 5])
    """
    network = as_network(network)
    pull, push, names = aligned(network, repulsion)
    if push is not None:
        pull, push = checked(pull, push, regularization)
    as_given = regularization is not None or keep_diagonal
    links = read_links(pull if push is None else pull - push, as_given=as_given or push is not None)

    matrices = [links.matrix] if push is None else [_reordered(matrix, links) for matrix in (pull, push)]
    if keep_diagonal:
        loops = (sparse.diags_array(matrix.diagonal()[links.rows]) for matrix in (pull, push) if matrix is not None)
        matrices = [matrix + own for matrix, own in zip(matrices, loops, strict=True)]

    if n_groups is not None:
        found = counted_partition(links, matrices, n_groups, regularization)
    elif as_given:
        count = len(np.unique(best_camps(links, survey_network(links)).labels))
        found = counted_partition(links, matrices, min(count, MAX_GROUPS) or None, regularization)
        found = replace(found, evidence=np.zeros(1)) if count == 1 else found
    else:
        found = surveyed_partition(links, matrices, survey_network(links))
    return replace(found, names=names, sources=network.sources if found.directed else "")


def counted_partition(links: Links, matrices: list[Any], count: int | None, regularization: float | None) -> Partition:
    """The phase method's best `count` groups of the attraction and any repulsion, over the user's rows."""
    found = phase_groups(*matrices, n_groups=count, regularization=regularization)
    if found.directed and regularization is None:
        embedding, eigenvalue = phase_plane(_graph(matrices), found.element_labels - 1)
        found = replace(found, embedding=embedding, eigenvalue=eigenvalue)
    if len(found) > 1:
        found = replace(found, evidence=group_evidence(links.ties, membership(found.element_labels)[1:]))
    return _over_rows(found, links)


def surveyed_partition(links: Links, matrices: list[Any], survey: Survey) -> Partition:
    """As many groups as the data bear, over the user's rows. Nodes with no tie to any of them are the last group."""
    survey = best_camps(links, survey)
    found = arranged(_graph(matrices), survey.labels)
    evidence = np.zeros(len(found))
    evidence[found.element_labels - 1] = np.r_[0, survey.evidence][survey.labels]
    return _over_rows(replace(found, evidence=evidence), links)


def _graph(matrices: list[Any]) -> Graph:
    attraction, repulsion = [*matrices, None][:2]
    return hermitian(attraction, repulsion, 0.0)


def _reordered(matrix: Any, links: Links) -> sparse.csr_array:
    """A user's matrix in the order of the links, without its diagonal."""
    return sparse.csr_array(with_diagonal(sparse.csr_array(matrix), 0))[links.rows][:, links.rows]


def _over_rows(found: Partition, links: Links) -> Partition:
    return replace(found, element_labels=found.element_labels[links.place], embedding=found.embedding[links.place])
