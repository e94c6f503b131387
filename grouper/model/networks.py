"""A user's matrix with its nodes' names, and the checks that every matrix passes."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from scipy import sparse

from grouper.errors import GrouperError
from grouper.model import Strings
from grouper.model.arrays import as_array
from grouper.model.foreign import parts_of

MAX_NODES = 20_000_000
MAX_DENSE_NODES = 30_000
MAX_ENTRIES = 2_000_000_000
BAND_ENTRIES = 2_000_000


@dataclass(frozen=True, eq=False)
class Network:
    """A user's matrix, in which ``matrix[i, j]`` is the support that i receives from j.

    Attributes
    ----------
    matrix : dense or sparse (n, n)
        It can be made from a pandas DataFrame, whose columns are matched to its rows by their labels, or which has
        the columns `source` and `target`, `from` and `to`, or `loser` and `winner`; or from a networkx or igraph
        graph. Links may have a `weight`.
    names : (n,)
        The nodes' names, if they have any. Those of a DataFrame or a graph are taken over.
    sources
        Where the sources of the links were read from: a matrix's "columns" or "rows", or a "list" or "reversed list".
    """

    matrix: Any
    names: Strings | None = None
    sources: str = "columns"

    kind: ClassVar[str] = "network"

    def __post_init__(self) -> None:
        parts = parts_of(self.matrix)
        object.__setattr__(self, "matrix", square_matrix(parts.matrix))
        if parts.sources == "list":
            object.__setattr__(self, "sources", parts.sources)
        names = parts.names if self.names is None else self.names
        if names is not None:
            names = np.asarray(names, str)
            if names.shape != self.matrix.shape[:1]:
                raise GrouperError(f"there are {names.size:,} names for {self.matrix.shape[0]:,} nodes")
            object.__setattr__(self, "names", names)

    def index(self, node: str | int) -> int:
        """The number of the node with this name. An int, or digits if the nodes have no names, is that number."""
        return node_number(node, self.names)


def node_number(node: str | int, names: Strings | None) -> int:
    """The number of a node, as `Network.index` finds it."""
    if not isinstance(node, str) or (names is None and node.isdecimal()):
        return int(node)
    found = np.flatnonzero(names == node)
    if len(found) != 1:
        numbered = "; the nodes are numbered from 0" if names is None else ""
        raise GrouperError(f"{'several nodes are' if len(found) else 'no node is'} named {node!r}{numbered}")
    return int(found[0])


def as_network(given: Any) -> Network:
    """A `Network` as it is, or one made from a matrix, a DataFrame or a graph."""
    return given if isinstance(given, Network) else Network(given)


def bands(n: int) -> Iterator[slice]:
    """The rows or columns of a dense matrix of n nodes, in parts that are small enough to copy."""
    step = max(BAND_ENTRIES // max(n, 1), 1)
    return (slice(start, min(start + step, n)) for start in range(0, n, step))


def check_shape(shape: tuple[int, ...], dense: bool) -> None:
    """Refuse a matrix that is not square or is too large, before anything is allocated for it."""
    if len(shape) != 2 or shape[0] != shape[1]:
        raise GrouperError(f"the matrix must be square, but its shape is {tuple(map(int, shape))}")
    kind, limit = ("dense", MAX_DENSE_NODES) if dense else ("sparse", MAX_NODES)
    if shape[0] > limit:
        raise GrouperError(f"{shape[0]:,} nodes is past the limit of {limit:,} for a {kind} matrix")


def check_real(dtype: np.dtype) -> None:
    """Refuse a matrix whose entries are of this type, unless they are real numbers."""
    if dtype.kind not in "biuf":
        raise GrouperError(f"the matrix must hold real numbers, not {dtype}")


def with_diagonal(matrix: Any, value: float) -> Any:
    """A copy of a dense or sparse matrix with one value on its diagonal."""
    if sparse.issparse(matrix):
        return matrix + sparse.diags_array(value - matrix.diagonal().astype(float))
    copy = matrix.astype(float)
    np.fill_diagonal(copy, value)
    return copy


def square_matrix(A: Any, *, by_rows: bool = False) -> Any:
    """A as a float64 array, or as a CSC or CSR array without repeated entries. It is copied only if it must be."""
    A = A.matrix if isinstance(A, Network) else parts_of(A).matrix
    dense = not sparse.issparse(A)
    matrix: Any = as_array(A, "a square matrix") if dense else A
    check_shape(matrix.shape, dense)
    check_real(matrix.dtype)
    if matrix.size > MAX_ENTRIES:
        raise GrouperError(f"{matrix.size:,} entries is past the limit of {MAX_ENTRIES:,}")
    matrix = matrix.astype(np.float64, copy=False)
    if not dense:
        matrix = sparse.csr_array(matrix) if by_rows else sparse.csc_array(matrix)
        if not matrix.has_canonical_format:
            matrix = matrix.copy()
            matrix.sum_duplicates()
    values = matrix if dense else matrix.data
    # The extremes show a NaN too, and need no second array.
    if values.size and not (np.isfinite(values.min()) and np.isfinite(values.max())):
        bad = sparse.coo_array(matrix)
        first = np.isfinite(bad.data).argmin()
        place = f"row {bad.row[first] + 1:,}, column {bad.col[first] + 1:,}, counting from 1"
        raise GrouperError(f"the matrix holds {'NaN' if np.isnan(bad.data[first]) else 'an infinite value'} at {place}")
    return matrix


def aligned(pull: Any, push: Any) -> tuple[Any, Any, Strings | None]:
    """Attraction and any repulsion over the same nodes, and their names. Named nodes are matched by name."""
    attraction = as_network(pull)
    if push is None:
        return attraction.matrix, None, attraction.names
    repulsion = as_network(push)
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
