"""A group for each node that no equilibrium holds."""

from typing import Any

import numpy as np
from scipy import sparse
lazy from scipy.sparse.csgraph import dijkstra

from grouper.model import Grouping, Ints


def assigned_labels(matrix: Any, found: Grouping) -> Ints:
    """The labels with each leftover in the group that supports it most.

    One that no group supports joins the group at the end of its strongest chain of ties, in either direction.
    One without such a chain stays ground.
    """
    labels, held = found.labels.copy(), np.flatnonzero(found.labels)
    leftovers, shape = np.flatnonzero(labels == 0), (len(found), len(labels))
    if not len(held) or not len(leftovers):
        return labels
    groups = found.overlap
    if groups is None:
        groups = sparse.csr_array((found.weights[held], (labels[held] - 1, held)), shape)
    gains = sparse.coo_array(matrix[leftovers] @ groups.T)
    order = np.lexsort((gains.col, -gains.data, gains.row))
    best = order[np.unique(gains.row[order], return_index=True)[1]]
    best = best[gains.data[best] > 0]
    labels[leftovers[gains.row[best]]] = gains.col[best] + 1
    if not labels.all():
        lengths = sparse.csr_array(matrix).maximum(0)
        lengths.eliminate_zeros()
        lengths.data = 1 / np.maximum(lengths.data / lengths.data.max(), 1e-100)
        nearest = dijkstra(lengths, False, np.flatnonzero(labels), return_predecessors=True, min_only=True)[2]
        labels = np.where(nearest >= 0, labels[np.maximum(nearest, 0)], labels)
    return labels
