"""How dense a table's clutter is, by place and by orientation."""

import math

import numpy as np
from scipy.special import i0e

from grouper.jit import kernel
from grouper.model import Floats, Ints

# Sharpness of the von Mises kernel on doubled angles: its width is about 6 degrees.
SHARPNESS = 25.0
PEAK = float(1 / i0e(SHARPNESS))
# The orientation estimate starts from this many imaginary neighbours that have no preference.
UNORIENTED = 10.0


@kernel
def local_density(xy: Floats, neighbours: Ints, spacing: Floats) -> Floats:
    """Edgelets per unit area and radian around each one.

    The area is that of the uniform ellipse with the neighbours' covariance, which also holds at the
    border of a scene. It is widened by a spacing, so that a lone line has an area too.
    """
    density = np.zeros(len(xy))
    k = neighbours.shape[1]
    for i in range(len(xy)):
        x = y = xx = yy = mixed = 0.0
        for j in neighbours[i]:
            dx, dy = (xy[j, 0] - xy[i, 0]) / spacing[i], (xy[j, 1] - xy[i, 1]) / spacing[i]
            x, y, xx, yy, mixed = x + dx / k, y + dy / k, xx + dx * dx / k, yy + dy * dy / k, mixed + dx * dy / k
        determinant = max((xx - x * x + 1) * (yy - y * y + 1) - (mixed - x * y) ** 2, 1.0)
        density[i] = k / (4 * math.pi * math.sqrt(determinant) * spacing[i] ** 2) / math.pi
    return density


@kernel
def orientation_excess(xy: Floats, cos: Floats, sin: Floats, neighbours: Ints, spacing: Floats) -> Floats:
    """How much commoner clutter is at each edgelet's own orientation than at the average one.

    Neighbours on the edgelet's own line are left out. One or two parallel lines are no texture
    either: the parallel neighbours must lie at many distances to the side.
    """
    excess = np.zeros(len(xy))
    for i in range(len(xy)):
        count = parallel = first = second = 0.0
        for j in neighbours[i]:
            dx, dy = (xy[j, 0] - xy[i, 0]) / spacing[i], (xy[j, 1] - xy[i, 1]) / spacing[i]
            aside = abs(dy * cos[i] - dx * sin[i])
            if aside > 0.2 + 0.08 * abs(dx * cos[i] + dy * sin[i]):
                weight = PEAK * math.exp(-2 * SHARPNESS * (cos[i] * sin[j] - sin[i] * cos[j]) ** 2)
                count, parallel = count + 1, parallel + weight
                first, second = first + weight * aside, second + weight * aside * aside
        excess[i] = (parallel + UNORIENTED) / (count + UNORIENTED)
        if excess[i] > 1:
            spread = math.sqrt(max(second / parallel - (first / parallel) ** 2, 0.0))
            excess[i] **= min(max(spread - 0.7, 0.0), 1.0)
    return excess
