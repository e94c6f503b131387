"""Which region hides which, going by outlines alone: T-junctions, the shapes of borders, and the frame."""

import numpy as np
from scipy.spatial import KDTree

from grouper.elements.basins import seams
from grouper.model import Complexes, Floats, Ints

# The arms of a junction are read between these distances from it, and convexity on a ring of this radius, in cells.
ROUNDED, REACH, RING = 1.0, 5.0, 6.0
# How far, in radians, the front region's outline may bend at a junction.
BEND = 0.25
# What a convex border, one of like curvature and the whole frame count for, beside one clear junction.
CONVEXITY, CONTINUITY, FRAME = 2.0, 1.0, 8.0


def lead(labels: Ints) -> Floats:
    """The evidence that region i is in front of region j, as an antisymmetric matrix, for regions that touch."""
    cells = seams(labels).cells
    rows, columns = np.mean(np.divmod(cells, labels.shape[1]), axis=1)
    border, sides = columns + 1j * rows, labels.take(cells)
    hides = _hiding(labels, border, sides) + _shaping(labels, border, sides)
    # The ground at the bottom of a picture is near, so only the other three sides are taken to be far.
    rim = np.r_[labels[0], labels[:, 0], labels[:, -1]]
    far = np.bincount(rim, minlength=len(hides)) / len(rim)
    return np.asarray(hides - hides.T + FRAME * (far - far[:, None]))


def junctions(labels: Ints) -> tuple[Complexes, Ints]:
    """The points x + iy where three regions meet, and those regions."""
    a, b, c, d = labels[:-1, :-1], labels[:-1, 1:], labels[1:, 1:], labels[1:, :-1]
    y, x = np.nonzero((a != b).astype(np.int8) + (b != c) + (c != d) + (d != a) == 3)
    corners = np.column_stack([corner[y, x] for corner in (a, b, c, d)])
    return x + 0.5 + 1j * (y + 0.5), corners[corners != np.roll(corners, 1, axis=1)].reshape(-1, 3)


def _hiding(labels: Ints, border: Complexes, sides: Ints) -> Floats:
    """At a T-junction, the region whose outline runs straight through hides the other two."""
    hides, tree = np.zeros((labels.max() + 1,) * 2), KDTree(np.c_[border.real, border.imag])
    for point, three in zip(*junctions(labels), strict=True):
        near = np.array(tree.query_ball_point([point.real, point.imag], REACH))
        offset, touches = border[near] - point, (sides[:, near] == three[:, None, None]).any(axis=1)
        # Arm r is the border between the two regions other than r. Blur rounds it off close to the junction.
        arms = [offset[touches[r - 1] & touches[r - 2] & (np.abs(offset) > ROUNDED)] for r in range(3)]
        if min(map(len, arms)) < 2:
            continue
        heading = np.array([(arm - 0.7 * arm.mean()) @ (np.abs(arm) - 0.7 * np.abs(arm).mean()) for arm in arms])
        bend = np.angle(-np.roll(heading, 1) * np.roll(heading, 2).conj())
        hides[np.ix_(three, three)] += np.exp(-((bend[:, None] / BEND) ** 2) / 2)
    return hides


def _shaping(labels: Ints, border: Complexes, sides: Ints) -> Floats:
    """A region owns a border that bends round it, and one that curves as the rest of its outline does."""
    z = border[:, None] + RING * np.exp(2j * np.pi * (np.arange(64) + 0.5) / 64)
    rows, columns = np.rint([z.imag, z.real]).astype(int).clip(-1, np.reshape(labels.shape, (2, 1, 1)))
    ring = np.pad(labels, (0, 1), constant_values=-1)[rows, columns]
    first, second = ((ring == side[:, None]).mean(axis=1) for side in sides)
    # A convex region holds less than half of a ring on its border, in proportion to the curvature.
    clear = np.tile(first + second == 1, 2)
    own, other, curvature = (
        sides.ravel()[clear],
        sides[::-1].ravel()[clear],
        np.r_[second - first, first - second][clear] * np.pi / RING,
    )
    owns = np.zeros((labels.max() + 1,) * 2)
    for region in np.unique(own):
        across, bends = other[own == region], curvature[own == region]
        for neighbour in np.unique(across):
            shared, rest = bends[across == neighbour], bends[(across != neighbour) & (bends > -0.02)]
            owns[region, neighbour] = CONVEXITY / 2 * np.tanh(0.8 * shared.sum())
            if min(len(shared), len(rest)) >= 8:
                owns[region, neighbour] -= CONTINUITY * min(abs(np.median(shared) - np.median(rest)) / 0.05, 1)
    return owns
