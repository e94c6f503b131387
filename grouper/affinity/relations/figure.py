"""The main object in front of the rest: the frame is behind, and what contours enclose is in front."""

import numpy as np
from scipy import sparse

from grouper.affinity.relations.figure_features import context, describe
from grouper.affinity.relations.ties import mutual
from grouper.errors import GrouperError
from grouper.imaging.perceptron import fitted
from grouper.model import Floats, Regions, Relations

# Every pair of superpixels is compared.
MOST_SUPERPIXELS = 4_100
# Attraction across a border falls as exp(-STEEPNESS * boundary), and is worth SMOOTHNESS times the image's side.
STEEPNESS, SMOOTHNESS = 6.0, 0.1
# An image whose boundaries are all weaker than this has no object.
LEAST_BOUNDARY = 0.3


def figure(regions: Regions) -> Relations:
    """Neighbours attract, and each superpixel repels those that are less likely than itself to be figure."""
    n, area = len(regions), regions.area
    if n > MOST_SUPERPIXELS:
        raise GrouperError(f"{n:,} elements are too many to find an object in; use superpixels, or a larger --scale")
    first = fitted("figure")(describe(regions))
    belief = _focused(regions, fitted("figure.context")(context(regions, first)) ** 1.2)
    share = area / area.sum()
    repulsion = np.maximum(belief[:, None] - belief, 0) * np.outer(share, share)
    repulsion /= repulsion.sum() or 1
    across = SMOOTHNESS * regions.border * np.exp(-STEEPNESS * regions.boundary) / np.sqrt(area.sum())
    attraction = mutual(n, regions.pairs, across) + sparse.diags_array(3 * share)
    outlined = regions.boundary.max(initial=0) >= LEAST_BOUNDARY
    return Relations(attraction, sparse.csr_array(repulsion), regions, 0.0, 2 if outlined else 1)


def _focused(regions: Regions, belief: Floats) -> Floats:
    """The belief, lowered in islands of figure that hold less than half as much of it as the largest."""
    likely = belief > 0.45 * belief.max()
    island = regions.joined(likely[regions.pairs].all(axis=1))
    held = np.bincount(island, regions.area * belief * likely)
    return np.where(likely, belief * np.sqrt(np.minimum(2 * held / (held.max() or 1), 1))[island], belief)
