"""Affinities between edgelets: the contour-level game, or the papers' pairwise measures."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from grouper.affinity import from_image, from_table, hh, wt
from grouper.affinity.neighbours import representatives, rough_spacing
from grouper.affinity.pairwise import Formula, directed_matrix, undirected
from grouper.affinity.reach import contour_game
from grouper.errors import GrouperError
from grouper.model import Affinity, Edgelets, Floats

# The evidence, in nats, that a contour needs to be more than a chance alignment.
ALPHA = 15.0


class Measure(NamedTuple):
    """A measure's smooth steps for the contour level, and its pairwise formula."""

    bends: Floats
    formula: Formula
    directed: bool
    symmetrised: bool = False


MEASURES = {
    "wt": Measure(wt.BENDS, wt.transition, directed=True),
    "hh": Measure(hh.BENDS, hh.cocircularity, directed=False),
    "wt-sym": Measure(wt.BENDS, wt.transition, directed=False, symmetrised=True),
}


def edgelet_affinity(edgelets: Edgelets, *, measure: str = "wt", pairwise: bool = False) -> Affinity:
    """The sparse game whose equilibria are the contours among `edgelets`.

    Parameters
    ----------
    measure
        "wt" (Williams and Thornber), "hh" (Hérault and Horaud) or "wt-sym" (the first, made symmetric).
    pairwise
        Stop at the measure between single edgelets, as the papers do. Its groups are a few
        neighbours each, not whole contours.
    """
    if measure not in MEASURES:
        raise GrouperError(f"unknown measure {measure!r}; choose from {', '.join(MEASURES)}")
    return (_pairwise if pairwise else _contour_level)(edgelets, MEASURES[measure])


def _contour_level(edgelets: Edgelets, measure: Measure) -> Affinity:
    tabled = edgelets.spacing is None
    owner = representatives(edgelets) if tabled else np.arange(len(edgelets))
    kept, owner = np.unique(owner, return_inverse=True)
    linked = edgelets.subset(kept)
    beliefs, spacing = (from_table if tabled and len(kept) > 1 else from_image).infer(linked, measure.bends)
    matrix, mass, node = contour_game(beliefs, linked.xy)
    if measure.symmetrised:
        matrix = matrix.maximum(matrix.T).tocsr()
    element = np.flatnonzero(node[owner] >= 0)
    ends = 2 * kept[beliefs.ends // 2] + beliefs.ends % 2
    return Affinity(
        matrix, ALPHA, 0, mass, node[owner[element]], element, ends, beliefs.probability, spacing[owner], edgelets
    )


def _pairwise(edgelets: Edgelets, measure: Measure) -> Affinity:
    spacing = np.full(len(edgelets), edgelets.spacing) if edgelets.spacing else rough_spacing(edgelets.xy)
    directed = directed_matrix(edgelets, measure.formula, spacing)
    entries = directed.tocoo()
    # A walk leaves node k by end k and enters it by the other. Each link also appears in reverse.
    once = entries.col // 2 < entries.row // 2
    ends = np.c_[entries.col[once], entries.row[once] ^ 1].astype(np.int64)
    matrix = directed if measure.directed else undirected(directed)
    node = np.arange(matrix.shape[0])
    element = node // 2 if measure.directed else node
    return Affinity(matrix, 0.0, 1, np.ones(len(node)), node, element, ends, entries.data[once], spacing, edgelets)
