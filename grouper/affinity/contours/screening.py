"""A quick look at a large table, for the places where a contour may be.

Competition is costly, and in plain clutter it finds nothing. Any contour holds some chain of likely links, and that
is cheap to look for.
"""

import numpy as np
from scipy.spatial import KDTree

from grouper.affinity.contours.clutter import local_density
from grouper.affinity.contours.links import LinkModel, Links, find_links
from grouper.geometry.neighbours import nearest
from grouper.model import Edgelets, Floats, Ints

NEIGHBOURS = 20
# A chain has up to this many links each way, and none with a lower likelihood ratio than this.
REACH, FAINTEST = 15, 0.02
# A chain of this many nats is worth a closer look. Clutter has one in some 4,000 edgelets, and a contour needs 15.
PROMISING = 8.0


def promising(edgelets: Edgelets, unit: Floats, odds: Floats, model: LinkModel) -> Ints:
    """The edgelets on promising chains. `odds` are each one's of being figure."""
    neighbours = nearest(edgelets.xy, NEIGHBOURS)
    density = local_density(edgelets.xy, neighbours, unit)
    links = find_links(model, edgelets, unit, neighbours, density)
    return np.flatnonzero(_best_chains(links, odds) > PROMISING)


def surroundings(xy: Floats, chosen: Ints, count: int) -> Ints:
    """Some points, and the `count` nearest to each, in order. A few stand for others that are next to them."""
    tree = KDTree(xy, balanced_tree=False, compact_nodes=False)
    is_near, is_done = np.zeros((2, len(xy)), bool)
    for point in chosen.tolist():
        if not is_done[point]:
            around = tree.query(xy[point], count)[1]
            is_near[around] = is_done[around[: count // 16]] = True
    is_near[chosen] = True
    return np.flatnonzero(is_near)


def _best_chains(links: Links, odds: Floats) -> Floats:
    """For each edgelet, the log likelihood ratio of the best chain through it."""
    ratio = links.ratio.sum(axis=1) * np.sqrt(odds[links.ends // 2].prod(axis=1))
    ends = links.ends[ratio > FAINTEST]
    leaving, entering = np.r_[ends, ends[:, ::-1]].T
    gain = np.tile(np.log(ratio[ratio > FAINTEST]), 2)

    # The best chain that leaves by each end. After a link it goes on from the far edgelet's other end.
    onward = np.zeros(2 * len(odds))
    for _ in range(REACH):
        np.maximum.at(onward, leaving, gain + onward[entering ^ 1])
    return onward[::2] + onward[1::2]
