"""An undirected network as the test against chance sees it: a layer of friendly ties, and one of hostile ties."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import sparse

from grouper.model import Bools, Floats, Ints
from grouper.solvers.phase.hermitian import graph_of

# However even the weights are, their dispersion counts as at least this share of that of scattered ties.
LEAST_DISPERSION = 0.02


@dataclass(frozen=True, eq=False)
class Layer:
    """The ties of one sign, between nodes that may each stand for several of the network's own.

    Attributes
    ----------
    weights : sparse (n, n)
        Symmetric and not negative. The diagonal holds the ties inside a node, counted from both ends.
    degree, squares : (n,)
        The sum of the degrees of the network's nodes in each, and the sum of their squares.
    sign
        1 for ties that belong inside groups, and -1 for those that belong between them.
    dispersion
        A tie's variance over its mean. A weight over this counts as that many independent links.
    """

    weights: sparse.csr_array
    degree: Floats
    squares: Floats
    sign: int
    dispersion: float

    @cached_property
    def total(self) -> float:
        """The weight of all ties, counted from both ends."""
        return float(self.degree.sum())

    @cached_property
    def rate(self) -> float:
        """Chance gives two different nodes a tie of this rate times the product of their degrees."""
        return self.total / (self.total**2 - float(self.squares.sum())) if self.total else 0.0

    def links(self, weight: Floats | float) -> Floats:
        """A weight counted from both ends, as a number of independent links."""
        return np.asarray(weight) / (2 * self.dispersion)

    def expected(self, degree: Floats, squares: Floats) -> Floats:
        """The links that chance puts inside sets of nodes with these sums of degrees and of squared degrees."""
        return self.links(self.rate * np.maximum(degree**2 - squares, 0))

    def inward(self, labels: Ints) -> Floats:
        """Each node's weight to the others with its label."""
        weights = self.weights
        stays_inside = np.repeat(labels, np.diff(weights.indptr)) == labels[weights.indices]
        return np.asarray(with_values(weights, weights.data * stays_inside) @ np.ones(len(labels)))

    def among(self, chosen: Bools) -> Layer:
        """The layer of the whole components that a mask picks."""
        weights = self.weights[chosen][:, chosen]
        return replace(self, weights=weights, degree=self.degree[chosen], squares=self.squares[chosen])

    def contract(self, labels: Ints) -> Layer:
        """The layer between the groups 0 to k - 1."""
        between = graph_of(self.weights, self.degree).contract(labels)
        return replace(self, weights=between.weights, degree=between.degree, squares=np.bincount(labels, self.squares))


@dataclass(frozen=True, eq=False)
class Ties:
    """Both layers, and how many of the network's nodes each node stands for."""

    friendly: Layer
    hostile: Layer
    size: Floats

    def __len__(self) -> int:
        return len(self.size)

    @property
    def layers(self) -> list[Layer]:
        """The layers that hold any tie."""
        return [layer for layer in (self.friendly, self.hostile) if layer.total]

    @cached_property
    def net(self) -> sparse.csr_array:
        """The friendly weights less the hostile ones."""
        return self.friendly.weights - self.hostile.weights if self.hostile.total else self.friendly.weights

    def among(self, chosen: Bools) -> Ties:
        """The ties of the whole components that a mask picks."""
        if chosen.all():
            return self
        return Ties(self.friendly.among(chosen), self.hostile.among(chosen), self.size[chosen])

    def contract(self, labels: Ints) -> Ties:
        """The ties between the groups 0 to k - 1. Every partition of them keeps its description length."""
        return Ties(self.friendly.contract(labels), self.hostile.contract(labels), np.bincount(labels, self.size))


def membership(labels: Ints, least_rows: int = 0) -> sparse.csr_array:
    """The matrix whose row g marks the nodes with label g."""
    labels, nodes = labels.astype(np.int32, copy=False), np.arange(len(labels), dtype=np.int32)
    shape = int(labels.max(initial=least_rows - 1)) + 1, len(labels)
    return sparse.csr_array((np.ones(len(labels)), (labels, nodes)), shape)


def with_values(matrix: sparse.csr_array, values: np.ndarray) -> sparse.csr_array:
    """A matrix with other values in the same places. It shares their indices."""
    return sparse.csr_array((values, matrix.indices, matrix.indptr), matrix.shape)


def make_ties(weights: sparse.csr_array) -> Ties:
    """The ties of a symmetric matrix that has no diagonal and no stored zeros."""
    signed = bool(weights.data.min(initial=0) < 0)
    friendly = weights.maximum(0) if signed else weights
    hostile = (-weights).maximum(0) if signed else sparse.csr_array(weights.shape)
    return Ties(_layer(friendly, 1, signed), _layer(hostile, -1, signed), np.ones(weights.shape[0]))


def tamed(matrix: sparse.csr_array) -> sparse.csr_array:
    """Weights without a unit, whose long tail is shortened so that one huge tie cannot pass for a crowd of them."""
    if not matrix.nnz:
        return matrix
    sizes = np.abs(matrix.data)
    sizes /= np.median(sizes)
    np.log1p(sizes, out=sizes)
    return with_values(matrix, np.copysign(sizes, matrix.data, out=sizes))


def _layer(weights: sparse.csr_array, sign: int, signed: bool) -> Layer:
    """A layer of the network's own nodes, with the dispersion of its weights round what chance expects."""
    degree = weights @ np.ones(weights.shape[0])
    layer = Layer(weights, degree, degree**2, sign, dispersion=1.0)
    if not layer.total:
        return layer
    # This is the dispersion of ties that are few and far between.
    scattered = weights.data @ weights.data / layer.total
    if signed:
        # A pair that has a tie in one layer lacks it in the other, which must not count as evidence twice.
        return replace(layer, dispersion=scattered)
    # The sum of (weight - expected)^2 over all pairs, multiplied out.
    cross_term = layer.rate * degree @ (weights @ degree)
    expected_squares = layer.rate**2 * (layer.squares.sum() ** 2 - layer.squares @ layer.squares)
    residual = scattered + (expected_squares - 2 * cross_term) / layer.total
    return replace(layer, dispersion=float(np.clip(residual, LEAST_DISPERSION * scattered, scattered)))
