"""Joining patches of neighbours into clusters, wherever no valley in the density parts them.

A graph of neighbours falls into patches even where the points are spread evenly. So neighbouring patches are joined,
from the densest border down, unless the border is thin, or far sparser than both sides, or shows as a dip.
"""

from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from grouper.elements.rows import Rows
from grouper.model import Bools, Floats, Ints
from grouper.solvers.communities.moves import compact

# A border is thin if it cuts less than this share of the mutual links that a cut through either patch would.
THIN = 0.1
# Points that fill fewer dimensions than this lie along a line, where any chance gap makes a thin border.
LINE = 1.3
# A valley has at most this share of the density on its lower side.
DEEP = 0.7
# How many standard errors a fall in density must have: at a border, and along the line between two clusters.
BORDER_ERRORS, CLUSTER_ERRORS = 2.5, 3.0
# The same along the line across a border. In few dimensions, patches end at chance gaps, which calls for more.
NEAR_ERRORS, GAP_ERRORS = 1.5, 2.5
# Density along a line is smoothed over this share of the distance between the two centres.
SMOOTHING = 0.12
MOST_SAMPLED = 2_000


class Border(NamedTuple):
    """Two patches that touch: the mean log volume per point there, the mutual links across, and the points on it."""

    sparseness: float
    first: int
    second: int
    mutual: float
    points: float


class _Cluster:
    """Patches that have been joined, with their points. `peak` is the densest patch."""

    def __init__(self, patch: int, members: Ints) -> None:
        self.patches = [patch]
        self.members: list[int] = members.tolist()
        self.peak = patch


def joined_patches(rows: Rows, labels: Ints) -> Ints:
    """The labels from 1 of the clusters that the patches with these labels form. Label 0 stays."""
    patches = _Patches(rows, labels)
    for border in patches.borders:
        if not patches.together(border) and not patches.parted(border):
            patches.join(border)
    return compact(np.array([cluster.patches[0] for cluster in patches.cluster]))[labels]


def above_clutter(rows: Rows, labels: Ints) -> Bools:
    """For each label, whether its points are clearly denser than the clutter that they touch, if they touch any.

    Where a cloud fades into clutter, chance leaves islands that are not.
    """
    links, k = rows.graph.tocoo(), int(labels.max()) + 1
    outward = labels[links.col] == 0
    cluster, rim = np.unique(np.c_[labels[links.row[outward]], links.col[outward]], axis=0).T
    rim_size, size = np.bincount(cluster, minlength=k), np.maximum(np.bincount(labels), 1)
    of_rim = np.bincount(cluster, rows.sparseness[rim], k) / np.maximum(rim_size, 1)
    fall = of_rim - np.bincount(labels, rows.sparseness) / size
    return (rim_size == 0) | _is_valley(fall, size, np.maximum(rim_size, rows.neighbours.shape[1]))


def _is_valley(fall: Any, points_above: Any, points_below: Any) -> Any:
    """Whether a fall in log density, between samples of these sizes, is deep beyond doubt."""
    return fall > BORDER_ERRORS * np.sqrt(1 / points_above + 1 / points_below) - np.log(DEEP)


