"""The main object in front of the rest: the frame is behind, and what contours enclose is in front."""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import dijkstra
from scipy.spatial.distance import cdist

from grouper.cues.ties import mutual
from grouper.errors import GrouperError
from grouper.model import Floats, Regions, Relations
from grouper.model.regions import joined
from grouper.perceptron import fitted

# Every pair of superpixels is compared.
MOST_SUPERPIXELS = 4_100
# Attraction across a border falls as exp(-STEEPNESS * boundary), and is worth SMOOTHNESS times the image's side.
STEEPNESS, SMOOTHNESS = 4.0, 0.06
# An image whose boundaries are all weaker than this has no object.
LEAST_BOUNDARY = 0.3


def figure(regions: Regions) -> Relations:
    """Neighbours attract, and each superpixel repels those that are less likely than itself to be figure."""
    n, area = len(regions), regions.area
    if n > MOST_SUPERPIXELS:
        raise GrouperError(f"the measure figure takes at most {MOST_SUPERPIXELS:,} elements; use superpixels")
    belief = _focused(regions, fitted("figure")(describe(regions)))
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
    island = joined(len(regions), regions.pairs[likely[regions.pairs].all(axis=1)])
    held = np.bincount(island, regions.area * belief * likely)
    return np.where(likely, belief * np.sqrt(np.minimum(2 * held / (held.max() or 1), 1))[island], belief)


def describe(regions: Regions) -> Floats:
    """The inputs of the network that judges figure and ground, with a column for each superpixel."""
    place = (regions.centres + 0.5) / regions.tiles.shape[::-1] - 0.5
    own = [np.abs(place[:, 0]), place[:, 1], np.hypot(*place.T), np.sqrt(regions.grain), regions.enclosure]
    own += [np.sqrt(np.hypot(*regions.colour[:, 1:].T)), regions.colour[:, 1] - np.median(regions.colour[:, 1])]
    return np.array([*own, *_paths(regions), *_pieces(regions, place), *_colours(regions, place)])


def _paths(regions: Regions) -> list[Floats]:
    """How much boundary, and how much change of colour, lies between each superpixel and the sides of the frame."""
    found = []
    for steps in (regions.boundary**3, np.linalg.norm(np.subtract(*regions.colour[regions.pairs.T]), axis=1)):
        graph = mutual(len(regions), regions.pairs, steps + 1e-6)
        top, bottom, left, right = (dijkstra(graph, indices=np.flatnonzero(s), min_only=True) for s in regions.frame.T)
        ways = np.sqrt(
            [top, bottom, np.minimum(left, right), np.maximum(left, right), np.min([top, bottom, left, right], 0)]
        )
        found += [*np.minimum(ways, 1.5), ways[-1] / (ways[-1].max() or 1)]
    return found


def _pieces(regions: Regions, place: Floats) -> list[Floats]:
    """At several boundary levels, how much the piece that holds a superpixel leans on the frame, and its spread."""
    found = []
    for level in (0.4, 0.55, 0.7, 0.85):
        piece = joined(len(regions), regions.pairs[regions.boundary < level])
        area = np.bincount(piece, regions.area)
        leaning = np.bincount(piece, regions.frame @ [1, 0.6, 1, 1]) / np.sqrt(area)
        offset = np.bincount(piece, regions.area * np.hypot(*place.T)) / area
        found += [np.exp(-leaning)[piece], offset[piece], (area[piece] / area.sum()) ** 0.25]
    return found


def _colours(regions: Regions, place: Floats) -> list[Floats]:
    """Where else each superpixel's colour and grain occur: on the frame, in the middle, or all over."""
    looks = np.c_[regions.colour * [1, 2, 2], 1.5 * np.sqrt(regions.grain)]
    distance, share, rim = cdist(looks, looks), regions.area / regions.area.sum(), regions.frame.sum(axis=1)
    found = [distance @ share, distance @ rim / rim.sum()]
    for width in (0.06, 0.15):
        alike = np.exp(-((distance / width) ** 2) / 2)
        common, framed = alike @ share, alike @ rim / rim.sum()
        centre = alike @ (share[:, None] * place) / common[:, None]
        moment = alike @ (share * (place**2).sum(axis=1)) / common
        found += [framed / (framed + common), common**0.25, np.sqrt(moment), np.hypot(*centre.T)]
    return found
