"""The grouping stage for edgelets, and all stages in one call."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from grouper.contours import chain_labels, trace
from grouper.errors import GrouperError
from grouper.ess import ess_groups
from grouper.model import Affinity, Contour, Edgelets, Floats, Grouping, Ints

# A point picks a contour within this fraction of the scene's longer side.
NEAR = 0.05


def group_edgelets(
    affinity: Affinity,
    *,
    n_groups: int | None = None,
    alpha: float | None = None,
    dynamics: str = "active-set",
    at: tuple[float, float] | None = None,
) -> Grouping:
    """Peel groups off an edgelet affinity and trace each as a contour. The result has one label per edgelet.

    It stops by itself when only clutter is left, or after `n_groups`. `alpha` replaces the affinity's own, and
    `dynamics` is that of `ess_groups`. With `at`, only the contour that passes nearest to that x, y is kept.
    """
    node, element = affinity.node, affinity.element
    twin = np.arange(len(affinity.mass))
    by_element = np.argsort(element, kind="stable")
    shared = np.flatnonzero(np.diff(element[by_element]) == 0)
    forward, backward = node[by_element[shared]], node[by_element[shared + 1]]
    twin[forward], twin[backward] = backward, forward
    n_groups = (affinity.group_limit or None) if n_groups is None else n_groups
    alpha = affinity.alpha if alpha is None else alpha
    # SciPy turns so small a matrix into columns at once, and ours would have to be compiled.
    found = ess_groups(
        affinity.matrix.tocsc(), alpha=alpha, n_groups=n_groups, dynamics=dynamics, mass=affinity.mass, twin=twin
    )

    labels, weights = _by_edgelet(affinity, found)
    return _traced(affinity, replace(found, labels=labels, weights=weights), at)


def figure_edgelets(
    affinity: Affinity, *, method: str, threshold: float | None = None, at: tuple[float, float] | None = None
) -> Grouping:
    """Split a pairwise affinity into figure and ground by one of the `baseline_groups`.

    Each chain of the figure's edgelets is a group, and its payoff is its weight over the heaviest chain's.
    """
    from grouper.baselines import baseline_groups, uncertified

    if not affinity.group_limit:
        raise GrouperError(f"{method} is defined on a measure between single edgelets; use `affinity --pairwise`")
    labels, weights = _by_edgelet(affinity, baseline_groups(affinity.matrix, method=method, threshold=threshold))
    labels = chain_labels(affinity, labels > 0)
    totals = np.bincount(labels, weights, 1)[1:]
    found = uncertified(labels, weights / np.r_[1, totals][labels], totals / totals.max(initial=1e-300))
    return _traced(affinity, found, at)


def _by_edgelet(affinity: Affinity, found: Grouping) -> tuple[Ints, Floats]:
    """The labels and weights of nodes, handed on to their edgelets."""
    node, element = affinity.node, affinity.element
    labels, weights = np.zeros(len(affinity.edgelets), np.int64), np.zeros(len(affinity.edgelets))
    np.maximum.at(labels, element, found.labels[node])
    np.add.at(weights, element, found.weights[node] / np.bincount(node)[node])
    return labels, weights


def _traced(affinity: Affinity, found: Grouping, at: tuple[float, float] | None) -> Grouping:
    """Groups of edgelets with their saliences and contours."""
    edgelets, labels, strength = affinity.edgelets, found.labels, affinity.edgelets.strength
    if edgelets.shape is None:
        strength = strength / strength.max() if strength.any() else np.ones(len(strength))
    scores = found.cohesiveness * np.bincount(labels, strength)[1:] / np.bincount(labels)[1:]
    contours = trace(affinity, labels, scores)
    found = replace(found, scores=scores, contours=contours, edgelets=edgelets)
    return found if at is None else found.only(_label_at(contours, edgelets, *at))


def _label_at(contours: tuple[Contour, ...], edgelets: Edgelets, x: float, y: float) -> int:
    """The label of the nearest contour, or 0 if none is within `NEAR`."""
    left, top, width, height = edgelets.extent
    if not (left <= x <= left + width and top <= y <= top + height):
        span = f"x runs from {left:g} to {left + width:g} and y from {top:g} to {top + height:g}"
        raise GrouperError(f"the point {x:g},{y:g} is outside the scene, where {span}")
    distance, label = min(((contour.distance(x, y), contour.label) for contour in contours), default=(0, 0))
    return label if distance <= NEAR * max(width, height) else 0


def find_contours(source: ArrayLike | Edgelets) -> Grouping:
    """Run every stage at its defaults on an image or on edgelets."""
    from grouper.affinity import edgelet_affinity
    from grouper.elements import extract_edgelets

    return group_edgelets(edgelet_affinity(source if isinstance(source, Edgelets) else extract_edgelets(source)))
