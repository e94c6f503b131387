"""Separate objects, such as cells, and the two stages that lead to them."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar, Self

import numpy as np
lazy from scipy.sparse import csr_array

from grouper.model.arrays import Bools, Floats, Ints, Strings
from grouper.model.groupings import PER_GROUP
from grouper.model.units import PixelSize

# Fragments that are at least this likely to be together support each other fully.
LIKELY = 0.5


@dataclass(frozen=True, eq=False)
class Fragments:
    """Pieces of an image that look like parts of objects. An object is one fragment, or several that touch.

    Attributes
    ----------
    fragments : (height, width)
        At each pixel, the fragment's number from 1, or 0 for ground.
    belief : (n,)
        The mean probability, over a fragment's pixels, of lying inside an object.
    evidence : (n,)
        How much speaks for the fragment, in nats: the sum of its pixels' log odds of lying inside an object,
        and less if that object has no clear rim.
    pairs, together : (m, 2), (m,)
        Fragments that touch, numbered from 0, and how likely the two are parts of one object.
    pixel
        The physical size of a pixel, if it is known.
    """

    fragments: Ints
    belief: Floats
    evidence: Floats
    pairs: Ints
    together: Floats
    pixel: PixelSize | None = None

    stage: ClassVar[str] = "regions"
    kind: ClassVar[str] = "fragments"
    from_image: ClassVar[bool] = True

    def __len__(self) -> int:
        return len(self.belief)

    @property
    def shape(self) -> tuple[int, int]:
        """The image's height and width."""
        return self.fragments.shape[0], self.fragments.shape[1]

    @property
    def extent(self) -> tuple[float, float, float, float]:
        """Left, top, width and height of the image."""
        return -0.5, -0.5, self.shape[1], self.shape[0]

    @property
    def elements(self) -> Self:
        """What the result is about."""
        return self

    def with_elements(self, elements: Self) -> Self:
        """A changed copy takes the place of the whole result."""
        return elements


@dataclass(frozen=True, eq=False)
class Contacts:
    """A game over fragments. Its payoff matrix is ``matrix - alpha * diag(1 / evidence)``.

    Attributes
    ----------
    matrix : sparse (n, n)
        The support between two fragments: 1 within what is likely one object, and less across a wall.
    alpha
        The evidence that an object needs.
    """

    matrix: csr_array
    alpha: float
    elements: Fragments

    stage: ClassVar[str] = "affinity"
    kind: ClassVar[str] = "contacts"

    def with_elements(self, elements: Fragments) -> Self:
        """The same result about a changed copy of its elements."""
        return replace(self, elements=elements)


@dataclass(frozen=True, eq=False)
class Objects:
    """Separate objects on a ground, numbered in the order in which a reader meets them, from the top left.

    Attributes
    ----------
    element_labels : (n,)
        Each fragment's object from 1, or 0 if it is ground.
    scores : (k,)
        From 0 to 1: the object's payoff times its mean belief.
    status, reason, cohesiveness, margin : (k,)
        Its certificate, as in `Grouping`.
    """

    element_labels: Ints
    scores: Floats
    status: Strings
    reason: Strings
    cohesiveness: Floats
    margin: Floats
    elements: Fragments

    stage: ClassVar[str] = "groups"
    kind: ClassVar[str] = "objects"
    names: ClassVar[None] = None

    def __len__(self) -> int:
        return len(self.scores)

    @cached_property
    def labels(self) -> Ints:
        """At each pixel of the image, its object from 1, or 0 for ground."""
        return np.r_[0, self.element_labels].astype(np.int32)[self.elements.fragments]

    def with_elements(self, elements: Fragments) -> Self:
        """The same result about a changed copy of its elements."""
        return replace(self, elements=elements)

    def subset(self, chosen: Ints | Bools) -> Self:
        """The objects that a mask picks, or that an index from 0 lists, renumbered. The rest become ground."""
        kept = np.arange(len(self))[chosen]
        numbers = np.zeros(len(self) + 1, np.int64)
        numbers[kept + 1] = np.arange(1, len(kept) + 1)
        figures = {name: getattr(self, name)[kept] for name in PER_GROUP}
        return replace(self, element_labels=numbers[self.element_labels], **figures)
