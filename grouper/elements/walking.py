"""Even spacing: walk along the pixels of a crest, and keep one point every `SPACING` pixels."""

import math

import numpy as np

from grouper.jit import kernel
from grouper.model import Floats, Ints

SPACING = 2.5
# A kept point uses up the pixels within this radius, and looks as far from its target for the next one.
RADIUS = 0.66 * SPACING
# A point slides along its tangent by at most this much, to lie one spacing from the last.
SLIDE = 0.8


def walk(xy: Floats, tangent: Floats, strength: Floats, shape: tuple[int, ...]) -> tuple[Floats, Ints, Ints]:
    """Rows of x, y and tangent in order along their chains, with the pixel that each came from and its chain.

    Strong crests are walked first, so that they keep their spacing through junctions.
    """
    column, row = np.rint(xy).astype(np.int64).T
    unused = np.zeros(shape, np.int32)
    unused[row, column] = np.arange(1, len(xy) + 1)
    points = np.ascontiguousarray(np.c_[xy, tangent])
    kept, source, chain, place = _walk(points, unused, np.argsort(-strength, kind="stable"))
    order = np.lexsort((place, chain))
    return kept[order], source[order], chain[order]


@kernel
def _window(unused: Ints, x: float, y: float) -> tuple[int, int, int, int]:
    """The first row, end row, first column and end column that can hold a point within `RADIUS` of (x, y)."""
    top, bottom = max(int(y - RADIUS + 0.5), 0), min(int(y + RADIUS + 1.5), unused.shape[0])
    left, right = max(int(x - RADIUS + 0.5), 0), min(int(x + RADIUS + 1.5), unused.shape[1])
    return top, bottom, left, right


@kernel
def _use_up(points: Floats, unused: Ints, x: float, y: float) -> None:
    top, bottom, left, right = _window(unused, x, y)
    for row in range(top, bottom):
        for column in range(left, right):
            j = unused[row, column] - 1
            if j >= 0 and (points[j, 0] - x) ** 2 + (points[j, 1] - y) ** 2 < RADIUS**2:
                unused[row, column] = 0


@kernel
def _next_point(points: Floats, unused: Ints, x: float, y: float, tx: float, ty: float) -> int:
    """The unused point that best continues the tangent (tx, ty) at the target (x, y), or -1."""
    best, least = -1, RADIUS**2
    top, bottom, left, right = _window(unused, x, y)
    for row in range(top, bottom):
        for column in range(left, right):
            j = unused[row, column] - 1
            if j >= 0:
                turn = points[j, 2] * ty - points[j, 3] * tx
                cost = (points[j, 0] - x) ** 2 + (points[j, 1] - y) ** 2 + 2 * turn * turn
                if cost < least:
                    best, least = j, cost
    return best


@kernel
def _walk(points: Floats, unused: Ints, seeds: Ints) -> tuple[Floats, Ints, Ints, Ints]:
    """The kept rows of x, y and tangent, with the point that each came from, its chain, and its place on that.

    `unused` holds, in each pixel, the number from 1 of its point, and is emptied.
    """
    kept, source = np.empty((len(points), 4)), np.empty(len(points), np.int64)
    chain, place = np.empty(len(points), np.int64), np.empty(len(points), np.int64)
    count = chains = 0
    for seed in seeds:
        if unused[int(points[seed, 1] + 0.5), int(points[seed, 0] + 0.5)] != seed + 1:
            continue
        for way in (1, -1):
            here, steps = seed, 0
            x, y, tx, ty = points[seed, 0], points[seed, 1], way * points[seed, 2], way * points[seed, 3]
            while True:
                if steps > 0 or way > 0:
                    kept[count, 0], kept[count, 1], kept[count, 2], kept[count, 3] = x, y, way * tx, way * ty
                    source[count], chain[count], place[count] = here, chains, way * steps
                    count += 1
                    _use_up(points, unused, x, y)
                here = _next_point(points, unused, x + SPACING * tx, y + SPACING * ty, tx, ty)
                if here < 0:
                    break
                sign = math.copysign(1, tx * points[here, 2] + ty * points[here, 3])
                tx, ty = sign * points[here, 2], sign * points[here, 3]
                stride = math.sqrt((points[here, 0] - x) ** 2 + (points[here, 1] - y) ** 2)
                slide = min(max(SPACING - stride, -SLIDE), SLIDE)
                x, y = points[here, 0] + slide * tx, points[here, 1] + slide * ty
                steps += 1
        chains += 1
    return kept[:count], source[:count], chain[:count], place[:count]
