"""The grouping stage, and all stages in one call."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from grouper.contours import trace
from grouper.errors import GrouperError
from grouper.ess import ess_groups
from grouper.model import Affinity, Edgelets, Grouping

METHODS = {"ess": ess_groups}


def group_edgelets(affinity: Affinity, *, method: str = "ess", n_groups: int | None = None) -> Grouping:
    """Peel groups off an edgelet affinity and trace each as a contour.

    It stops by itself when only clutter is left, or after `n_groups`. The result has one label per edgelet.
    """
    if method not in METHODS:
        raise GrouperError(f"unknown method {method!r}; choose from {', '.join(METHODS)}")
    edgelets, node, element = affinity.edgelets, affinity.node, affinity.element
    twin = np.arange(len(affinity.mass))
    by_element = np.argsort(element, kind="stable")
    shared = np.flatnonzero(np.diff(element[by_element]) == 0)
    forward, backward = node[by_element[shared]], node[by_element[shared + 1]]
    twin[forward], twin[backward] = backward, forward
    n_groups = (affinity.group_limit or None) if n_groups is None else n_groups
    found = METHODS[method](affinity.matrix, alpha=affinity.alpha, n_groups=n_groups, mass=affinity.mass, twin=twin)

    labels = np.zeros(len(edgelets), np.int64)
    np.maximum.at(labels, element, found.labels[node])
    weights = np.zeros(len(edgelets))
    np.add.at(weights, element, found.weights[node] / np.bincount(node)[node])
    strength = edgelets.strength
    if edgelets.shape is None:
        strength = strength / strength.max() if strength.any() else np.ones(len(strength))
    scores = found.cohesiveness * np.bincount(labels, strength)[1:] / np.bincount(labels)[1:]
    contours = trace(affinity, labels, scores)
    return replace(found, labels=labels, weights=weights, scores=scores, contours=contours, edgelets=edgelets)


def find_contours(source: ArrayLike | Edgelets) -> Grouping:
    """Run every stage at its defaults on an image or on edgelets."""
    from grouper.affinity import edgelet_affinity
    from grouper.elements import extract_edgelets

    return group_edgelets(edgelet_affinity(source if isinstance(source, Edgelets) else extract_edgelets(source)))
