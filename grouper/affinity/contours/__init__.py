"""Affinities between edgelets: the contour-level game, or the papers' pairwise measures."""

from typing import NamedTuple

import numpy as np

from grouper.affinity.contours import from_image, from_table, hh, wt
from grouper.affinity.contours.pairwise import Formula, directed_matrix, undirected
from grouper.affinity.contours.reach import contour_game
from grouper.geometry.neighbours import representatives, rough_spacing
from grouper.model import Affinity, Edgelets, Floats

# The evidence, in nats, that a contour needs to be more than a chance alignment.
ALPHA = 15.0


class Measure(NamedTuple):
    """A measure's smooth steps for the contour level, and its pairwise formula."""

    bends: Floats
    formula: Formula
    directed: bool
    symmetrised: bool = False


def walk_affinity(edgelets: Edgelets, pairwise: bool = False) -> Affinity:
    """By Williams and Thornber's random walk."""
    return _affinity(edgelets, Measure(wt.BENDS, wt.transition, directed=True), pairwise)


def symmetric_walk_affinity(edgelets: Edgelets, pairwise: bool = False) -> Affinity:
    """By the same walk, with the greater of the two directions for both."""
    return _affinity(edgelets, Measure(wt.BENDS, wt.transition, directed=False, symmetrised=True), pairwise)


def circle_affinity(edgelets: Edgelets, pairwise: bool = False) -> Affinity:
    """By Hérault and Horaud's cocircularity."""
    return _affinity(edgelets, Measure(hh.BENDS, hh.cocircularity, directed=False), pairwise)


def _affinity(edgelets: Edgelets, measure: Measure, pairwise: bool) -> Affinity:
    return _pairwise(edgelets, measure) if pairwise else _contour_level(edgelets, measure)


def _contour_level(edgelets: Edgelets, measure: Measure) -> Affinity:
    owner = np.arange(len(edgelets)) if edgelets.from_image else representatives(edgelets)
    kept, owner = np.unique(owner, return_inverse=True)
    linked = edgelets.subset(kept)
    # A table's spacing and noise are estimated from it, which takes two edgelets at least.
    infer = from_image.infer if edgelets.from_image or len(kept) < 2 else from_table.infer
    beliefs, spacing = infer(linked, measure.bends)
    matrix, mass, node = contour_game(beliefs, linked.xy)
    if measure.symmetrised:
        matrix = matrix.maximum(matrix.T).tocsr()
    element = np.flatnonzero(node[owner] >= 0)
    ends = 2 * kept[beliefs.ends // 2] + beliefs.ends % 2
    return Affinity(
        matrix, ALPHA, 0, mass, node[owner[element]], element, ends, beliefs.probability, spacing[owner], edgelets
    )


def _pairwise(edgelets: Edgelets, measure: Measure) -> Affinity:
    spacing = edgelets.spacings if edgelets.spacing else rough_spacing(edgelets.xy)
    directed = directed_matrix(edgelets, measure.formula, spacing)
    entries = directed.tocoo()
    # A walk leaves node k by end k and enters it by the other. Each link also appears in reverse.
    once = entries.col // 2 < entries.row // 2
    ends = np.c_[entries.col[once], entries.row[once] ^ 1].astype(np.int64)
    matrix = directed if measure.directed else undirected(directed)
    node = np.arange(matrix.shape[0])
    element = node // 2 if measure.directed else node
    return Affinity(matrix, 0.0, 1, np.ones(len(node)), node, element, ends, entries.data[once], spacing, edgelets)
