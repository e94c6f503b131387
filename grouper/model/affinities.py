"""What the elements of a scene think of one another: a game for `ess`, or attraction and repulsion for `phase`."""

from dataclasses import dataclass, replace
from typing import ClassVar, Self

lazy from scipy.sparse import csr_array

from grouper.model.arrays import Floats, Ints
from grouper.model.edgelets import Edgelets
from grouper.model.regions import Regions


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

    stage: ClassVar[str] = "affinity"
    kind: ClassVar[str] = "links"

    @property
    def elements(self) -> Edgelets:
        """What the result is about."""
        return self.edgelets

    def with_elements(self, elements: Edgelets) -> Self:
        """The same result about a changed copy of its elements."""
        return replace(self, edgelets=elements)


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

    stage: ClassVar[str] = "affinity"
    kind: ClassVar[str] = "relations"

    def with_elements(self, elements: Edgelets | Regions) -> Self:
        """The same result about a changed copy of its elements."""
        return replace(self, elements=elements)
