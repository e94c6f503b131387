"""Boundary pixels matched one to one with people's, as in the Berkeley benchmark."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import maximum_flow
from scipy.spatial import KDTree

from grouper.model import Bools, Ints

# Pixels are pooled in square cells, of which a tolerance spans this many at least. So a cell has a bounded number of
# neighbours, and the cost stays linear although the tolerance grows with the image. Under 8 px a cell is one pixel.
CELLS_IN_REACH = 4


class Marks(NamedTuple):
    """Boundary pixels, pooled: the mean place of those in each cell, and how many they are."""

    places: KDTree
    counts: Ints


def marks(pixels: Bools, tolerance: float) -> Marks:
    """The true pixels of a picture, ready for `match_counts` with this tolerance."""
    side = max(int(tolerance / CELLS_IN_REACH), 1)
    rows, columns = np.divmod(np.flatnonzero(pixels), pixels.shape[1])
    cells = rows // side * pixels.shape[1] + columns // side
    _, cell, counts = np.unique(cells, return_inverse=True, return_counts=True)
    places = np.c_[np.bincount(cell, rows), np.bincount(cell, columns)] / counts[:, None]
    return Marks(KDTree(places), counts)


def match_counts(found: Bools, truths: Sequence[Marks], tolerance: float) -> list[int]:
    """Found pixels that match someone's, found pixels, true pixels that are matched, and true pixels."""
    ours = marks(found, tolerance)
    matched = np.zeros_like(ours.counts)
    recalled = 0
    for truth in truths:
        paired = _paired(ours, truth, tolerance)
        matched = np.maximum(matched, paired)
        recalled += int(paired.sum())
    return [int(matched.sum()), int(ours.counts.sum()), recalled, sum(int(truth.counts.sum()) for truth in truths)]


def _paired(ours: Marks, theirs: Marks, tolerance: float) -> Ints:
    """How many pixels of each of our cells get a partner in a largest matching.

    It is a maximum flow, since SciPy's own matching can take exponential time on the ladder that parallel lines make.
    """
    near = ours.places.sparse_distance_matrix(theirs.places, tolerance, output_type="ndarray")
    if not len(near):
        return np.zeros_like(ours.counts)
    n, m = len(ours.counts), len(theirs.counts)
    source, sink = n + m, n + m + 1
    tails = np.r_[np.full(n, source), near["i"], n + np.arange(m)].astype(np.int32)
    heads = np.r_[np.arange(n), n + near["j"], np.full(m, sink)].astype(np.int32)
    capacities = np.r_[ours.counts, ours.counts[near["i"]], theirs.counts].astype(np.int32)
    graph = sparse.csr_array((capacities, (tails, heads)), shape=(sink + 1, sink + 1))
    return np.asarray(maximum_flow(graph, source, sink).flow[[source]].toarray()[0, :n])
