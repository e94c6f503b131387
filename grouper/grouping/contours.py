"""The grouping stage for edgelets, and all stages in one call."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from grouper.arguments import checks_arguments
from grouper.errors import GrouperError
from grouper.geometry.tracing import chain_labels, trace
from grouper.grouping.sides import with_voted_front
from grouper.model import Affinity, Contour, Contours, Edgelets, Floats, Grouping, Ints
from grouper.model.arrays import as_floats
from grouper.solvers.ess import ess_groups
lazy from grouper.affinity.contours import walk_affinity
lazy from grouper.elements.boundaries import extract_edgelets
lazy from grouper.solvers.baselines import baseline_groups, uncertified

# A point picks a contour within this fraction of the scene's longer side.
NEAR = 0.05


@checks_arguments
def group_edgelets(
    affinity: Affinity,
    *,
    n_groups: int | None = None,
    alpha: float | None = None,
    dynamics: str = "active-set",
    at: tuple[float, float] | None = None,
) -> Contours:
    """Peel groups off an edgelet affinity, and trace each as a contour.

    Parameters
    ----------
    affinity
        From `edgelet_affinity`.
    n_groups
        Stop after this many. By default it stops when only clutter is left.
    alpha
        The evidence that a contour needs, in the place of the affinity's own.
    dynamics
        As for `ess_groups`.
    at
        Keep only the contour that passes nearest to this x and y.

    Returns
    -------
    Contours
        With one label for each edgelet.

    Examples
    --------
    >>> edgelets, _ = grouper.synthesize("square")
    >>> found = grouper.group_edgelets(grouper.edgelet_affinity(edgelets), n_groups=1)
    >>> found.contours[0].closed
    True
    """
    twin = _twins(affinity)
    n_groups = (affinity.group_limit or None) if n_groups is None else n_groups
    alpha = affinity.alpha if alpha is None else alpha
    found = ess_groups(
        affinity.matrix, alpha=alpha, n_groups=n_groups, dynamics=dynamics, mass=affinity.mass, twin=twin
    )

    labels, weights = _by_edgelet(affinity, found)
    return _traced(affinity, replace(found, labels=labels, weights=weights), at)


@checks_arguments
def figure_edgelets(
    affinity: Affinity, *, method: str, threshold: float | None = None, at: tuple[float, float] | None = None
) -> Contours:
    """Split a pairwise affinity into figure and ground by one of the `baseline_groups`.

    Each chain of the figure's edgelets is a group, and its payoff is its weight over the heaviest chain's.

    Parameters
    ----------
    affinity
        From `edgelet_affinity` with ``pairwise=True``.
    method, threshold
        As for `baseline_groups`.
    at
        Keep only the contour that passes nearest to this x and y.

    Returns
    -------
    Contours

    Examples
    --------
    >>> edgelets, truth = grouper.synthesize("circle")
    >>> affinity = grouper.edgelet_affinity(edgelets, pairwise=True)
    >>> grouper.figure_edgelets(affinity, method="closed-walk").labels.shape == truth.shape
    True
    """
    if not affinity.group_limit:
        raise GrouperError(f"{method} is defined on a measure between single edgelets; use `affinity --pairwise`")
    labels, weights = _by_edgelet(affinity, baseline_groups(affinity.matrix, method=method, threshold=threshold))
    labels = chain_labels(affinity, labels > 0)
    totals = np.bincount(labels, weights, 1)[1:]
    found = uncertified(labels, weights / np.r_[1, totals][labels], totals / totals.max(initial=1e-300))
    return _traced(affinity, found, at)


def _twins(affinity: Affinity) -> Ints:
    """For each node, the one that holds the same edgelet in the other direction, or else itself."""
    twin = np.arange(len(affinity.mass))
    by_element = np.argsort(affinity.element, kind="stable")
    shared = np.flatnonzero(np.diff(affinity.element[by_element]) == 0)
    forward = affinity.node[by_element[shared]]
    backward = affinity.node[by_element[shared + 1]]
    twin[forward], twin[backward] = backward, forward
    return twin


def _by_edgelet(affinity: Affinity, found: Grouping) -> tuple[Ints, Floats]:
    """The labels and weights of nodes, handed on to their edgelets."""
    node, element = affinity.node, affinity.element
    labels, weights = np.zeros(len(affinity.edgelets), np.int64), np.zeros(len(affinity.edgelets))
    np.maximum.at(labels, element, found.labels[node])
    np.add.at(weights, element, found.weights[node] / np.bincount(node)[node])
    return labels, weights


def _traced(affinity: Affinity, found: Grouping, at: tuple[float, float] | None) -> Contours:
    """Groups of edgelets with their saliences and contours."""
    edgelets, labels, strength = affinity.edgelets, found.labels, affinity.edgelets.strength
    if not edgelets.from_image:
        strength = strength / strength.max() if strength.any() else np.ones(len(strength))
    scores = found.cohesiveness * np.bincount(labels, strength)[1:] / np.bincount(labels)[1:]
    contours = trace(affinity, labels, scores)
    traced = with_voted_front(Contours(**vars(replace(found, scores=scores)), contours=contours, edgelets=edgelets))
    return traced if at is None else traced.only(_label_at(contours, edgelets, at))


def _label_at(contours: tuple[Contour, ...], edgelets: Edgelets, at: tuple[float, float]) -> int:
    """The label of the nearest contour, or 0 if none is within `NEAR`."""
    point = as_floats(at, "at")
    if point.shape != (2,):
        raise GrouperError("at must be two numbers, x and y")
    x, y = point.tolist()
    left, top, width, height = edgelets.extent
    if not (left <= x <= left + width and top <= y <= top + height):
        span = f"x runs from {left:g} to {left + width:g} and y from {top:g} to {top + height:g}"
        raise GrouperError(f"the point {x:g},{y:g} is outside the scene, where {span}")
    distance, label = min(((contour.distance(x, y), contour.label) for contour in contours), default=(0, 0))
    return label if distance <= NEAR * max(width, height) else 0


@checks_arguments
def find_contours(source: ArrayLike | Edgelets) -> Contours:
    """Find contours, with every stage at its defaults.

    Parameters
    ----------
    source
        An image as a (height, width) or (height, width, 3) array, or `Edgelets`.

    Returns
    -------
    Contours

    Examples
    --------
    >>> y, x = np.mgrid[-40:40, -40:40]
    >>> disc = np.hypot(x, y) < 25
    >>> (outline,) = grouper.find_contours(disc).contours
    >>> outline.closed, round((outline.area / np.pi) ** 0.5)
    (True, 25)
    """
    edgelets = source if isinstance(source, Edgelets) else extract_edgelets(source)
    return group_edgelets(walk_affinity(edgelets))
