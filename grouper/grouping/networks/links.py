"""A user's matrix as sparse links, in an order that owes nothing to the order or names of its nodes."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse

from grouper.grouping.networks.thinning import is_full, is_similarity, nearest_links, strongest_links
from grouper.model import Ints
from grouper.solvers.communities.ties import Ties, make_ties, tamed, with_values

# Each round lets a node's fingerprint see one link further.
FINGERPRINT_ROUNDS = 4


@dataclass(frozen=True, eq=False)
class Links:
    """A network without loops, as the solvers see it.

    Attributes
    ----------
    matrix : sparse (n, n)
        Entry i, j is the support that node i receives from node j.
    mutual : sparse (n, n)
        The mean of both directions. It is `matrix` itself if that is symmetric.
    place
        For each of the user's rows, the node that stands for it.
    similarities
        The user's dense matrix, if the links are only each node's nearest neighbours in it.
    """

    matrix: sparse.csr_array
    mutual: sparse.csr_array
    place: Ints
    similarities: np.ndarray | None = None

    def __len__(self) -> int:
        return int(self.matrix.shape[0])

    @property
    def directed(self) -> bool:
        """Whether any link is stronger one way than the other."""
        return self.matrix is not self.mutual

    @cached_property
    def ties(self) -> Ties:
        """The links as the test against chance sees them."""
        return make_ties(tamed(self.mutual))

    @cached_property
    def rows(self) -> Ints:
        """For each node, a row of the user's that it stands for."""
        rows = np.empty(len(self), np.int64)
        rows[self.place] = np.arange(len(self.place))
        return rows


def read_links(matrix: Any, *, as_given: bool = False) -> Links:
    """The links of a `square_matrix`. Of similarities, only nearest neighbours count, unless they are `as_given`."""
    if sparse.issparse(matrix) and not is_full(matrix):
        return _in_order(matrix)
    dense = matrix.toarray() if sparse.issparse(matrix) else matrix
    if not as_given and is_similarity(dense):
        return _in_order(nearest_links(dense), dense)
    return _in_order(strongest_links(dense, above_floor=not as_given))


def _in_order(matrix: sparse.sparray, similarities: np.ndarray | None = None) -> Links:
    outgoing = sparse.csr_array(matrix.T)
    order = np.argsort(_fingerprints(outgoing), kind="stable")
    place = np.empty(len(order), np.int32)
    place[order] = np.arange(len(order))

    outgoing = outgoing[order]
    targets = place[outgoing.indices]
    is_loop = targets == np.repeat(np.arange(len(order), dtype=np.int32), np.diff(outgoing.indptr))
    outgoing.data[is_loop] = 0
    outgoing = sparse.csr_array((outgoing.data, targets, outgoing.indptr.astype(np.int32)), matrix.shape)
    outgoing.eliminate_zeros()
    # Turning rows into columns sorts them.
    incoming = outgoing.T.tocsr()
    del outgoing
    return Links(incoming, _mutual(incoming), place, similarities)


def _mutual(matrix: sparse.csr_array) -> sparse.csr_array:
    back = matrix.T.tocsr()
    same_places = np.array_equal(matrix.indptr, back.indptr) and np.array_equal(matrix.indices, back.indices)
    if same_places and np.allclose(matrix.data, back.data, rtol=1e-6, atol=0):
        if not np.array_equal(matrix.data, back.data):
            matrix.data = (matrix.data + back.data) / 2
        return matrix
    both = matrix + back
    both.data /= 2
    return both


def _fingerprints(matrix: sparse.csr_array) -> Ints:
    """A hash of each node's surroundings, after Weisfeiler and Leman. Sums of integers do not depend on their order."""
    unit = np.abs(matrix.data).max(initial=0) or 1
    bits = (matrix.data / unit).astype(np.float32).view(np.uint32)
    weights = with_values(matrix, bits * np.uint64(2) + np.uint64(1))
    prints = np.ones(matrix.shape[0], np.uint64)
    for _ in range(FINGERPRINT_ROUNDS):
        prints = _scrambled(prints + weights @ prints + _scrambled(weights.T @ prints))
    return prints


def _scrambled(values: Ints) -> Ints:
    """Unsigned 64-bit numbers with their bits well mixed. Overflow is meant."""
    values = (values ^ (values >> np.uint64(31))) * np.uint64(0x9E3779B97F4A7C15)
    return values ^ (values >> np.uint64(29))
