"""Even spacing: walk along the edge points and keep one edgelet every `SPACING` pixels."""

import math

import numpy as np

from grouper.elements.edges import MAGNITUDE, TX, TY, WEAKEST, X, Y, window
from grouper.jit import kernel
from grouper.model import Floats, Ints

SPACING = 2.5
# An edgelet uses up the points within this radius, and looks as far from its target for the next one.
RADIUS = 0.66 * SPACING


@kernel
def _use_up(points: Floats, grid: Ints, x: np.float64, y: np.float64) -> None:
    top, bottom, left, right = window(grid, x, y, RADIUS)
    for row in range(top, bottom):
        for column in range(left, right):
            j = grid[row, column] - 1
            if j >= 0 and (points[j, X] - x) ** 2 + (points[j, Y] - y) ** 2 < RADIUS**2:
                grid[row, column] = 0


@kernel
def _next_point(points: Floats, grid: Ints, x: float, y: float, tx: float, ty: float) -> int:
    """The unused point that best continues the tangent (tx, ty) at the target (x, y), or -1."""
    best, least = -1, RADIUS**2
    top, bottom, left, right = window(grid, x, y, RADIUS)
    for row in range(top, bottom):
        for column in range(left, right):
            j = grid[row, column] - 1
            if j >= 0:
                turn = points[j, TX] * ty - points[j, TY] * tx
                cost = (points[j, X] - x) ** 2 + (points[j, Y] - y) ** 2 + 2 * turn * turn
                if cost < least:
                    best, least = j, cost
    return best


@kernel
def space_evenly(points: Floats, grid: Ints) -> tuple[Floats, Ints]:
    """Edgelets, in the form of edge points, and the chain that each was found on. Empties `grid`.

    Strong edges are walked first, so that they keep their spacing through junctions.
    """
    edgelets, chain = np.empty((len(points), points.shape[1]), np.float32), np.empty(len(points), np.int64)
    count = chains = 0
    for least in (8 * WEAKEST, 3 * WEAKEST, 0.0):
        for seed in range(len(points)):
            row, column = int(points[seed, Y] + 0.5), int(points[seed, X] + 0.5)
            if points[seed, MAGNITUDE] <= least or grid[row, column] != seed + 1:
                continue
            for direction in (1.0, -1.0):
                here = seed
                x, y = np.float64(points[seed, X]), np.float64(points[seed, Y])
                tx, ty = direction * points[seed, TX], direction * points[seed, TY]
                while True:
                    if here != seed or direction > 0:
                        for field in range(points.shape[1]):
                            edgelets[count, field] = points[here, field]
                        edgelets[count, X], edgelets[count, Y], chain[count] = x, y, chains
                        count += 1
                        _use_up(points, grid, x, y)
                    here = _next_point(points, grid, x + SPACING * tx, y + SPACING * ty, tx, ty)
                    if here < 0:
                        break
                    sign = math.copysign(1, tx * points[here, TX] + ty * points[here, TY])
                    tx, ty = sign * points[here, TX], sign * points[here, TY]
                    dx, dy = points[here, X] - x, points[here, Y] - y
                    slide = min(max(SPACING - math.sqrt(dx * dx + dy * dy), -0.8), 0.8)
                    x, y = points[here, X] + slide * tx, points[here, Y] + slide * ty
            chains += 1
    return edgelets[:count], chain[:count]
