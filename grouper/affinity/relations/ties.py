"""Sparse matrices from figures on pairs of elements."""

import numpy as np
from scipy import sparse

from grouper.errors import GrouperError
from grouper.model import Floats, Ints, Regions

MOST_PAIRS = 30_000_000


def check_reach(radius: float, sigma: float) -> None:
    """Refuse a radius or a sigma that makes no sense."""
    if not (0 < radius < 1e9 and 0 < sigma < 1e9):
        raise GrouperError("the radius and sigma must be positive numbers below a billion")


def one_way(n: int, first: Ints, second: Ints, weights: Floats) -> sparse.csr_array:
    """The positive weights at [first, second]."""
    kept = weights > 0
    return sparse.csr_array((weights[kept], (first[kept].astype(np.int32), second[kept].astype(np.int32))), (n, n))


def mutual(n: int, pairs: Ints, weights: Floats) -> sparse.csr_array:
    """The positive weights, in both directions."""
    half = one_way(n, pairs[:, 0], pairs[:, 1], weights)
    return half + half.T


def inner(regions: Regions) -> sparse.csr_array:
    """Each element's ties to itself: one for every side of a cell that faces another of its own cells."""
    outward = np.bincount(regions.pairs.ravel(), regions.border.repeat(2), len(regions)) + regions.frame.sum(axis=1)
    each = np.arange(len(regions))
    return one_way(len(regions), each, each, 4 * regions.area - outward)
