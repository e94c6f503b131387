"""A user's matrix with its nodes' names, and the checks that every matrix passes."""

from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from scipy import sparse

from grouper.errors import GrouperError
from grouper.model import Strings
from grouper.model.arrays import as_array

MAX_NODES = 20_000_000
MAX_DENSE_NODES = 30_000
MAX_ENTRIES = 2_000_000_000


@dataclass(frozen=True, eq=False)
class Network:
    """A user's matrix, dense or sparse, in which ``matrix[i, j]`` is the support that i receives from j."""

    matrix: Any
    names: Strings | None = None

    kind: ClassVar[str] = "network"

    def __post_init__(self) -> None:
        object.__setattr__(self, "matrix", square_matrix(self.matrix))
        if self.names is not None:
            object.__setattr__(self, "names", np.asarray(self.names, str))
            if self.names.shape != self.matrix.shape[:1]:
                raise GrouperError(f"there are {self.names.size:,} names for {self.matrix.shape[0]:,} nodes")

    def index(self, node: str | int) -> int:
        """The number of the node with this name. An int, or digits if the nodes have no names, is that number."""
        if not isinstance(node, str) or (self.names is None and node.isdecimal()):
            return int(node)
        found = np.flatnonzero(self.names == node)
        if len(found) != 1:
            numbered = "; the nodes are numbered from 0" if self.names is None else ""
            raise GrouperError(f"{'several nodes are' if len(found) else 'no node is'} named {node!r}{numbered}")
        return int(found[0])


def as_network(given: Any) -> Network:
    """A `Network` as it is, or a bare matrix as one without names."""
    return given if isinstance(given, Network) else Network(given)


def check_shape(shape: tuple[int, ...], dense: bool) -> None:
    """Refuse a matrix that is not square or is too large, before anything is allocated for it."""
    if len(shape) != 2 or shape[0] != shape[1]:
        raise GrouperError(f"the matrix must be square, but its shape is {tuple(map(int, shape))}")
    kind, limit = ("dense", MAX_DENSE_NODES) if dense else ("sparse", MAX_NODES)
    if shape[0] > limit:
        raise GrouperError(f"{shape[0]:,} nodes is past the limit of {limit:,} for a {kind} matrix")


def with_diagonal(matrix: Any, value: float) -> Any:
    """A copy of a dense or sparse matrix with one value on its diagonal."""
    if sparse.issparse(matrix):
        return matrix + sparse.diags_array(value - matrix.diagonal().astype(float))
    copy = matrix.astype(float)
    np.fill_diagonal(copy, value)
    return copy


def square_matrix(A: Any, *, by_rows: bool = False) -> Any:
    """A as a float64 array, or as a CSC or CSR array without repeated entries. It is copied only if it must be."""
    A = A.matrix if isinstance(A, Network) else A
    dense = not sparse.issparse(A)
    matrix: Any = as_array(A, "a square matrix") if dense else A
    check_shape(matrix.shape, dense)
    if matrix.dtype.kind not in "biuf":
        raise GrouperError(f"the matrix must hold real numbers, not {matrix.dtype}")
    if matrix.size > MAX_ENTRIES:
        raise GrouperError(f"{matrix.size:,} entries is past the limit of {MAX_ENTRIES:,}")
    matrix = matrix.astype(np.float64, copy=False)
    if not dense:
        matrix = sparse.csr_array(matrix) if by_rows else sparse.csc_array(matrix)
        if not matrix.has_canonical_format:
            matrix = matrix.copy()
            matrix.sum_duplicates()
    values = matrix if dense else matrix.data
    if not np.isfinite(values).all():
        bad = sparse.coo_array(matrix)
        first = np.isfinite(bad.data).argmin()
        place = f"row {bad.row[first] + 1:,}, column {bad.col[first] + 1:,}, counting from 1"
        raise GrouperError(f"the matrix holds {'NaN' if np.isnan(bad.data[first]) else 'an infinite value'} at {place}")
    return matrix
