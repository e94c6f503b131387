"""The main object in front of the rest: what is likely to be figure repels what is likely to be ground."""

import numpy as np
from scipy import sparse

from grouper.affinity.relations.figure_belief import figure_belief
from grouper.affinity.relations.ties import mutual, one_way
from grouper.model import Floats, Regions, Relations
from grouper.model.regions import PARTING

# Attraction across a border falls as exp(-STEEPNESS * boundary). Along the image's side it sums to SMOOTHNESS.
STEEPNESS, SMOOTHNESS = 6.0, 0.1
# If nothing is this likely to be figure, there is no object.
LEAST_BELIEF = 0.15


def figure(regions: Regions) -> Relations:
    """Neighbours attract, and elements that are likelier than the average to be figure repel the others.

    Each element's degree is in proportion to its area. The flow term of the criterion is then the correlation
    between the belief and the front group, and the attraction charges for an outline that follows no boundary.
    """
    n = len(regions)
    belief = figure_belief(regions)
    share = regions.area / regions.area.sum()
    across = SMOOTHNESS * regions.border * np.exp(-STEEPNESS * regions.boundary) / np.sqrt(regions.area.sum())
    attraction = mutual(n, regions.pairs, across)
    if regions.boundary.max(initial=0) < PARTING or np.ptp(belief) < LEAST_BELIEF:
        return Relations(attraction + sparse.diags_array(share), sparse.csr_array((n, n)), regions, 0.0, 1)

    repulsion = _downhill(belief - share @ belief, share)
    degree = attraction.sum(axis=1) + (repulsion.sum(axis=0) + repulsion.sum(axis=1)) / 2
    own = np.maximum((degree / share).max() * share - degree, 0)
    return Relations(attraction + sparse.diags_array(own), repulsion, regions, 0.0, 2)


def _downhill(lean: Floats, share: Floats) -> sparse.csr_array:
    """Ties that sum to 1, from the elements of positive `lean` to the rest. Each one's total follows lean * share.

    The flow between two groups depends on those totals alone, so about one tie for each element is enough.
    Both sides queue by their lean, which ties the doubtful on one side to the sure on the other.
    """
    order = np.argsort(lean)
    ground, likely = np.split(order, [np.count_nonzero(lean <= 0)])
    totals = [np.cumsum(np.abs(lean * share)[side]) for side in (likely, ground)]
    given, taken = (total / total[-1] for total in totals)
    marks = np.union1d(given, taken)
    front, back = likely[np.searchsorted(given, marks)], ground[np.searchsorted(taken, marks)]
    return one_way(len(lean), front, back, np.diff(marks, prepend=0))
