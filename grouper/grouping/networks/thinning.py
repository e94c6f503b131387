"""Sparse links out of a dense matrix. It is read in bands of columns, and never copied whole."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy import sparse

from grouper.model import Bools, Floats
from grouper.model.networks import bands

# The most links that are taken from a dense matrix.
MOST_LINKS = 2_000_000
# Entries that span more than this many medians are amounts, such as counts or flows, and no similarities.
WIDEST_SIMILARITY = 10
MOST_NEIGHBOURS = 50
SAMPLED_NODES = 1_000


def is_full(matrix: Any) -> bool:
    """Whether a sparse matrix has a value for nearly every pair, as a list of all correlations does."""
    n = matrix.shape[0]
    return bool(matrix.nnz > 0.8 * n * (n - 1))


def is_similarity(matrix: np.ndarray) -> bool:
    """Whether a dense matrix grades how alike every two nodes are, as correlations and kernels do."""
    step = 1 + len(matrix) // SAMPLED_NODES
    sample = matrix[::step, ::step]
    values = sample[~np.eye(len(sample), dtype=bool)]
    if np.count_nonzero(values) <= 0.8 * len(values) or len(np.unique(values)) <= 3:
        return False
    if values.min() >= 0 and values.max() > max(1, WIDEST_SIMILARITY * np.median(values)):
        return False
    return bool(np.allclose(sample, sample.T, rtol=1e-5, atol=1e-6 * np.abs(values).max()))


def nearest_links(matrix: np.ndarray) -> sparse.csc_array:
    """Symmetric links from each node to those most like it. A link weighs its excess over the node's mean."""
    n = len(matrix)
    neighbours = min(round(2 * n**0.5), MOST_NEIGHBOURS)
    parts = []
    for band in _without_diagonal(matrix):
        band -= np.nanmean(band, axis=1, keepdims=True)
        np.fmax(band, 0, out=band)
        parts.append(_kept(band, _among_largest(band, neighbours)))
    links = sparse.vstack(parts, format="csr")
    return (links + links.T).T / 2


def strongest_links(matrix: np.ndarray, above_floor: bool) -> sparse.csc_array:
    """All links or, where they are too many, each node's strongest.

    With `above_floor`, a matrix without zeros whose entries share their sign is measured from its least entry.
    """
    n = len(matrix)
    floor = _floor(matrix) if above_floor else 0.0
    parts = [sparse.csr_array((0, n))]
    for band in _without_diagonal(matrix):
        band -= floor
        band[np.isnan(band)] = 0
        parts.append(_kept(band, _among_largest(np.abs(band), MOST_LINKS // n)))
    return sparse.vstack(parts, format="csr").T


def _floor(matrix: np.ndarray) -> float:
    """The entry that stands for no link at all."""
    if len(matrix) < 3:
        return 0.0
    least, most, negatives = np.inf, -np.inf, 0
    for band in _without_diagonal(matrix):
        least, most = min(least, float(np.nanmin(band))), max(most, float(np.nanmax(band)))
        negatives += int(np.count_nonzero(band < 0))
        if least <= 0 < most:
            return 0.0
    negated_distances = most <= 0 and 2 * negatives > matrix.size
    return float(least) if least < most and (least > 0 or negated_distances) else 0.0


def _without_diagonal(matrix: np.ndarray) -> Iterator[Floats]:
    """Copies of the columns, as the rows of a band at a time. NaN stands for the diagonal."""
    for columns in bands(len(matrix)):
        band = np.array(matrix[:, columns].T, order="C")
        np.fill_diagonal(band[:, columns], np.nan)
        yield band


def _among_largest(sizes: Floats, count: int) -> Bools:
    """Which entries are positive and among the `count` largest of their row, with all that tie."""
    chosen = sizes > 0
    n = sizes.shape[1]
    if chosen.sum(axis=1).max() <= count:
        return chosen
    chosen &= sizes >= np.partition(sizes, n - count, axis=1)[:, [n - count]]
    # Where so many tie that the links would not fit in memory, a random share of them stands for all.
    share = (MOST_LINKS / n) / np.maximum(chosen.sum(axis=1, keepdims=True), 1)
    if share.min() < 1:
        seed = np.count_nonzero(chosen)
        chosen &= np.random.default_rng(seed).random(sizes.shape, np.float32) < share
    return chosen


def _kept(band: Floats, chosen: Bools) -> sparse.csr_array:
    starts = np.r_[0, chosen.sum(axis=1).cumsum()].astype(np.int32)
    return sparse.csr_array((band[chosen], np.nonzero(chosen)[1].astype(np.int32), starts), band.shape)
