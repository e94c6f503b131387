"""The rows of a table of features as points with neighbours, and which of them are clutter."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse
from scipy.ndimage import gaussian_filter1d
from scipy.special import kl_div

from grouper.elements.neighbours import nearest
from grouper.model import Bools, Floats, Ints

MOST_NEIGHBOURS = 15
# A point's isolation is its mean distance to this many neighbours.
ISOLATION_NEIGHBOURS = 10
# A value is wild if it lies this many times the width of the central values beyond them.
WILD = 3
# Wild values are drawn in to this far outside the column's range, so that they stay apart.
MARGIN = 0.25
# A column with at most this many different values is a code or a count, and has nothing in between.
FEW_VALUES = 20
PROBES = 4_000


@dataclass(frozen=True, eq=False)
class Rows:
    """The distinct rows of a table, in an order that owes nothing to the table's.

    Attributes
    ----------
    points : (m, d)
        The rows, with each column scaled to run from 0 to 1.
    place : (n,)
        The point of each row of the table.
    neighbours, distances : (m, k)
        Each point's nearest others, from the nearest on.
    """

    points: Floats
    place: Ints
    neighbours: Ints
    distances: Floats

    @cached_property
    def graph(self) -> sparse.csr_array:
        """1 between points that are each other's neighbours, and 1/2 where only one is the other's."""
        m, k = self.neighbours.shape
        starts = np.arange(m + 1, dtype=np.int32) * k
        one_way = sparse.csr_array((np.full(m * k, 0.5), self.neighbours.ravel().astype(np.int32), starts), (m, m))
        return (one_way + one_way.T).sorted_indices()

    @cached_property
    def dimension(self) -> float:
        """How many dimensions the points fill near one another, by Levina and Bickel's estimate."""
        ratios = np.log(self.distances[:, -1:] / self.distances[:, :-1])
        return float(np.clip(ratios.size / (ratios.sum() + 1e-9), 1, self.points.shape[1]))

    @cached_property
    def sparseness(self) -> Floats:
        """The logarithm of the volume that each point's neighbours take up, but for a constant."""
        return np.asarray(self.dimension * np.log(self.distances[:, -1]))


def read_rows(values: Floats) -> Rows:
    """The points of a table with at least one row."""
    points, place = np.unique(scaled(values), axis=0, return_inverse=True)
    # The searches that follow take the points in turn, and do best if they come in no spatial order.
    order = np.random.default_rng(0).permutation(len(points))
    points, place = points[order], np.argsort(order)[place]

    count = min(round(len(points) ** 0.5), MOST_NEIGHBOURS, len(points) - 1)
    distances, found = nearest(points, points, count + 1)
    # A point's nearest is itself, unless rounding has put another first.
    is_other = found != np.arange(len(points))[:, None]
    is_other[is_other.all(axis=1), -1] = False
    shape = len(points), count
    return Rows(points, place, found[is_other].reshape(shape), np.maximum(distances[is_other].reshape(shape), 1e-9))


def scaled(values: Floats) -> Floats:
    """The columns that vary, each over its own range, so that units do not matter. A missing value is the median."""
    columns = [_scaled(column) for column in values.T if np.fmin.reduce(column) < np.fmax.reduce(column)]
    return np.column_stack(columns) if columns else np.zeros((len(values), 1))


def _scaled(column: Floats) -> Floats:
    column = np.where(np.isnan(column), np.nanmedian(column), column)
    distinct = np.unique(column)
    tenth = (len(distinct) + 4) // 10
    low, high = distinct[tenth], distinct[-1 - tenth]
    reach = WILD * (high - low)
    tame = distinct[(distinct >= low - reach) & (distinct <= high + reach)]
    return np.asarray(np.clip((column - tame[0]) / (tame[-1] - tame[0]), -MARGIN, 1 + MARGIN))


def clutter(rows: Rows) -> Bools:
    """The points that are likelier to belong to an even background than to anything denser.

    A point of the background is as isolated as a probe that is dropped into the table's range at random,
    in any number of dimensions. So the probes show how much background there is, and where it ends.
    """
    m, count = len(rows.points), min(ISOLATION_NEIGHBOURS, rows.distances.shape[1])
    isolation = np.log(rows.distances[:, :count].mean(axis=1))
    of_probes = np.log(nearest(rows.points, _probes(rows.points), count)[0].mean(axis=1) + 1e-9)
    # Half of the background is more isolated than the median probe, and hardly anything else is.
    share = min(2 * np.mean(isolation > np.median(of_probes)), 1)

    edges = np.histogram_bin_edges(np.r_[isolation, of_probes], 200)
    points = np.histogram(isolation, edges)[0]
    background = np.histogram(of_probes, edges)[0] * share * m / len(of_probes)
    # Keeping the points up to an edge gains those that are no background, and loses those that are.
    gain = gaussian_filter1d(np.cumsum(points - 2 * background), 4, mode="nearest")
    last = len(gain) - 1 - int(gain[::-1].argmax())
    kept, by_chance = points[: last + 1].sum(), background[: last + 1].sum()
    if kept <= by_chance or kl_div(kept, by_chance) < 2 * np.log(m):
        return np.ones(m, bool)
    return np.asarray(isolation > edges[last + 1])


def _probes(points: Floats) -> Floats:
    rng = np.random.default_rng(0)
    probes = rng.random((PROBES, points.shape[1]))
    for column, values in zip(probes.T, points.T, strict=True):
        distinct = np.unique(values)
        if len(distinct) <= min(FEW_VALUES, len(values) // 3):
            column[:] = rng.choice(distinct, PROBES)
    return probes
