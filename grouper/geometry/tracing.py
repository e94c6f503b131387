"""From groups of edgelets to ordered polylines with their gaps bridged. Ends are numbered as in `chains`."""

import numpy as np
from scipy.spatial import KDTree

from grouper.geometry.chains import Chains, longest_chains
from grouper.geometry.junctions import meet
from grouper.geometry.loops import unshrunk, untangled
from grouper.model import Affinity, Bools, Contour, Floats, Ints

# A step of more than this many spacings is a gap.
GAP = 2.2
# Links of more than this weight are taken as they are. The other joins are chosen by geometry.
LIKELY = 0.4
# Geometry alone takes a ridge across at most this many spacings, between ends that face each other with this cosine.
RIDGE_GAP, RIDGE_FACING = 9.0, 0.8


def _joined(affinity: Affinity, labels: Ints) -> tuple[Chains, Floats]:
    """The members of each group joined end to end, and the direction that each end faces."""
    angle = affinity.edgelets.angle
    outward = np.repeat(np.c_[np.cos(angle), np.sin(angle)], 2, axis=0)
    outward[1::2] *= -1
    linked = (np.bincount(affinity.link_ends.ravel() // 2, minlength=len(angle)) > 0) & (labels > 0)
    joined = Chains(labels, np.bincount(labels[linked], minlength=labels.max(initial=0) + 1))
    # A ridge is the chain of its links, however weak.
    joined.join_likely(affinity.link_ends, affinity.link_weight, 0 if affinity.edgelets.kind == "ridges" else LIKELY)
    for _ in range(2):
        loose = np.flatnonzero((joined.partner < 0) & np.repeat(linked, 2))
        if len(loose):
            joined.join(*_gaps(loose, affinity, outward[loose], labels[loose // 2], joined.size[loose]))
    return joined, outward


def chain_labels(affinity: Affinity, figure: Bools) -> Ints:
    """Labels from 1, longest first, for the chains that the edgelets of a figure form; 0 for the ground."""
    chain = _joined(affinity, figure.astype(np.int64))[0].numbers()
    rank = np.argsort(np.argsort(-np.bincount(chain, figure), kind="stable"))
    return np.asarray((rank[chain] + 1) * figure)


def trace(affinity: Affinity, labels: Ints, salience: Floats) -> tuple[Contour, ...]:
    """One polyline for each group: the longest chain of its members."""
    xy, spacing = affinity.edgelets.xy, affinity.spacing
    if not len(salience):
        return ()
    joined, outward = _joined(affinity, labels)
    partner = joined.partner
    exits, starts = longest_chains(partner, labels, len(salience))
    points, bridged, index = _bridge(xy[exits // 2], outward[exits], starts, spacing[exits // 2])
    if (shape := affinity.edgelets.shape) is not None:
        # An image's curve runs on past its last edgelet.
        tips = np.r_[starts[:-1], starts[1:] - 1]
        ends = np.r_[exits[starts[:-1]] ^ 1, exits[starts[1:] - 1]]
        tips, ends = tips[partner[ends] < 0], ends[partner[ends] < 0]
        overhang = 0.4 * spacing[ends // 2]
        if affinity.edgelets.kind == "boundaries":
            # But the map of a stroke already reaches past its end.
            overhang *= affinity.edgelets.polarity[ends // 2] != 0
        points[index[tips]] += overhang[:, None] * outward[ends]
        np.clip(points, -0.5, np.subtract(shape[::-1], 0.5), out=points)
    contours, widths = [], affinity.edgelets.group_widths(labels, len(salience))
    for group, (first, last) in enumerate(zip(starts[:-1], starts[1:] - 1, strict=True)):
        a, b, closed = index[first], index[last], bool(last > first and exits[first] == exits[last])
        line, gaps = points[a : b + 1], bridged[a:b]
        if closed:
            line, gaps = untangled(unshrunk(line) if affinity.edgelets.from_image else line, gaps)
        contours.append(Contour(group + 1, line, gaps, closed, float(salience[group]), widths[group]))
    if affinity.edgelets.kind == "ridges" and shape:
        return meet(contours, affinity.edgelets)
    return tuple(contours)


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
    longest = 3 + shorter
    if affinity.edgelets.kind == "ridges":
        longest = np.where(facing > RIDGE_FACING, np.minimum(longest, RIDGE_GAP), GAP)
    kept = np.flatnonzero((ends[i] // 2 != ends[j] // 2) & (r < longest))
    kept = kept[np.argsort(((r + 1) * (2 - facing) / shorter)[kept], kind="stable")]
    # Ends that do not face each other, as in a notch, must be closer to close a loop.
    widest = np.where(facing > 0.2, 0.15 * shorter, np.clip(0.05 * shorter, np.minimum(0.1 * shorter, 2), 4))
    return np.c_[ends[i[kept]], ends[j[kept]]], (r < widest)[kept]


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
