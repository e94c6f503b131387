"""A pair of digraphs as one Hermitian matrix, and the criterion that a partition of it earns."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse

from grouper.jit import kernel
from grouper.model import Floats, Ints

# The guard's toll in mean degrees, the most that it may be of the total degree, and its weight on direction.
TOLL, MOST_TOLL, FLOW = 3.0, 0.02, 0.4


@dataclass(frozen=True, eq=False)
class Graph:
    """W = U + iV by rows, with its degrees D. `v` is empty if no relation is directed.

    Indices are unsigned, which spares the compiled loops a test on each. `toll` is added to every group's
    degree, so that a group of a few weakly tied nodes earns little.
    """

    starts: Ints
    columns: Ints
    u: Floats
    v: Floats
    degree: Floats
    toll: float = 0.0

    def __len__(self) -> int:
        return len(self.degree)

    @property
    def directed(self) -> bool:
        """Whether there is any difference flow V."""
        return len(self.v) > 0

    @cached_property
    def rows(self) -> Ints:
        """The row of each entry."""
        return np.repeat(np.arange(len(self)), np.diff(self.starts))

    @cached_property
    def weights(self) -> sparse.csr_array:
        """W, which is real without direction."""
        values = self.u + 1j * self.v if self.directed else self.u
        return sparse.csr_array((values, self.columns.view(np.int32), self.starts.view(np.int32)), (len(self),) * 2)

    def guarded(self) -> Graph:
        """A copy for noisy graphs, with a toll and less weight on direction.

        Without the toll, a twig of a few nodes makes a perfect group. At full weight, a node that only
        receives links gains as much by going to the front as by staying with its friends.
        """
        toll = min(TOLL * self.degree.mean(), MOST_TOLL * self.degree.sum())
        return replace(self, v=FLOW * self.v, toll=float(toll))

    def contract(self, labels: Ints) -> Graph:
        """The graph P'WP whose nodes are the groups 0 to k - 1. Every partition of it keeps its criterion."""
        k = int(labels.max()) + 1 if len(labels) else 0
        room = min(len(self.u), k * k)
        starts, columns = np.zeros(k + 1, np.uint32), np.empty(room, np.uint32)
        u, v, degree = np.empty(room), np.empty(room * self.directed), np.zeros(k)
        given = self.starts, self.columns, self.u, self.v, self.degree, labels.astype(np.uint32, copy=False)
        _contract(*given, starts, columns, u, v, degree)
        return Graph(starts, columns[: starts[k]], u[: starts[k]], v[: starts[k]], degree, self.toll)

    def subgraph(self, chosen: np.ndarray) -> Graph:
        """The whole components that a mask picks."""
        return self if chosen.all() else graph_of(self.weights[chosen][:, chosen], self.degree[chosen])

    def normalised(self) -> np.ndarray:
        """Each entry W[s, t] / sqrt(d[s] d[t]), with the toll."""
        size = self.degree + self.toll
        root = np.sqrt(np.where(size > 0, size, np.inf))
        return (self.u + 1j * self.v if self.directed else self.u) / root[self.rows] / root[self.columns]

    def dense(self, entries: np.ndarray) -> np.ndarray:
        """A small graph's entries as a square array."""
        square = np.zeros((len(self),) * 2, entries.dtype)
        square[self.rows, self.columns] = entries
        return square

    def value(self) -> float:
        """The criterion with each node as a group: associations, and twice the flow from each to those behind."""
        entries = self.normalised()
        return float(entries.real[self.rows == self.columns].sum() + 2 * entries.imag[self.rows < self.columns].sum())

    def criterion(self, labels: Ints) -> float:
        """The criterion of the groups 0 to k - 1, rounded so that equal partitions tie."""
        return round(self.contract(labels).value(), 12)


def hermitian(attraction: Any, repulsion: Any | None, regularization: float) -> Graph:
    """U = Au - Ru + D_Ru + delta I, V = Ad + Rd and D = D_Au + D_Ru + 2 delta I.

    Mu and Md are a matrix's symmetric and antisymmetric parts, and delta is `regularization` times the mean degree.
    Negative entries of `attraction` are repulsion.
    """
    pull = sparse.csr_array(attraction)
    push = sparse.csr_array(pull.shape if repulsion is None else repulsion)
    if pull.data.min(initial=0) < 0:
        pull, push = pull.maximum(0), push - pull.minimum(0)
    # The criterion has no unit, and this one keeps products of degrees in range.
    unit = 2 * max(pull.data.max(initial=0), push.data.max(initial=0)) or 1
    (weights, degree), (enemies, repelled) = _folded(pull, unit), _folded(push, unit)
    delta = regularization * (degree.sum() + repelled.sum()) / max(len(degree), 1)
    if enemies.nnz or delta:
        weights = weights - enemies.conj() + sparse.diags_array(repelled + delta)
    return graph_of(weights, degree + repelled + 2 * delta)


def _folded(matrix: sparse.csr_array, unit: float) -> tuple[sparse.csr_array, Floats]:
    """Mu + i Md in some unit, and the row sums of Mu. It is real if M is symmetric but for rounding."""
    back = matrix.T.tocsr()
    same = np.array_equal(matrix.indptr, back.indptr) and np.array_equal(matrix.indices, back.indices)
    if same and np.abs(matrix.data - back.data).max(initial=0) <= 1e-13 * unit and back.data.all():
        back.data = (back.data + matrix.data) / unit
    else:
        back = matrix * ((1 + 1j) / unit) + back * ((1 - 1j) / unit)
    return back, (back @ np.ones(back.shape[0])).real


def unsigned_indices(matrix: sparse.csr_array) -> list[Ints]:
    """Where each row starts and each entry's column, as the compiled loops take them."""
    return [part.astype(np.int32, copy=False).view(np.uint32) for part in (matrix.indptr, matrix.indices)]


def graph_of(weights: sparse.csr_array, degree: Floats) -> Graph:
    """The graph of a Hermitian matrix and its degrees."""
    starts, columns = unsigned_indices(weights)
    directed = weights.dtype.kind == "c" and weights.data.imag.any()
    u, v = map(np.ascontiguousarray, (weights.data.real, weights.data.imag if directed else np.zeros(0)))
    return Graph(starts, columns, u, v, np.ascontiguousarray(degree))


@kernel
def _contract(
    starts: Ints,
    columns: Ints,
    u: Floats,
    v: Floats,
    degree: Floats,
    labels: Ints,
    new_starts: Ints,
    new_columns: Ints,
    new_u: Floats,
    new_v: Floats,
    new_degree: Floats,
) -> None:
    """Add up the rows and columns of each group. Its members are a linked list, and `place` finds its entries."""
    n, k, directed, count = len(labels), len(new_degree), len(v) > 0, 0
    first, following, place = np.zeros(k, np.uint32), np.empty(n, np.uint32), np.zeros(k, np.uint32)
    for i in range(n - 1, -1, -1):
        following[i], first[labels[i]] = first[labels[i]], i + 1
        new_degree[labels[i]] += degree[i]
    for group in range(k):
        member, begun = first[group], count
        while member:
            row = np.uint32(member - 1)
            for entry in range(starts[row], starts[member]):
                other = labels[columns[entry]]
                if place[other] <= begun:
                    at = np.uint32(count)
                    new_columns[at], new_u[at], count = other, 0.0, count + 1
                    place[other] = count
                    if directed:
                        new_v[at] = 0.0
                at = np.uint32(place[other] - 1)
                new_u[at] += u[entry]
                if directed:
                    new_v[at] += v[entry]
            member = following[row]
        new_starts[group + 1] = count
