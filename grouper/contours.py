"""From groups of edgelets to ordered polylines with their gaps bridged.

End 2i is the front of edgelet i and end 2i + 1 its back. `partner` holds the end that each is joined to, or -1.
"""

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree

from grouper.jit import kernel
from grouper.junctions import meet
from grouper.model import Affinity, Bools, Contour, Floats, Ints

# A step of more than this many spacings is a gap.
GAP = 2.2
# Links of more than this weight are taken as they are. The other joins are chosen by geometry.
LIKELY = 0.4


def _joined(affinity: Affinity, labels: Ints) -> tuple[Ints, Floats]:
    """Each end's partner once the members of each group are joined end to end, and the direction that it faces."""
    xy, angle = affinity.edgelets.xy, affinity.edgelets.angle
    outward = np.repeat(np.c_[np.cos(angle), np.sin(angle)], 2, axis=0)
    outward[1::2] *= -1
    partner, other_end = np.full(2 * len(xy), -1), np.arange(2 * len(xy)) ^ 1
    linked = (np.bincount(affinity.link_ends.ravel() // 2, minlength=len(xy)) > 0) & (labels > 0)
    size, members = np.ones(2 * len(xy), np.int64), np.bincount(labels[linked], minlength=labels.max(initial=0) + 1)

    order = np.argsort(-affinity.link_weight, kind="stable")[: np.count_nonzero(affinity.link_weight > LIKELY)]
    _join(affinity.link_ends[order], np.ones(len(order), bool), labels, members, partner, other_end, size)
    for _ in range(2):
        loose = np.flatnonzero((partner < 0) & np.repeat(linked, 2))
        if len(loose):
            gaps, may_close = _gaps(loose, affinity, outward[loose], labels[loose // 2], size[loose])
            _join(gaps, may_close, labels, members, partner, other_end, size)
    return partner, outward


def chains(affinity: Affinity, figure: Bools) -> Ints:
    """Labels from 1, longest first, for the chains that the edgelets of a figure form; 0 for the ground."""
    partner, n = _joined(affinity, figure.astype(np.int64))[0], len(figure)
    ends = np.flatnonzero(partner >= 0)
    chain = connected_components(coo_array((ends + 1, (ends // 2, partner[ends] // 2)), shape=(n, n)), False)[1]
    rank = np.argsort(np.argsort(-np.bincount(chain, figure), kind="stable"))
    return np.asarray((rank[chain] + 1) * figure)


def trace(affinity: Affinity, labels: Ints, salience: Floats) -> tuple[Contour, ...]:
    """One polyline for each group: the longest chain of its members."""
    xy, spacing = affinity.edgelets.xy, affinity.spacing
    if not len(salience):
        return ()
    partner, outward = _joined(affinity, labels)
    exits, starts = _longest_chains(partner, labels, len(salience))
    points, bridged, index = _bridge(xy[exits // 2], outward[exits], starts, spacing[exits // 2])
    if (shape := affinity.edgelets.shape) is not None:
        # An image's edge runs on past its last edgelet; a thin line, whose cap was dropped, a little further.
        tips = np.r_[starts[:-1], starts[1:] - 1]
        ends = np.r_[exits[starts[:-1]] ^ 1, exits[starts[1:] - 1]]
        tips, ends = tips[partner[ends] < 0], ends[partner[ends] < 0]
        overhang = np.where(affinity.edgelets.polarity[ends // 2] == 0, 0.8, 0.4) * spacing[ends // 2]
        points[index[tips]] += overhang[:, None] * outward[ends]
        np.clip(points, -0.5, np.subtract(shape[::-1], 0.5), out=points)
    contours, widths = [], affinity.edgelets.group_widths(labels, len(salience))
    for group, (first, last) in enumerate(zip(starts[:-1], starts[1:] - 1, strict=True)):
        a, b, closed = index[first], index[last], bool(last > first and exits[first] == exits[last])
        line = points[a : b + 1], bridged[a:b]
        contours.append(Contour(group + 1, *line, closed, float(salience[group]), widths[group]))
    return tuple(contours) if affinity.edgelets.width is None else meet(contours, float(spacing[0]))


@kernel
def _join(ends: Ints, may_close: Bools, labels: Ints, members: Ints, partner: Ints, far: Ints, size: Ints) -> None:
    """Accept links in order while their ends are free. A loop must hold most of its group.

    For a free end, `far` is the other end of its chain and `size` the chain's number of edgelets.
    """
    for link in range(len(ends)):
        e, f = ends[link, 0], ends[link, 1]
        label = labels[e >> 1]
        if label == 0 or label != labels[f >> 1] or max(partner[e], partner[f]) >= 0:
            continue
        if far[e] != f:
            left, right = far[e], far[f]
            far[left], far[right] = right, left
            size[left] = size[right] = size[e] + size[f]
        elif not (may_close[link] and size[e] >= 3 and size[e] > 0.6 * members[label]):
            continue
        partner[e], partner[f] = f, e


def _gaps(ends: Ints, affinity: Affinity, outward: Floats, labels: Ints, size: Ints) -> tuple[Ints, Bools]:
    """Plausible joins between the loose ends of each group, best first, and whether each may close a loop."""
    xy, spacing = affinity.edgelets.xy[ends // 2], affinity.spacing[ends // 2]
    apart = np.c_[xy, labels * 1e4 * spacing.max()]
    near = KDTree(apart).query(apart, min(10, len(ends)))[1]
    i, j = np.repeat(np.arange(len(ends)), near.shape[1]), near.ravel()
    chord = (xy[j] - xy[i]) / spacing[i, None]
    r = np.linalg.norm(chord, axis=1)
    facing = ((outward[i] - outward[j]) * chord).sum(axis=1) / (2 * r + 1e-9)
    shorter = np.minimum(size[i], size[j])
    kept = np.flatnonzero((ends[i] // 2 != ends[j] // 2) & (r < 3 + shorter))
    kept = kept[np.argsort(((r + 1) * (2 - facing) / shorter)[kept], kind="stable")]
    return np.c_[ends[i[kept]], ends[j[kept]]], (
        r < np.where(facing > 0.2, 0.15 * shorter, np.minimum(0.1 * shorter, 2))
    )[kept]


@kernel
def _longest_chains(partner: Ints, labels: Ints, groups: int) -> tuple[Ints, Ints]:
    """The ends by which each group's longest chain leaves its edgelets, and where each group starts among them.

    A loop repeats its first edgelet.
    """
    seen = np.zeros(len(labels), np.bool_)
    first, longest = np.zeros(groups + 1, np.int64), np.zeros(groups + 1, np.int64)
    for loops in range(2):
        for start in range(len(partner)):
            if labels[start >> 1] == 0 or seen[start >> 1] or (partner[start ^ 1] >= 0 and not loops):
                continue
            end, count = start, loops
            while end >= 0 and not seen[end >> 1]:
                seen[end >> 1] = True
                end, count = partner[end] ^ 1, count + 1
            if count > longest[labels[start >> 1]]:
                first[labels[start >> 1]], longest[labels[start >> 1]] = start, count
    exits, starts = np.empty(len(labels) + groups, np.int64), np.zeros(groups + 1, np.int64)
    for label in range(1, groups + 1):
        end, starts[label] = first[label], starts[label - 1] + longest[label]
        for place in range(starts[label - 1], starts[label]):
            exits[place], end = end, partner[end] ^ 1
    return exits[: starts[groups]], starts


def _bridge(xy: Floats, heading: Floats, starts: Ints, spacing: Floats) -> tuple[Floats, Bools, Ints]:
    """Fill each gap with points on a cubic that meets both tangents.

    Returns all points, whether the segment after each is bridged, and where each edgelet lies among them.
    """
    following = np.arange(1, len(xy) + 1)
    following[starts[1:] - 1] -= 1
    r = np.linalg.norm(xy[following] - xy, axis=1)
    gap = r > GAP * spacing
    pieces = np.where(gap, np.minimum(np.ceil(2 * r / spacing), 64), 1).astype(int)
    index = np.cumsum(pieces) - pieces
    i = np.repeat(np.arange(len(xy)), pieces)
    j, t = following[i], ((np.arange(len(i)) - index[i]) / pieces[i])[:, None]
    # Handles of r / (3 cos^2(turn / 4)) make the cubic a circular arc when the tangents are cocircular.
    half_turn_cosine = np.linalg.norm(heading[i] + heading[j], axis=1) / 2
    handle = (2 * r[i] / (3 * (1 + half_turn_cosine)))[:, None]
    pull = 3 * t * (1 - t) * handle * ((1 - t) * heading[i] - t * heading[j])
    return xy[i] + t * t * (3 - 2 * t) * (xy[j] - xy[i]) + pull, gap[i], index
