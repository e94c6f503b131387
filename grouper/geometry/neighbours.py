"""Who is near whom, and what that says about a table's scale."""

import numpy as np
from scipy.spatial import KDTree

from grouper.jit import kernel
from grouper.model import Edgelets, Floats, Ints

# Edgelets whose tangents differ by less than this sine may belong to one piece of edge.
PARALLEL = 0.55
# A copy of an edgelet differs by no more than rounding: by this sine, and this share of the way to its tenth neighbour.
COPY_TURN, COPY_SHIFT = 0.02, 0.01


def nearest(xy: Floats, count: int) -> Ints:
    """For each point, the `count` nearest others (or all of them), nearest first."""
    count = max(0, min(count, len(xy) - 1))
    tree = KDTree(xy, balanced_tree=False, compact_nodes=False)
    found = np.empty((len(xy), count), np.int32)
    for start in range(0, len(xy), 8192):
        rows = tree.indices[start : start + 8192]
        near = tree.query(xy[rows], count + 1)[1].reshape(len(rows), -1)
        # Among coincident points a point need not be its own nearest.
        found[rows] = np.where(near[:, 1:] == rows[:, None], near[:, :1], near[:, 1:])
    return found


def rough_spacing(xy: Floats) -> Floats:
    """A first guess at the spacing along contours around each point, good to a factor of two even in clutter.

    It is the same everywhere, except in parts of the scene that are sampled at a very different scale.
    """
    distinct, index = np.unique(xy, axis=0, return_inverse=True)
    if len(distinct) < 2:
        return np.ones(len(xy))
    near = nearest(distinct, 20)
    gap = np.linalg.norm(distinct[near[:, 0]] - distinct, axis=1)
    usual, local = np.median(gap), np.median(gap[near], axis=1)
    departure = np.log(local / usual)
    return (1.5 * usual * np.exp(departure * np.clip(np.abs(departure) - 0.7, 0, 1)))[index.ravel()]


def representatives(edgelets: Edgelets) -> Ints:
    """For each edgelet, the one that stands for it: itself, unless it repeats another or is crowded by others."""
    owner = np.arange(len(edgelets))
    for merge in (_among_equals, _among_rounded_copies, _among_crowds):
        kept, place = np.unique(owner, return_inverse=True)
        if len(kept) > 1:
            owner = kept[merge(edgelets.subset(kept))][place]
    return owner


def _among_equals(edgelets: Edgelets) -> Ints:
    """The first of the rows that are the same. One that is left out by a strength of 0 stands for no other."""
    rows = np.c_[edgelets.xy, edgelets.angle, edgelets.strength > 0]
    _, first, which = np.unique(rows, axis=0, return_index=True, return_inverse=True)
    return first[which]


def _among_rounded_copies(edgelets: Edgelets) -> Ints:
    """The first of the rows that differ only in their last digits, or by half a turn."""
    near = nearest(edgelets.xy, 10)
    distance = np.linalg.norm(edgelets.xy[near] - edgelets.xy[:, None], axis=2)
    turn = np.abs(np.sin(edgelets.angle[near] - edgelets.angle[:, None]))
    is_copy = (distance <= COPY_SHIFT * distance[:, -1:]) & (turn < COPY_TURN)
    used = edgelets.strength > 0
    is_copy &= used[near] == used[:, None]
    own = np.arange(len(edgelets))[:, None]
    first = np.where(is_copy, np.minimum(near, own), own).min(axis=1)
    return first[first]


def _among_crowds(edgelets: Edgelets) -> Ints:
    """Each edgelet itself, unless the table is sampled more finely than its noise.

    In such a table, a list of edge pixels for one, neighbours lie beside each other as often as in
    line, and a contour would be traced twice.
    """
    xy, angle = edgelets.xy, edgelets.angle
    alone = np.arange(len(xy))
    near = nearest(xy, 4)
    crowded = np.flatnonzero((np.abs(np.sin(angle[near] - angle[:, None])) < PARALLEL).all(axis=1))
    if near.shape[1] < 4 or len(crowded) < 0.3 * len(xy):
        return alone
    dx, dy = (xy[near[crowded, 0]] - xy[crowded]).T
    aside, gap = (
        np.median(np.abs(dy * np.cos(angle[crowded]) - dx * np.sin(angle[crowded]))),
        np.median(np.hypot(dx, dy)),
    )
    if aside <= 0.15 * gap:
        return alone
    return _claim(xy, angle, nearest(xy, 24), float(min(7 * aside, 4 * gap)))


@kernel
def _claim(xy: Floats, angle: Floats, neighbours: Ints, radius: float) -> Ints:
    """Let each unclaimed edgelet in turn claim the parallel ones within `radius`."""
    owner = np.empty(len(xy), np.int64)
    for i in range(len(xy)):
        owner[i] = -1
    for i in range(len(xy)):
        if owner[i] < 0:
            owner[i] = i
            for j in neighbours[i]:
                close = (xy[j, 0] - xy[i, 0]) ** 2 + (xy[j, 1] - xy[i, 1]) ** 2 < radius**2
                if owner[j] < 0 and close and abs(np.sin(angle[j] - angle[i])) < PARALLEL:
                    owner[j] = i
    return owner
