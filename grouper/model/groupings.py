"""The equilibria of a game."""

import math
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import ClassVar, Self

import numpy as np
lazy from scipy.sparse import csr_array

from grouper.model.arrays import Bools, Floats, Ints, Strings
from grouper.model.edgelets import Edgelets
from grouper.model.nodes import Nodes

# The arrays that have one value for each group.
PER_GROUP = ("scores", "status", "reason", "cohesiveness", "margin")
# A group beats chance if its evidence is at least this: chance has its like in at most one network of ten.
LEAST_EVIDENCE = math.log(10)


@dataclass(frozen=True, eq=False)
class Grouping:
    """Groups in the order in which they were peeled off or, if they overlap, from the most cohesive down.

    Attributes
    ----------
    labels : (n,)
        The group of each edgelet or matrix row: 0 for ground, else 1 to k. Where groups overlap, the first.
    weights : (n,)
        Each element's share of that group's equilibrium; 0 for one that only follows it.
    scores : (k,)
        Salience: the cohesiveness, times the mean strength if the elements are edgelets.
    status, reason : (k,)
        "ess" for a certified evolutionary stable strategy; "nash" for any other equilibrium, with the reason.
        A baseline's groups are "uncertified".
    cohesiveness : (k,)
        The payoff that every member earns at the equilibrium.
    margin : (k,)
        That payoff less the best outsider's; infinite if no outsider was left.
    names : (n,)
        The nodes' names, if they have any.
    overlap : sparse (k, n)
        If groups may overlap, each one's weights.
    set_aside : (m,)
        If one group was picked out of a peeling, the elements that had left the game before it. If the scale was chosen
        from the data, those of the equilibria that are no group's core.
    evidence : (k,)
        For a user's matrix or table, in nats: chance makes so tight a group at most about once in e ** evidence tries.
    alpha
        For a user's matrix or table: the penalty that was played, unless there was no structure to play for.
    sources
        For a directed matrix, where the sources of its links were read from, as in `Network`.
    """

    labels: Ints
    weights: Floats
    scores: Floats
    status: Strings
    reason: Strings
    cohesiveness: Floats
    margin: Floats
    names: Strings | None = None
    overlap: csr_array | None = None
    set_aside: Ints | None = None
    evidence: Floats | None = None
    alpha: float | None = None
    sources: str = ""

    stage: ClassVar[str] = "groups"
    kind: ClassVar[str] = "members"

    def __len__(self) -> int:
        return len(self.scores)

    @property
    def elements(self) -> Nodes | Edgelets:
        """What the result is about."""
        return Nodes(len(self.labels))

    def members(self) -> list[tuple[Ints, Floats]]:
        """For each group in turn, its elements and their weights, heaviest first."""
        group, element, weight = self._memberships()
        order = np.lexsort((element, -weight.round(12), group))
        element, weight = element[order], weight[order]
        stops = np.bincount(group, minlength=len(self)).cumsum()
        return [(element[start:stop], weight[start:stop]) for start, stop in pairwise([0, *stops.tolist()])]

    def membership(self) -> csr_array:
        """The (k, n) matrix whose row g marks the elements of group g + 1."""
        group, element, _ = self._memberships()
        return csr_array((np.ones(len(group)), (group, element)), shape=(len(self), len(self.labels)))

    def _memberships(self) -> tuple[Ints, Ints, Floats]:
        """Every pair of a group, counted from 0, and an element in it, with the element's weight there."""
        if self.overlap is None:
            element = np.flatnonzero(self.labels)
            return self.labels[element] - 1, element, self.weights[element]
        held = self.overlap.tocoo()
        assigned = np.flatnonzero((self.labels > 0) & (self.weights == 0))
        group = np.r_[self.labels[assigned] - 1, held.row]
        return group, np.r_[assigned, held.col], np.r_[self.weights[assigned], held.data]

    def subset(self, chosen: Bools) -> Self:
        """The groups of a peeling that a mask picks, renumbered, with their certificates as they were."""
        numbers = np.r_[0, chosen.cumsum() * chosen]
        labels = numbers[self.labels]
        figures = {name: getattr(self, name)[chosen] for name in PER_GROUP}
        if self.evidence is not None:
            figures["evidence"] = self.evidence[chosen]
        return replace(self, labels=labels, weights=self.weights * (labels > 0), **figures)

    def first(self, count: int) -> Self:
        """The first groups of a peeling."""
        return self.subset(np.arange(len(self)) < count)

    def only(self, label: int) -> Self:
        """One group of a peeling, renumbered 1, and the elements that had left before it. Label 0 gives no group."""
        one = self.subset(np.arange(1, len(self) + 1) == label)
        earlier = np.flatnonzero((self.labels < label) & (self.weights > 0))
        return replace(one, set_aside=earlier if self.set_aside is None else np.union1d(earlier, self.set_aside))
