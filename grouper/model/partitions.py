"""The ordered partitions that the phase method gives."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar, Self

import numpy as np

from grouper.model.arrays import Complexes, Floats, Ints, Strings
from grouper.model.edgelets import Edgelets
from grouper.model.nodes import Nodes
from grouper.model.regions import Regions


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
    names : (n,)
        A matrix's node names, if it has any.
    evidence : (k,)
        For a user's matrix or table, in nats: chance makes so tight a group at most about once in e ** evidence tries.
    directed
        Whether any relation is directed, so that the phases rank the elements.
    sources
        For a directed matrix, where the sources of its links were read from, as in `Network`.
    """

    element_labels: Ints
    embedding: Complexes
    scores: Floats
    status: Strings
    criterion: float
    eigenvalue: float
    names: Strings | None = None
    evidence: Floats | None = None
    directed: bool = False
    sources: str = ""

    stage: ClassVar[str] = "groups"
    kind: ClassVar[str] = "camps"

    def __len__(self) -> int:
        return len(self.scores)

    @property
    def elements(self) -> Nodes | Edgelets | Regions:
        """What the result is about."""
        return Nodes(len(self.element_labels))

    def of(self, elements: Edgelets | Regions) -> Partition:
        """This partition of a matrix's rows, as one of the elements that the rows stand for."""
        shared = self.element_labels, self.embedding, self.scores, self.status, self.criterion, self.eigenvalue
        if isinstance(elements, Regions):
            return Segmentation(*shared, directed=self.directed, regions=elements)
        return EdgeletPartition(*shared, directed=self.directed, edgelets=elements)

    @cached_property
    def labels(self) -> Ints:
        """The group of each edgelet or matrix row or, for regions, of each pixel of the image."""
        return self._spread(self.element_labels.astype(np.int32))

    @cached_property
    def weights(self) -> Floats:
        """The magnitude of the embedding, in the shape of `labels`."""
        return self._spread(np.abs(self.embedding).astype(np.float32))

    @property
    def ranks(self) -> Ints:
        """Each element's place by phase, from 1 at the front. Equals share a place, and the untied are last."""
        behind = np.where(self.embedding != 0, -np.angle(self.embedding).round(9), np.inf)
        return np.searchsorted(np.sort(behind), behind) + 1

    def members(self) -> list[tuple[Ints, Floats]]:
        """For each group in turn, its elements and their magnitudes, largest first."""
        magnitude = np.abs(self.embedding)
        order = np.lexsort((-magnitude.round(9), self.element_labels))
        stops = np.bincount(self.element_labels).cumsum()
        return [(part, magnitude[part]) for part in np.split(order, stops)[1:-1]]

    def _spread(self, values: np.ndarray) -> np.ndarray:
        return values


@dataclass(frozen=True, eq=False, kw_only=True)
class EdgeletPartition(Partition):
    """A `Partition` of edgelets, such as the bars of a display in which some pop out."""

    edgelets: Edgelets

    kind: ClassVar[str] = "popout"

    @property
    def elements(self) -> Edgelets:
        """What the result is about."""
        return self.edgelets

    def with_elements(self, elements: Edgelets) -> Self:
        """The same result about a changed copy of its elements."""
        return replace(self, edgelets=elements)


@dataclass(frozen=True, eq=False, kw_only=True)
class Segmentation(Partition):
    """A `Partition` of the tiles of an image. Its `labels` and `weights` have the image's shape."""

    regions: Regions

    kind: ClassVar[str] = "regions"

    @property
    def elements(self) -> Regions:
        """What the result is about."""
        return self.regions

    def with_elements(self, elements: Regions) -> Self:
        """The same result about a changed copy of its elements."""
        return replace(self, regions=elements)

    def _spread(self, values: np.ndarray) -> np.ndarray:
        return self.regions.paint(values)
