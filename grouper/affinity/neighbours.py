"""Who is near whom, and what that says about scale and clutter."""

import numpy as np
from scipy.spatial import KDTree
from scipy.special import i0e

from grouper.jit import kernel
from grouper.model import Floats, Ints

# Sharpness of the von Mises kernel on doubled angles: its width is about 6 degrees.
SHARPNESS = 25.0
# An edgelet that runs along a texture is discounted by its orientation's excess to this power. Above 1,
# because a texture's edgelets are not merely common: they also line up with one another.
TEXTURE_POWER = 2.1
# The orientation estimate starts from this many imaginary neighbours that have no preference.
UNORIENTED = 10.0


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


def rough_spacing(xy: Floats) -> float:
    """A first guess at the spacing along contours, good to a factor of two with or without clutter."""
    distinct = np.unique(xy, axis=0)
    if len(distinct) < 2:
        return 1.0
    return 1.5 * float(np.median(KDTree(distinct).query(distinct, 2)[0][:, 1]))


@kernel
def local_density(xy: Floats, neighbours: Ints, spacing: float) -> Floats:
    """Edgelets per unit area and radian around each one.

    The area is that of the uniform ellipse with the neighbours' covariance, which also holds at the
    border of a scene. It is widened by a spacing, so that a lone line has an area too.
    """
    density = np.zeros(len(xy))
    k = neighbours.shape[1]
    for i in range(len(xy)):
        x = y = xx = yy = mixed = 0.0
        for j in neighbours[i]:
            dx, dy = (xy[j, 0] - xy[i, 0]) / spacing, (xy[j, 1] - xy[i, 1]) / spacing
            x, y, xx, yy, mixed = x + dx / k, y + dy / k, xx + dx * dx / k, yy + dy * dy / k, mixed + dx * dy / k
        determinant = max((xx - x * x + 1) * (yy - y * y + 1) - (mixed - x * y) ** 2, 1.0)
        density[i] = k / (4 * np.pi * np.sqrt(determinant) * spacing**2) / np.pi
    return density


def texture_discount(xy: Floats, angle: Floats, neighbours: Ints, spacing: float) -> Floats:
    """How much commoner clutter is at each edgelet's own orientation than at the average one."""
    excess = _orientation_excess(xy, np.cos(angle), np.sin(angle), neighbours, spacing, 1 / i0e(SHARPNESS))
    return np.where(excess > 1, excess**TEXTURE_POWER, excess)


@kernel
def _orientation_excess(xy: Floats, cos: Floats, sin: Floats, neighbours: Ints, spacing: float, peak: float) -> Floats:
    """Kernel density of the neighbours' orientations, leaving out those on the edgelet's own line."""
    excess = np.zeros(len(xy))
    for i in range(len(xy)):
        total = count = UNORIENTED
        for j in neighbours[i]:
            aside = (xy[j, 1] - xy[i, 1]) * cos[i] - (xy[j, 0] - xy[i, 0]) * sin[i]
            along = (xy[j, 0] - xy[i, 0]) * cos[i] + (xy[j, 1] - xy[i, 1]) * sin[i]
            if abs(aside) > 0.2 * spacing + 0.08 * abs(along):
                turn = cos[i] * sin[j] - sin[i] * cos[j]
                total += peak * np.exp(-2 * SHARPNESS * turn * turn)
                count += 1
        excess[i] = total / count
    return excess
