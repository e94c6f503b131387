"""Attraction and repulsion between elements, and the ordered partitions that they give."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from grouper.model.arrays import Complexes, Floats, Ints, Strings
from grouper.model.edgelets import Edgelets
from grouper.model.regions import Regions

if TYPE_CHECKING:
    from scipy.sparse import csr_array


@dataclass(frozen=True, eq=False)
class Relations:
    """Two digraphs over the elements. In either, an entry [i, j] above [j, i] puts i in front of j.

    Attributes
    ----------
    attraction, repulsion : sparse (n, n)
    regularization
        The recommended value for `phase_groups`.
    n_groups
        The number of groups that the cues suggest, or 0 to leave it to `phase_groups`.
    least_criterion
        A partition that earns less than this has found nothing, and gives way to a single group.
    """

    attraction: csr_array
    repulsion: csr_array
    elements: Edgelets | Regions
    regularization: float | None = None
    n_groups: int = 0
    least_criterion: float = 0.0


@dataclass(frozen=True, eq=False)
class Partition:
    """Groups 1 to k, from front to back. Where no direction decides, the smaller group is in front.

    Attributes
    ----------
    element_labels : (n,)
        The group of each element or matrix row.
    embedding : (n,)
        Its point in the phase plane. The front leads in phase, and the largest magnitude is 1.
    scores : (k,)
        Each group's normalised association, from 0 to 1.
    status : (k,)
        "ordered" if a directed relation ties the group to another, else "unordered": its depth is unknown.
    criterion
        The associations, plus twice the normalised flow from each group to those behind it.
    eigenvalue
        The leading one of the Hermitian problem.
    elements, names
        What was grouped, unless it was a matrix; and a matrix's node names, if it has any.
    """

    element_labels: Ints
    embedding: Complexes
    scores: Floats
    status: Strings
    criterion: float
    eigenvalue: float
    elements: Edgelets | Regions | None = None
    names: Strings | None = None

    def __len__(self) -> int:
        return len(self.scores)

    @cached_property
    def labels(self) -> Ints:
        """The group of each edgelet or matrix row or, for regions, of each pixel of the image."""
        return self._spread(self.element_labels.astype(np.int32))

    @cached_property
    def weights(self) -> Floats:
        """The magnitude of the embedding, in the shape of `labels`."""
        return self._spread(np.abs(self.embedding).astype(np.float32))

    def members(self) -> list[tuple[Ints, Floats]]:
        """For each group in turn, its elements and their magnitudes, largest first."""
        magnitude = np.abs(self.embedding)
        order = np.lexsort((-magnitude.round(9), self.element_labels))
        return [(part, magnitude[part]) for part in np.split(order, np.bincount(self.element_labels).cumsum())[1:-1]]

    def _spread(self, values: np.ndarray) -> np.ndarray:
        return self.elements.paint(values) if isinstance(self.elements, Regions) else values
