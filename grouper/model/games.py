"""A game over edgelets, and the equilibria of any game."""

from __future__ import annotations

from dataclasses import dataclass, replace
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np

from grouper.model.arrays import Bools, Floats, Ints, Strings
from grouper.model.edgelets import Edgelets

if TYPE_CHECKING:
    from scipy.sparse import csr_array


@dataclass(frozen=True, eq=False)
class Affinity:
    """A game over nodes that stand for edgelets. Its payoff matrix is ``matrix - alpha * diag(1 / mass)``.

    Attributes
    ----------
    matrix : sparse (k, k)
        ``matrix[i, j]`` is the support that node i receives from node j.
    alpha
        The recommended penalty: a group needs more than this much mass.
    group_limit
        How many groups to peel by default, or 0 for all that pay more than zero. A pairwise measure
        cannot tell when only clutter is left, so it takes one, as the paper does.
    mass : (k,)
        A node of mass m plays exactly as m identical nodes of mass 1 would.
    node, element : (p,)
        The map between nodes and edgelets, as pairs. A contour-level node holds a run of edgelets;
        the pairwise `wt` measure gives each edgelet two nodes, one for each direction.
    link_ends : (m, 2)
        The ends that each link joins. End 2i is the front of edgelet i, and end 2i + 1 its back.
    link_weight : (m,)
        From 0 to 1: the link's probability or, for a pairwise measure, its affinity.
    spacing : (n,)
        At each edgelet, the mean distance between neighbours on a contour, known or estimated.
    """

    matrix: csr_array
    alpha: float
    group_limit: int
    mass: Floats
    node: Ints
    element: Ints
    link_ends: Ints
    link_weight: Floats
    spacing: Floats
    edgelets: Edgelets


@dataclass(frozen=True, eq=False)
class Contour:
    """One group as an ordered polyline. A closed one repeats its first point at the end.

    Attributes
    ----------
    label
        The group's number in `Grouping.labels`.
    points : (p, 2)
    bridged : (p - 1,)
        For each segment, whether it completes a gap where there were no edgelets.
    salience
        From 0 to 1, on one scale for all images.
    width
        For a ridge, the median of its edgelets' widths.
    """

    label: int
    points: Floats
    bridged: Bools
    closed: bool
    salience: float
    width: float | None = None

    @property
    def length(self) -> float:
        """Length of the polyline, bridges included."""
        return float(self._steps().sum())

    @property
    def bridged_length(self) -> float:
        """The part of `length` that lies in bridges."""
        return float(self._steps()[self.bridged].sum())

    @property
    def area(self) -> float | None:
        """Enclosed area by the shoelace formula, or None for an open contour."""
        if not self.closed:
            return None
        x, y = (self.points - self.points[0]).T
        return abs(float(x[:-1] @ y[1:] - y[:-1] @ x[1:])) / 2

    def distance(self, x: float, y: float) -> float:
        """How near the polyline comes to a point."""
        offsets, steps = (x, y) - self.points, np.diff(self.points, axis=0, append=self.points[-1:])
        lengths = (steps**2).sum(axis=1)
        along = np.clip((offsets * steps).sum(axis=1) / np.where(lengths > 0, lengths, 1), 0, 1)
        return float(np.linalg.norm(offsets - along[:, None] * steps, axis=1).min())

    def stretches(self) -> list[tuple[bool, Floats]]:
        """The polyline cut where it enters or leaves a bridge, as (bridged, points) pairs."""
        if not len(self.bridged):
            return []
        starts = [0, *(np.flatnonzero(np.diff(self.bridged)) + 1)]
        stops = [*starts[1:], len(self.bridged)]
        return [(bool(self.bridged[a]), self.points[a : b + 1]) for a, b in zip(starts, stops, strict=True)]

    def _steps(self) -> Floats:
        return np.linalg.norm(np.diff(self.points, axis=0), axis=1)


@dataclass(frozen=True, eq=False)
class Grouping:
    """Groups in the order in which they were peeled off or, if they overlap, from the most cohesive down.

    Attributes
    ----------
    labels : (n,)
        The group of each edgelet or matrix row: 0 for ground, else 1 to k. Where groups overlap, the first.
    weights : (n,)
        Each element's share of that group's equilibrium; 0 for one that was only assigned to it.
    scores : (k,)
        Salience: the cohesiveness, times the mean strength if the elements are edgelets.
    status, reason : (k,)
        "ess" for a certified evolutionary stable strategy; "nash" for any other equilibrium, with the reason.
        A baseline's groups are "uncertified".
    cohesiveness : (k,)
        The payoff that every member earns at the equilibrium.
    margin : (k,)
        That payoff less the best outsider's; infinite if no outsider was left.
    contours, edgelets
        One contour for each group, and the elements, if they are edgelets.
    names : (n,)
        The nodes' names, if they have any.
    overlap : sparse (k, n)
        If groups may overlap, each one's weights.
    set_aside : (m,)
        If one group was picked out of a peeling, the elements that had left the game before it.
    """

    labels: Ints
    weights: Floats
    scores: Floats
    status: Strings
    reason: Strings
    cohesiveness: Floats
    margin: Floats
    contours: tuple[Contour, ...] = ()
    edgelets: Edgelets | None = None
    names: Strings | None = None
    overlap: csr_array | None = None
    set_aside: Ints | None = None

    def __len__(self) -> int:
        return len(self.scores)

    def members(self) -> list[tuple[Ints, Floats]]:
        """For each group in turn, its elements and their weights, heaviest first."""
        element = np.flatnonzero(self.labels if self.overlap is None else (self.labels > 0) & (self.weights == 0))
        group, weight = self.labels[element] - 1, self.weights[element]
        if self.overlap is not None:
            held = self.overlap.tocoo()
            group, element, weight = np.r_[group, held.row], np.r_[element, held.col], np.r_[weight, held.data]
        order = np.lexsort((element, -weight.round(12), group))
        element, weight, stops = element[order], weight[order], np.bincount(group, minlength=len(self)).cumsum()
        return [(element[start:stop], weight[start:stop]) for start, stop in pairwise([0, *stops.tolist()])]

    def only(self, label: int) -> Grouping:
        """One group of a peeling, renumbered 1, with its certificate as it was. Label 0 gives no group."""
        one, inside = slice(max(label - 1, 0), label), (self.labels == label) & (label > 0)
        return replace(
            self,
            labels=inside.astype(np.int64),
            weights=self.weights * inside,
            contours=tuple(replace(contour, label=1) for contour in self.contours[one]),
            set_aside=np.flatnonzero((self.labels > 0) & (self.labels < label)),
            **{name: getattr(self, name)[one] for name in PER_GROUP},
        )


PER_GROUP = ("scores", "status", "reason", "cohesiveness", "margin")
