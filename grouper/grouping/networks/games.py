"""A user's matrix by the ESS method: at the scale that it suggests, or as one of the paper's games."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import numpy as np
from scipy import sparse

from grouper.arguments import checks_arguments
from grouper.errors import GrouperError
from grouper.grouping.networks.cores import cored_groups
from grouper.grouping.networks.links import Links, read_links
from grouper.grouping.networks.survey import Survey, survey_network
from grouper.model import Grouping
from grouper.model.networks import Network, as_network, bands, with_diagonal
from grouper.solvers.communities.evidence import group_evidence
from grouper.solvers.ess import check_options, ess_groups, ground_level
from grouper.solvers.ess.leftovers import assigned_labels
from grouper.solvers.ess.theorems import clique_groups

log = logging.getLogger("grouper")

# The diagonal of a dense matrix with more nodes than this is changed in place for a while, and not in a copy.
MOST_COPIED = 10_000


@checks_arguments
def group_network(
    network: Network | Any,
    *,
    alpha: float | None = None,
    cliques: bool = False,
    keep_diagonal: bool = False,
    containing: str | int | None = None,
    n_groups: int | None = None,
    assign: bool = False,
    restarts: int | None = None,
    dynamics: str = "active-set",
) -> Grouping:
    """Find the tight groups of a network as `grouper group --method ess` does, and leave the rest as ground.

    By default the scale follows the data, and only the groups that beat chance are kept. Any of `alpha`, `cliques`,
    `keep_diagonal`, `restarts` and `dynamics` asks for the paper's game instead, whose every equilibrium is kept.

    Parameters
    ----------
    network
        A `Network`, or anything that one can be made from.
    alpha
        The penalty that sets the groups' scale. Without it, the paper's game on a matrix of 0 and 1 is for cliques.
    cliques
        Find the doubly linked cliques among the positive links.
    keep_diagonal
        Play the diagonal even if it makes most nodes a group by themselves, as self-similarity does.
    containing
        The name of a node, or its number if there are no names, whose group alone is wanted.
    n_groups, assign, restarts, dynamics
        As for `ess_groups`.

    Returns
    -------
    Grouping
        With the nodes' names, and each group's `evidence` against chance.

    Examples
    --------
    >>> A = np.kron(np.eye(2), np.ones((5, 5)))
    >>> found = grouper.group_network(grouper.Network(A, list("abcdeVWXYZ")), containing="c")
    >>> found.names[found.labels == 1].tolist()
    ['a', 'b', 'c', 'd', 'e']
    """
    if cliques and (alpha is not None or keep_diagonal):
        raise GrouperError("the game for cliques sets its own diagonal, so it takes no alpha and keeps none")
    network = as_network(network)
    node = None if containing is None else network.index(containing)
    check_options(network.matrix.shape[0], n_groups, dynamics, node, restarts)
    links = read_links(network.matrix)
    options: dict[str, Any] = {"containing": node, "n_groups": n_groups, "assign": assign}
    if alpha is None and not (cliques or keep_diagonal or restarts) and dynamics == "active-set":
        found = surveyed_groups(links, survey_network(links), **options)
    else:
        found = _played(network.matrix, alpha, cliques, keep_diagonal, restarts=restarts, dynamics=dynamics, **options)
        found = replace(found, evidence=group_evidence(links.ties, found.membership()[:, links.rows]))
        if not len(found) and not alpha and links.matrix.nnz and not _has_returned_link(links.matrix):
            log.warning("no link is returned; if the links have no direction, add --undirected")
    return replace(found, names=network.names, sources=network.sources if links.directed else "")


def surveyed_groups(
    links: Links, survey: Survey, *, containing: int | None = None, n_groups: int | None = None, assign: bool = False
) -> Grouping:
    """The groups of a survey with their cores, over the user's rows."""
    found = cored_groups(links, survey)
    if containing is not None:
        found = found.only(int(found.labels[links.place[containing]]))
    elif n_groups is not None:
        found = found.first(n_groups)
    labels = assigned_labels(links.mutual, found) if assign else found.labels
    # Rows that one node stands for share its weight.
    weights = found.weights / np.bincount(links.place, minlength=len(links))
    set_aside = np.flatnonzero(np.isin(links.place, np.asarray(found.set_aside)))
    return replace(found, labels=labels[links.place], weights=weights[links.place], set_aside=set_aside)


def _played(matrix: Any, alpha: float | None, cliques: bool, keep_diagonal: bool, **options: Any) -> Grouping:
    """The equilibria of the paper's game."""
    with _for_play(matrix, keep_diagonal) as game:
        if cliques or (alpha is None and not keep_diagonal and _is_binary(game)):
            return clique_groups(game, **options)
        return replace(ess_groups(game, alpha=alpha or 0.0, **options), alpha=alpha or 0.0)


@contextmanager
def _for_play(matrix: Any, keep_diagonal: bool) -> Iterator[Any]:
    """The matrix, without its diagonal if that is mere self-similarity."""
    ground = ground_level(matrix)
    if keep_diagonal or not _self_similar(matrix, ground):
        yield matrix
        return
    log.info("the diagonal is self-similarity and is left out; --keep-diagonal plays it")
    if sparse.issparse(matrix) or len(matrix) <= MOST_COPIED or not matrix.flags.writeable:
        yield with_diagonal(matrix, ground)
        return
    diagonal = matrix.diagonal().copy()
    np.fill_diagonal(matrix, ground)
    try:
        yield matrix
    finally:
        np.fill_diagonal(matrix, diagonal)


def _self_similar(matrix: Any, ground: float) -> bool:
    """Whether most nodes support themselves at least as much as they do any other."""
    diagonal = matrix.diagonal()
    if not (diagonal != ground).any():
        return False
    most = matrix.max(axis=0)
    most = most.toarray().ravel() if sparse.issparse(most) else most
    return bool(((diagonal >= most) & (diagonal > ground)).mean() > 0.5)


def _is_binary(matrix: Any) -> bool:
    parts = [matrix.data] if sparse.issparse(matrix) else (matrix[rows] for rows in bands(len(matrix)))
    return all(((part == 0) | (part == 1)).all() for part in parts)


def _has_returned_link(matrix: sparse.csr_array) -> bool:
    friendly = matrix > 0
    return bool(friendly.multiply(friendly.T).nnz)
