"""Groups of edgelets, each traced as a line."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress
from typing import ClassVar, Self

import numpy as np

from grouper.model.arrays import Bools, Floats
from grouper.model.edgelets import Edgelets
from grouper.model.groupings import Grouping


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
    front
        For a boundary in a picture, the probability that the nearer side is on the right, as one follows the points
        on screen with y down. A closed contour runs clockwise there, so that side is its inside.
    """

    label: int
    points: Floats
    bridged: Bools
    closed: bool
    salience: float
    width: float | None = None
    front: float | None = None

    @cached_property
    def length(self) -> float:
        """Length of the polyline, bridges included."""
        return float(self._steps.sum())

    @cached_property
    def bridged_length(self) -> float:
        """The part of `length` that lies in bridges."""
        return float(self._steps[self.bridged].sum())

    @cached_property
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

    @cached_property
    def _steps(self) -> Floats:
        return np.linalg.norm(np.diff(self.points, axis=0), axis=1)


@dataclass(frozen=True, eq=False, kw_only=True)
class Contours(Grouping):
    """A `Grouping` of edgelets.

    Attributes
    ----------
    contours
        One for each group, in the order of the labels.
    edgelets
        What was grouped.
    """

    contours: tuple[Contour, ...]
    edgelets: Edgelets

    kind: ClassVar[str] = "contours"

    @property
    def elements(self) -> Edgelets:
        """What the result is about."""
        return self.edgelets

    def with_elements(self, elements: Edgelets) -> Self:
        """The same result about a changed copy of its elements."""
        return replace(self, edgelets=elements)

    def subset(self, chosen: Bools) -> Self:
        """The contours that a mask picks, renumbered."""
        kept = enumerate(compress(self.contours, chosen), 1)
        return replace(super().subset(chosen), contours=tuple(replace(contour, label=label) for label, contour in kept))
