"""Which side of a contour is the nearer. One edgelet's opinion is noisy, so those along a contour vote."""

from dataclasses import replace

import numpy as np
from scipy.spatial import KDTree

from grouper.elements.crests import along_chains
from grouper.model import Contours, Floats, Ints

# The vote at an edgelet takes in this many others each way. A long contour may pass from one object to another.
VOTERS = 12


def with_voted_front(found: Contours) -> Contours:
    """The same contours with their `front`, and with each member's `front` replaced by the vote round it."""
    edgelets = found.edgelets
    if edgelets.front is None or not found.contours:
        return found
    members, heading = _in_order(found)
    labels = found.labels[members]
    angle = edgelets.angle[members]
    # An edgelet that faces against its contour has its two sides swapped.
    way = np.where(heading[:, 0] * np.cos(angle) + heading[:, 1] * np.sin(angle) < 0, -1, 1)

    opinion = edgelets.front[members].clip(1e-4, 1 - 1e-4)
    vote = along_chains(way * np.log(opinion / (1 - opinion)), labels, VOTERS)
    front = edgelets.front.copy()
    front[members] = 1 / (1 + np.exp(-way * vote))

    overall = np.bincount(labels, 1 / (1 + np.exp(-vote)))[1:] / np.bincount(labels)[1:]
    contours = tuple(replace(one, front=float(share)) for one, share in zip(found.contours, overall, strict=True))
    return replace(found, contours=contours, edgelets=replace(edgelets, front=front))


def _in_order(found: Contours) -> tuple[Ints, Floats]:
    """The grouped edgelets, contour by contour and in order along each; and the contour's direction at each."""
    lines = [contour.points for contour in found.contours]
    points = np.concatenate(lines)
    owner = np.repeat(np.arange(1, len(lines) + 1), [len(line) for line in lines])
    step = np.diff(points, axis=0, append=points[-1:])
    step[:-1][owner[1:] != owner[:-1]] = 0
    heading = step + np.roll(step, 1, axis=0)

    # A third coordinate keeps each edgelet to its own contour.
    apart = 2 * max(found.edgelets.extent[2:])
    members = np.flatnonzero(found.labels)
    tree = KDTree(np.c_[points, apart * owner])
    place = tree.query(np.c_[found.edgelets.xy[members], apart * found.labels[members]])[1]
    order = np.argsort(place, kind="stable")
    return members[order], heading[place[order]]
