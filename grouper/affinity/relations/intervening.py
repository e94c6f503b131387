"""Attraction between touching regions, cut by the contours that run between them."""

import numpy as np
from scipy import sparse

from grouper.affinity.relations.pieces import Pieces
from grouper.affinity.relations.ties import inner, mutual
from grouper.model import MAX_GROUPS, Regions, Relations
from grouper.model.regions import PARTING

# Attraction falls as exp(-STEEPNESS * boundary).
STEEPNESS = 20.0


def intervening_contours(regions: Regions, level: float = PARTING) -> Relations:
    """Attraction alone. It suggests as many groups as the boundaries from `level` up enclose."""
    n, count = len(regions), len(Pieces(regions, level))
    ties = np.exp(-STEEPNESS * regions.boundary)
    if count > MAX_GROUPS:
        # That many cannot be asked for, but any number of components are groups.
        count, ties = 0, ties * (regions.boundary < level)
    attraction = mutual(n, regions.pairs, regions.border * ties) + inner(regions)
    return Relations(attraction, sparse.csr_array((n, n)), regions, 0.0, count)
