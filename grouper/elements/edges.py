"""Sub-pixel edge points: the crests of the colour gradient.

Points are the rows of a table with the columns below.
"""

import math

import numpy as np
from numpy.typing import ArrayLike

from grouper.jit import kernel
from grouper.model import Floats, Ints

# Position, unit tangent, gradient magnitude, and the width of the line (0 for a step).
X, Y, TX, TY, MAGNITUDE, WIDTH = range(6)
# Gradients below this fraction of the image's range per pixel are not looked at.
WEAKEST = 0.008


@kernel
def gradient_field(planes: Floats) -> Floats:
    """Di Zenzo's colour gradient as three planes: its magnitude g, and g cos 2t and g sin 2t for its direction t."""
    count, height, width = planes.shape
    field = np.zeros((3, height, width), np.float32)
    half, tiny = np.float32(0.5), np.float32(1e-20)
    for y in range(height):
        trace, cosine, sine = field[0, y, 1:], field[1, y, 1:], field[2, y, 1:]
        for c in range(count):
            left, right = planes[c, y], planes[c, y, 2:]
            above, below = planes[c, max(y - 1, 0), 1:], planes[c, min(y + 1, height - 1), 1:]
            for x in range(width - 2):
                dx, dy = half * (right[x] - left[x]), half * (below[x] - above[x])
                trace[x] += dx * dx + dy * dy
                cosine[x] += dx * dx - dy * dy
                sine[x] += dx * dy + dx * dy
        for x in range(width - 2):
            gap = np.sqrt(cosine[x] * cosine[x] + sine[x] * sine[x]) + tiny
            trace[x] = np.sqrt(half * (trace[x] + gap))
            cosine[x] *= trace[x] / gap
            sine[x] *= trace[x] / gap
        for c in range(3):
            field[c, y, 0], field[c, y, width - 1] = field[c, y, min(1, width - 1)], field[c, y, max(width - 2, 0)]
    return field


@kernel
def crests(field: Floats) -> Floats:
    """Maxima of the gradient across the edge, placed by a parabola along the nearer image axis (Devernay)."""
    _, height, width = field.shape
    points = np.empty((height * width, 6), np.float32)
    count = 0
    for y in range(1, height - 1):
        for x in range(1, width - 1):
            here = field[0, y, x]
            dx = 1 if field[1, y, x] > 0 else 0
            before, after = field[0, y - 1 + dx, x - dx], field[0, y + 1 - dx, x + dx]
            # The last test drops the rounding noise on an even slope.
            if (here > WEAKEST) & (here > before) & (here >= after) & (before + after < 1.99 * here):
                shift = 0.5 * (before - after) / (before - 2 * here + after)
                cosine = min(max(field[1, y, x] / here, -1.0), 1.0)
                points[count, X], points[count, Y] = x + dx * shift, y + (1 - dx) * shift
                points[count, TX] = math.copysign(math.sqrt((1 - cosine) / 2), -field[2, y, x])
                points[count, TY] = math.sqrt((1 + cosine) / 2)
                points[count, MAGNITUDE], points[count, WIDTH] = here, 0
                count += 1
    return points[:count]


@kernel
def point_grid(points: Floats, height: int, width: int) -> Ints:
    """The strongest point in each pixel, plus 1; 0 where there is none."""
    grid = np.zeros((height, width), np.int32)
    for i in range(len(points)):
        y, x = min(int(points[i, Y] + 0.5), height - 1), min(int(points[i, X] + 0.5), width - 1)
        if points[i, MAGNITUDE] > 0 and (grid[y, x] == 0 or points[grid[y, x] - 1, MAGNITUDE] < points[i, MAGNITUDE]):
            grid[y, x] = i + 1
    return grid


@kernel
def window(grid: Ints, x: float, y: float, radius: float) -> tuple[int, int, int, int]:
    """The first row, end row, first column and end column that can hold a point within `radius` of (x, y)."""
    top, bottom = max(int(y - radius + 0.5), 0), min(int(y + radius + 1.5), grid.shape[0])
    return top, bottom, max(int(x - radius + 0.5), 0), min(int(x + radius + 1.5), grid.shape[1])


def probe(planes: Floats, points: Floats, aside: ArrayLike, ahead: ArrayLike = 0, shrink: float = 1) -> Floats:
    """Interpolate planes that are `shrink` times the size at places round each point, as (places, planes, points).

    The places lie `ahead` along the tangent, and `aside` toward the tangent plus 90 degrees, in cells of `planes`.
    """
    places = np.array(np.broadcast_arrays(aside, ahead), np.float32).reshape(2, -1)
    out = np.empty((places.shape[1], len(planes), len(points)), np.float32)
    _probe(np.ascontiguousarray(planes), points, places, np.float32(shrink), out)
    return out


@kernel
def _probe(planes: Floats, points: Floats, places: Floats, shrink: np.float32, out: Floats) -> None:
    count, height, width = planes.shape
    zero, one, last_x, last_y = np.float32(0), np.float32(1), np.float32(width - 1), np.float32(height - 1)
    for k in range(len(out)):
        aside, ahead = places[0, k], places[1, k]
        for i in range(len(points)):
            x = min(max(points[i, X] * shrink - aside * points[i, TY] + ahead * points[i, TX], zero), last_x)
            y = min(max(points[i, Y] * shrink + aside * points[i, TX] + ahead * points[i, TY], zero), last_y)
            left, top = np.uint32(x), np.uint32(y)
            right, bottom = np.uint32(min(x + one, last_x)), np.uint32(min(y + one, last_y))
            across, down = x - np.float32(left), y - np.float32(top)
            for c in range(count):
                upper = planes[c, top, left] + across * (planes[c, top, right] - planes[c, top, left])
                lower = planes[c, bottom, left] + across * (planes[c, bottom, right] - planes[c, bottom, left])
                out[k, c, i] = upper + down * (lower - upper)


def parallel(field: Floats, points: Floats) -> Floats:
    """The part of a probed field's magnitude that runs with each point's tangent, less the part that runs across."""
    tx, ty = points[:, TX], points[:, TY]
    return field[..., 1, :] * (ty * ty - tx * tx) - field[..., 2, :] * (2 * tx * ty)


def colour_steps(planes: Floats, points: Floats) -> Floats:
    """The unit direction in which colour changes toward the side at the tangent plus 90 degrees."""
    before, after = probe(planes, points, (-0.5, 0.5))
    step, steps = after - before, np.zeros((len(points), 3))
    steps[:, : len(planes)] = (step / np.sqrt((step * step).sum(axis=0) + 1e-24)).T
    return steps
