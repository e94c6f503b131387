"""How two labellings of the same pixels or nodes agree."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from grouper.model import Floats


class Overlaps(NamedTuple):
    """How many elements each true group (a row) shares with each found one, and the labels that these stand for."""

    shared: sparse.coo_array
    true_labels: np.ndarray
    found_labels: np.ndarray

    @property
    def ious(self) -> Floats:
        """For each entry of `shared`, the intersection over the union."""
        shared = self.shared
        sizes = shared.sum(axis=1)[shared.row] + shared.sum(axis=0)[shared.col]
        return np.asarray(shared.data / (sizes - shared.data))


def overlaps(labels: np.ndarray, truth: np.ndarray) -> Overlaps:
    """Count by runs of equal labels, of which an image has far fewer than pixels."""
    labels, truth = labels.ravel(), truth.ravel()
    starts = np.flatnonzero(np.r_[True, (labels[1:] != labels[:-1]) | (truth[1:] != truth[:-1])])
    lengths = np.diff(starts, append=len(labels)).astype(float)
    true_labels, rows = np.unique(truth[starts], return_inverse=True)
    found_labels, columns = np.unique(labels[starts], return_inverse=True)
    return Overlaps(sparse.csr_array((lengths, (rows, columns))).tocoo(), true_labels, found_labels)


def covering(labels: np.ndarray, truth: np.ndarray) -> float:
    """The mean, weighted by size, of each true region's best intersection over union with a found one."""
    table = overlaps(labels, truth)
    best = np.zeros(len(table.true_labels))
    np.maximum.at(best, table.shared.row, table.ious)
    return float(best @ table.shared.sum(axis=1) / truth.size)


def adjusted_rand(labels: np.ndarray, truth: np.ndarray) -> float:
    """Hubert and Arabie's index: 1 for the same partition, and 0 on average for a random one."""
    if truth.size < 2:
        return 1.0
    shared = overlaps(labels, truth).shared
    both, true, found = (_pairs(sizes) for sizes in (shared.data, shared.sum(axis=1), shared.sum(axis=0)))
    if both == true == found:
        return 1.0
    chance = true * found / (truth.size * (truth.size - 1))
    return (both - chance) / ((true + found) / 2 - chance)


def _pairs(sizes: Floats) -> float:
    return float(sizes @ (sizes - 1))


def object_counts(labels: np.ndarray, truth: np.ndarray) -> list[int]:
    """Found objects that are right, found objects, true ones that are found, and true ones. Label 0 is ground.

    An object is right if its intersection over union with a true one is above 0.5, which pairs them one to one.
    """
    table = overlaps(labels, truth)
    is_true, is_found = table.true_labels != 0, table.found_labels != 0
    right = int((is_true[table.shared.row] & is_found[table.shared.col] & (table.ious > 0.5)).sum())
    return [right, int(is_found.sum()), right, int(is_true.sum())]
