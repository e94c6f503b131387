"""Other ways to read a user's matrix."""

from dataclasses import replace
from typing import Any

import numpy as np
from scipy import sparse

from grouper.arguments import checks_arguments
from grouper.model.networks import Network, as_network, bands, with_diagonal

# Where the sources of the links were, if the matrix had to be transposed.
TRANSPOSED = frozendict({"columns": "rows", "rows": "columns", "list": "reversed list", "reversed list": "list"})


@checks_arguments
def reinterpret(
    network: Network | Any,
    *,
    undirected: bool = False,
    distances: bool = False,
    transpose: bool = False,
    copy: bool = True,
) -> Network:
    """Read a network's entries in another way.

    Parameters
    ----------
    network
        A `Network`, or anything that one can be made from.
    undirected
        Each one-way link also runs back.
    distances
        A distance d becomes D - d, where D is the largest. In a sparse matrix, absent pairs stay without support.
    transpose
        The sources of the links are in the rows, as networkx and igraph write a matrix.
    copy
        If False, the matrix may be overwritten, which saves its size in memory.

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
    if not (undirected or distances or transpose):
        return network
    if copy or not (sparse.issparse(matrix) or matrix.flags.writeable):
        matrix = matrix.copy()
    if undirected:
        matrix = _both_ways(matrix)
    if distances and matrix.size:
        matrix = _affinities(matrix)
    if transpose:
        return replace(network, matrix=_transposed(matrix), sources=TRANSPOSED[network.sources])
    return replace(network, matrix=matrix)


def _both_ways(matrix: Any) -> Any:
    """The matrix with each absent link taken from the other direction. A dense one is overwritten."""
    if sparse.issparse(matrix):
        return matrix + matrix.T - matrix.T * (matrix != 0)
    for rows in bands(len(matrix)):
        np.copyto(matrix[rows], matrix.T[rows].copy(), where=matrix[rows] == 0)
    return matrix


def _transposed(matrix: Any) -> Any:
    """The transpose. A dense matrix is overwritten with it, so that it keeps its layout in memory."""
    if sparse.issparse(matrix):
        return matrix.T
    for band in bands(len(matrix)):
        rest = slice(band.start, None)
        matrix[band, rest], matrix[rest, band] = matrix[rest, band].T.copy(), matrix[band, rest].T.copy()
    return matrix


def _affinities(distances: Any) -> Any:
    """Distances, overwritten with how far each falls short of the largest."""
    if sparse.issparse(distances):
        distances.data = distances.data.max() - distances.data
        return with_diagonal(distances, 0)
    np.subtract(distances.max(), distances, out=distances)
    np.fill_diagonal(distances, 0)
    return distances
