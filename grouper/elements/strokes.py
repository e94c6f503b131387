"""Thin lines. Each has an edge on either side, but it is one contour, along its centre."""

import math

import numpy as np
from scipy import ndimage

from grouper.elements.edges import MAGNITUDE, TX, TY, WIDTH, X, Y, colour_steps, point_grid, window
from grouper.jit import kernel
from grouper.model import Floats, Ints

# Opposite edges that lie closer than this many pixels, and match this well, are the flanks of one line.
WIDEST_LINE = 4.6
FLANK_MATCH = 0.7


def centre_strokes(planes: Floats, points: Floats) -> Floats:
    """Move the flanks of thin lines to their centres.

    Only edges that are mostly flanks count, so that an outline stays whole where it narrows to a spike or a slit.
    """
    grid = point_grid(points, *planes.shape[1:])
    opposite = _opposite_flanks(points, grid, colour_steps(planes, points))
    edge = ndimage.label(grid, np.ones((3, 3)))[0][tuple((points[:, [Y, X]] + 0.5).astype(int).T)]
    opposite[np.bincount(edge, np.where(opposite < 0, -1, 1))[edge] < 0] = -1
    return _merge(points, grid, opposite)


@kernel
def _offset(points: Floats, i: int, j: int) -> float:
    """How far point j lies along the normal of point i."""
    return (points[j, X] - points[i, X]) * points[i, TY] - (points[j, Y] - points[i, Y]) * points[i, TX]


@kernel
def _opposite_flanks(points: Floats, grid: Ints, steps: Floats) -> Ints:
    """For each point, the nearest that faces it with the opposite change of colour, or -1."""
    opposite = np.empty(len(points), np.int64)
    for i in range(len(points)):
        opposite[i] = -1
        for probe in range(12):
            distance = (1.7 + 0.6 * (probe >> 1)) * (1 - 2 * (probe & 1))
            x, y = (
                int(points[i, X] + distance * points[i, TY] + 0.5),
                int(points[i, Y] - distance * points[i, TX] + 0.5),
            )
            if not (0 <= y < grid.shape[0] and 0 <= x < grid.shape[1]) or grid[y, x] == 0:
                continue
            j = grid[y, x] - 1
            facing = points[i, TX] * points[j, TX] + points[i, TY] * points[j, TY]
            alike = steps[i, 0] * steps[j, 0] + steps[i, 1] * steps[j, 1] + steps[i, 2] * steps[j, 2]
            matched = FLANK_MATCH < points[j, MAGNITUDE] / points[i, MAGNITUDE] < 1 / FLANK_MATCH
            if (
                abs(facing) > 0.85
                and alike * facing < -0.75
                and matched
                and 1 < abs(_offset(points, i, j)) < WIDEST_LINE
            ):
                opposite[i] = j
                break
    return opposite


@kernel
def _merge(points: Floats, grid: Ints, opposite: Ints) -> Floats:
    """Put each flank midway to its opposite, and zero the points that cap the line's ends and corners."""
    merged = points.copy()
    for i in range(len(points)):
        j = opposite[i]
        if j < 0:
            continue
        offset = _offset(points, i, j)
        sign = math.copysign(1, points[i, TX] * points[j, TX] + points[i, TY] * points[j, TY])
        tx, ty = points[i, TX] + sign * points[j, TX], points[i, TY] + sign * points[j, TY]
        x, y = points[i, X] + offset / 2 * points[i, TY], points[i, Y] - offset / 2 * points[i, TX]
        merged[i, X], merged[i, Y] = min(max(x, 0.0), grid.shape[1] - 1.0), min(max(y, 0.0), grid.shape[0] - 1.0)
        merged[i, TX], merged[i, TY] = tx / math.sqrt(tx * tx + ty * ty), ty / math.sqrt(tx * tx + ty * ty)
        merged[i, WIDTH] = abs(offset)
        radius = abs(offset) / 2 + 1.5
        top, bottom, left, right = window(grid, x, y, radius)
        for row in range(top, bottom):
            for column in range(left, right):
                k = grid[row, column] - 1
                weaker = k >= 0 and opposite[k] < 0 and FLANK_MATCH * points[k, MAGNITUDE] < points[i, MAGNITUDE]
                if weaker and (points[k, X] - x) ** 2 + (points[k, Y] - y) ** 2 < radius**2:
                    merged[k, MAGNITUDE] = 0
    return merged
