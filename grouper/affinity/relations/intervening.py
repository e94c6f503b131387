"""Attraction between touching regions, cut by the contours that run between them."""

import numpy as np
from scipy import sparse

from grouper.affinity.relations.ties import inner, mutual
from grouper.model import MAX_GROUPS, Ints, Regions, Relations

# Attraction falls as exp(-STEEPNESS * boundary).
STEEPNESS = 20.0
# Boundaries from this level up separate the regions that a person would draw.
LEVEL = 0.47


def intervening_contours(regions: Regions) -> Relations:
    """Attraction alone. It suggests as many groups as the strong boundaries enclose."""
    n, count, ties = len(regions), int(enclosed(regions).max()) + 1, np.exp(-STEEPNESS * regions.boundary)
    if count > MAX_GROUPS:
        # That many cannot be asked for, but any number of components are groups.
        count, ties = 0, ties * (regions.boundary < LEVEL)
    attraction = mutual(n, regions.pairs, regions.border * ties) + inner(regions)
    return Relations(attraction, sparse.csr_array((n, n)), regions, 0.0, count)


def enclosed(regions: Regions) -> Ints:
    """For each element, the piece that strong boundaries put it in."""
    return regions.joined(regions.boundary < LEVEL)
