"""The grouping stage for a user's matrix: choose the game that it stands for, and play it."""

from __future__ import annotations

import logging
from dataclasses import replace
from typing import Any

from scipy import sparse

from grouper.errors import GrouperError
from grouper.ess import ess_groups, ground_level
from grouper.ess.theorems import clique_groups
from grouper.model import Grouping
from grouper.network import Network, with_diagonal

log = logging.getLogger("grouper")


def group_network(
    network: Network,
    *,
    alpha: float | None = None,
    cliques: bool = False,
    keep_diagonal: bool = False,
    containing: str | int | None = None,
    **options: Any,
) -> Grouping:
    """Group a matrix as `grouper group` does, keeping its nodes' names. `options` are those of `ess_groups`.

    Parameters
    ----------
    alpha
        The penalty that sets the groups' scale. Without it, a matrix of 0 and 1 is a digraph whose cliques are wanted.
    cliques
        Take any matrix as such a digraph.
    keep_diagonal
        Play the diagonal even if it makes most nodes a group by themselves, as self-similarity does.
    containing
        The name of a node, or its number if there are no names, whose group alone is wanted.
    """
    if cliques and (alpha is not None or keep_diagonal):
        raise GrouperError("the game for cliques sets its own diagonal, so it takes no alpha and keeps none")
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


def reinterpret(network: Network, *, undirected: bool = False, distances: bool = False) -> Network:
    """The network with each one-way link also running back, or with distances turned into affinities.

    A distance d becomes D - d, where D is the largest. In a sparse matrix, absent pairs stay without support.
    """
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
