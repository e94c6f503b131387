"""What is known of patches and the borders between them, as sums that add up when patches merge."""

from typing import NamedTuple

import numpy as np

from grouper.elements.basins import distinct_pairs, seams, sums
from grouper.jit import kernel
from grouper.model import Floats, Ints

# The columns of a patch: area, three colours and their squares, edge energy and its direction, row, length on
# the frame, and five histograms of `BINS` each.
AREA, COLOUR, SQUARE, ENERGY, ROW, FRAME, HISTOGRAMS = 0, 1, 4, 7, 10, 11, 12
BINS = 8
FEATURES = 33


class Patches(NamedTuple):
    """`inside` has a row for each patch. `along` has one for each of `pairs`: its length, and sums of edge maps."""

    inside: Floats
    pairs: Ints
    along: Floats

    def merged(self, parent: Ints) -> Patches:
        """The patches that `parent` joins these into."""
        a, b = parent[self.pairs.T]
        apart = a != b
        pairs, row = distinct_pairs(a[apart], b[apart])
        return Patches(sums(parent, self.inside, parent.max() + 1), pairs, sums(row, self.along[apart], len(pairs)))

    def features(self) -> Floats:
        """The inputs of the network that judges borders, with a column for each pair."""
        out = np.empty((FEATURES, len(self.pairs)), np.float32)
        perimeter = np.bincount(self.pairs.ravel(), self.along[:, 0].repeat(2), len(self.inside))
        means = self.inside / self.inside[:, :1]
        means[:, AREA], means[:, HISTOGRAMS:] = self.inside[:, AREA], np.sqrt(means[:, HISTOGRAMS:])
        area, energy = self.inside[:, [AREA, ENERGY]].sum(axis=0)
        _compare(means, perimeter.astype(float), self.pairs, self.along, area, out)
        out[-1] = np.sqrt(energy / area)
        return out


def describe(tiles: Ints, planes: Floats, field: Floats, edge_maps: list[Floats]) -> Patches:
    """The patches of a tiling. A border takes the larger value of each of six edge maps from its two sides."""
    pairs, cells, seam = seams(tiles)
    columns = [np.bincount(seam, np.maximum(*edges.take(cells))) for edges in edge_maps]
    inside = np.zeros((tiles.max() + 1, HISTOGRAMS + 5 * BINS))
    _accumulate(tiles, planes, field, inside)
    return Patches(inside, pairs, np.column_stack([np.bincount(seam), *columns]).astype(float))


@kernel
def _accumulate(tiles: Ints, planes: Floats, field: Floats, inside: Floats) -> None:
    height, width = tiles.shape
    place = np.zeros(5)
    for y in range(height):
        for x in range(width):
            patch = tiles[y, x]
            inside[patch, AREA] += 1
            inside[patch, ROW] += y / height
            inside[patch, FRAME] += (y == 0) + (x == 0) + (y == height - 1) + (x == width - 1)
            for c in range(3):
                value = planes[c, y, x] if c < len(planes) else 0.0
                inside[patch, COLOUR + c] += value
                inside[patch, SQUARE + c] += value * value
                inside[patch, ENERGY + c] += field[c, y, x]
                place[c] = value if c == 0 else 0.5 + 0.6 * value / (0.12 + abs(value))
            place[3] = field[0, y, x] / (field[0, y, x] + 0.015)
            # A quantity that goes once round with the gradient's direction, without an arctangent.
            turn = 0.25 * (1 - field[1, y, x] / (abs(field[1, y, x]) + abs(field[2, y, x]) + 1e-12))
            place[4] = turn if field[2, y, x] > 0 else 1 - turn
            for h in range(5):
                at = min(max(place[h], 0.0), 0.9999) * (BINS - 1)
                inside[patch, HISTOGRAMS + h * BINS + int(at)] += 1 - (at - int(at))
                inside[patch, HISTOGRAMS + h * BINS + int(at) + 1] += at - int(at)


@kernel
def _compare(means: Floats, perimeter: Floats, pairs: Ints, along: Floats, total: float, out: Floats) -> None:
    for e in range(len(pairs)):
        a, b, length = pairs[e, 0], pairs[e, 1], along[e, 0]
        a, b = (a, b) if means[a, AREA] <= means[b, AREA] else (b, a)
        for m in range(6):
            out[m, e] = np.sqrt(along[e, m + 1] / length)
        for c in range(3):
            out[6 + c, e] = np.sqrt(abs(means[a, COLOUR + c] - means[b, COLOUR + c]))
        for h in range(5):
            distance = 0.0
            for column in range(HISTOGRAMS + h * BINS, HISTOGRAMS + (h + 1) * BINS):
                distance += (means[a, column] - means[b, column]) ** 2
            out[9 + h, e] = np.sqrt(distance)
        for side in range(2):
            patch, row, spread = b if side else a, 14 + 7 * side, 0.0
            area = means[patch, AREA]
            for c in range(3):
                spread += means[patch, SQUARE + c] - means[patch, COLOUR + c] ** 2
            out[row, e] = np.log(area)
            out[row + 1, e] = np.sqrt(length / perimeter[patch])
            out[row + 2, e] = np.sqrt(np.sqrt(area) / (perimeter[patch] + area * means[patch, FRAME]))
            out[row + 3, e] = np.sqrt(means[patch, ENERGY])
            out[row + 4, e] = np.sqrt(np.sqrt(max(spread, 0.0)))
            out[row + 5, e] = np.sqrt(area * means[patch, FRAME] / (perimeter[patch] + area * means[patch, FRAME]))
            out[row + 6, e] = means[patch, COLOUR]
        out[28, e] = np.log(length)
        out[29, e] = np.sqrt(means[a, AREA] / total)
        out[30, e] = np.sqrt(abs(means[a, ROW] - means[b, ROW]))
        out[31, e] = means[a, ROW]
