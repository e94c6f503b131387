"""What is known of patches and the borders between them, as sums that add up when patches merge."""

from typing import NamedTuple

import numpy as np

from grouper.elements.basins import distinct_pairs, seams, sums
from grouper.elements.region_maps import RegionMaps
from grouper.model import Floats, Ints

# The columns of a patch: its area, and its sums of maps. `SQUARE` is the squared length of the colour.
AREA, GRADIENT, FIGURE, SQUARE = range(4)
COLOUR = slice(4, None)
# The columns of a border: its length, and its sums of maps. `SLOPE` is the gradient.
LENGTH, BOUNDARY, BROAD, EDGE, DETAIL, SLOPE = range(6)


class Patches(NamedTuple):
    """`inside` has a row of sums for each patch, and `along` has one for each of the `pairs` that touch."""

    inside: Floats
    pairs: Ints
    along: Floats

    def merged(self, parent: Ints) -> Patches:
        """The patches that `parent` joins these into."""
        a, b = parent[self.pairs.T]
        apart = a != b
        pairs, row = distinct_pairs(a[apart], b[apart])
        inside = sums(parent, self.inside, parent.max() + 1)
        return Patches(inside, pairs, sums(row, self.along[apart], len(pairs)))


def describe(tiles: Ints, maps: RegionMaps) -> Patches:
    """The patches of a tiling."""
    pairs, cells, seam = seams(tiles)
    along: list[np.ndarray] = [np.bincount(seam)]
    for plane in (maps.boundary, maps.broad, maps.edge, maps.detail, maps.gradient):
        between_cells = maps.full(plane).take(cells).mean(axis=0)
        along.append(np.bincount(seam, between_cells.clip(0, 1)))

    flat = tiles.ravel()
    inside: list[np.ndarray] = [np.bincount(flat)]
    square = np.einsum("chw,chw->hw", maps.colour, maps.colour)
    for plane in (maps.gradient, maps.figure, square, *maps.colour):
        inside.append(np.bincount(flat, maps.full(plane).ravel()))
    return Patches(np.column_stack(inside), pairs, np.column_stack(along).astype(np.float32))