class _Patches:
    """The patches of a table's points, and the clusters that they have formed so far."""

    def __init__(self, rows: Rows, labels: Ints) -> None:
        self.rows = rows
        k = int(labels.max()) + 1
        self.members = _split(np.arange(len(labels)), labels, k)
        self.cluster = [_Cluster(patch, members) for patch, members in enumerate(self.members)]
        self.sparseness = np.bincount(labels, rows.sparseness) / np.maximum(np.bincount(labels), 1)

        links = rows.graph.tocoo()
        self.borders = _borders(links, labels, rows.sparseness)
        self.beside = [[patch] for patch in range(k)]
        for border in self.borders:
            self.beside[border.first].append(border.second)
            self.beside[border.second].append(border.first)
        inner = (labels[links.row] == labels[links.col]) & (links.row < links.col) & (links.data == 1)
        self.inner_links = _split(np.c_[links.row[inner], links.col[inner]], labels[links.row[inner]], k)

    def together(self, border: Border) -> bool:
        """Whether both sides are in one cluster already."""
        return self.cluster[border.first] is self.cluster[border.second]

    def join(self, border: Border) -> None:
        """Make one cluster of both sides."""
        sides = self.cluster[border.first], self.cluster[border.second]
        smaller, larger = sorted(sides, key=lambda cluster: len(cluster.members))
        larger.peak = min(smaller.peak, larger.peak, key=lambda patch: self.sparseness[patch])
        larger.patches += smaller.patches
        larger.members += smaller.members
        for patch in smaller.patches:
            self.cluster[patch] = larger

    def parted(self, border: Border) -> bool:
        """Whether a valley runs along the border."""
        return self._is_sparse(border) or self._is_thin(border) or self._dips_near(border) or self._dips_far(border)

    def _is_sparse(self, border: Border) -> bool:
        peaks = self.cluster[border.first].peak, self.cluster[border.second].peak
        lower = max(peaks, key=lambda patch: self.sparseness[patch])
        sampled = max(border.points, self.rows.neighbours.shape[1])
        return bool(_is_valley(border.sparseness - self.sparseness[lower], len(self.members[lower]), sampled))

    def _is_thin(self, border: Border) -> bool:
        if self.rows.dimension < LINE:
            return False
        points, sides = self.rows.points, (border.first, border.second)
        first, second = (points[self.members[patch]] for patch in sides)
        across = second.mean(axis=0) - first.mean(axis=0)
        cuts = []
        for patch, own in zip(sides, (first, second), strict=True):
            beyond = points[self.inner_links[patch]] @ across > np.median(own @ across)
            cuts.append(np.count_nonzero(beyond[:, 0] != beyond[:, 1]))
        return bool(border.mutual < THIN * min(cuts))

    def _dips_near(self, border: Border) -> bool:
        """Whether the density dips between the patches round the border."""
        first, second = self._around(border.first), self._around(border.second)
        return _dips(first, second, NEAR_ERRORS + GAP_ERRORS / self.rows.dimension)

    def _around(self, patch: int) -> Floats:
        """The points of a patch, and of those beside it in its cluster."""
        near = [self.members[other] for other in self.beside[patch] if self.cluster[other] is self.cluster[patch]]
        return self.rows.points[np.concatenate(near)]

    def _dips_far(self, border: Border) -> bool:
        """Whether it dips between the whole clusters. That means nothing if they curve away from the border."""
        points, clusters = self.rows.points, (self.cluster[border.first], self.cluster[border.second])
        step = 1 + sum(len(cluster.members) for cluster in clusters) // MOST_SAMPLED
        first, second = (points[cluster.members[::step]] for cluster in clusters)
        middle = points[np.r_[self.members[border.first], self.members[border.second]]].mean(axis=0)
        offsets = np.vstack([middle, first, second]) - first.mean(axis=0)
        line = second.mean(axis=0) - first.mean(axis=0)
        off_line = (offsets**2).sum(axis=1) - (offsets @ line) ** 2 / (line @ line + 1e-300)
        return off_line[0] <= off_line[1:].mean() + 1e-12 and _dips(first, second, CLUSTER_ERRORS)


def _dips(first: Floats, second: Floats, errors: float) -> bool:
    """Whether the density of two sets of points has a valley along the line between their centres."""
    start = first.mean(axis=0)
    line = second.mean(axis=0) - start
    along = (np.vstack([first, second]) - start) @ line / (line @ line + 1e-300)
    stations = np.linspace(-0.2, 1.2, 15)
    # With this factor, the variance of a smoothed count equals its mean, as that of a plain count does.
    counts = np.sqrt(2) * np.exp(-(((along[:, None] - stations) / SMOOTHING) ** 2) / 2).sum(axis=0)
    lower_side = np.minimum(np.maximum.accumulate(counts), np.maximum.accumulate(counts[::-1])[::-1])
    is_valley = (counts < DEEP * lower_side) & (lower_side - counts > errors * np.sqrt(lower_side + counts))
    return bool(is_valley[np.abs(stations - 0.5) < 0.35].any())


def _borders(links: sparse.coo_array, labels: Ints, sparseness: Floats) -> list[Border]:
    """The borders between patches, from the densest on."""
    crosses = (labels[links.row] > 0) & (labels[links.row] < labels[links.col])
    one, other, is_mutual = links.row[crosses], links.col[crosses], links.data[crosses] == 1
    k, m = labels.max() + 1, len(labels)
    pairs, border = np.unique(labels[one].astype(np.int64) * k + labels[other], return_inverse=True)
    mean_sparseness = np.bincount(border, (sparseness[one] + sparseness[other]) / 2) / np.bincount(border)
    mutual = np.bincount(border, is_mutual)
    points = np.bincount(np.unique(np.r_[border * m + one, border * m + other]) // m)
    columns = mean_sparseness, pairs // k, pairs % k, mutual, points
    return sorted(map(Border._make, zip(*(column.tolist() for column in columns), strict=True)))


def _split(values: np.ndarray, labels: Ints, k: int) -> list[np.ndarray]:
    """The values of each of k labels."""
    return np.split(values[np.argsort(labels, kind="stable")], np.bincount(labels, minlength=k).cumsum())[:-1]
