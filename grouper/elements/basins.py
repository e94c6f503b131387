"""The basins of the gradient, which no edge crosses, and which of any tiles touch."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from scipy import sparse

from grouper.jit import kernel
from grouper.model import Floats, Ints

# Neighbour s of a cell, going round, is RING[s] rows and RING[s + 2] columns away.
RING = np.array([-1, -1, 0, 1, 1, 1, 0, -1, -1, -1, 0])


class Seams(NamedTuple):
    """Where tiles meet: `cells` are pairs of neighbouring cells, and `seam` is the row of `pairs` that each is on."""

    pairs: Ints
    cells: Ints
    seam: Ints


def seams(tiles: Ints) -> Seams:
    """The seams of a tiling."""
    width = tiles.shape[1]
    beside, below = np.zeros((2, *tiles.shape), bool)
    beside[:, :-1], below[:-1] = tiles[:, :-1] != tiles[:, 1:], tiles[:-1] != tiles[1:]
    left, top = np.flatnonzero(beside), np.flatnonzero(below)
    cells = np.array([np.r_[left, top], np.r_[left + 1, top + width]])
    pairs, seam = distinct_pairs(*tiles.take(cells))
    return Seams(pairs, cells, seam)


def distinct_pairs(a: Ints, b: Ints) -> tuple[Ints, Ints]:
    """The distinct unordered pairs as sorted rows, and the row of each given one."""
    keys, row = np.unique(np.minimum(a, b).astype(np.int64) << 32 | np.maximum(a, b), return_inverse=True)
    return np.c_[keys >> 32, keys & 0xFFFFFFFF], row


def sums(labels: Ints, rows: Floats, count: int) -> Floats:
    """For each of `count` labels, the sum of its rows."""
    n = len(labels)
    return np.asarray(sparse.csc_array((np.ones(n, rows.dtype), labels, np.arange(n + 1)), (count, n)) @ rows)


def means(tiles: Ints, planes: Iterable[Floats]) -> Floats:
    """The mean of each plane over each tile, as (tiles, planes)."""
    flat = tiles.ravel().astype(np.intp)
    return np.column_stack([np.bincount(flat, plane.ravel()) for plane in planes]) / np.bincount(flat)[:, None]


@kernel
def sharpened(tiles: Ints, planes: Floats, colours: Floats) -> Ints:
    """The tiles with the corners that smoothing rounded off put back. Each stays in one piece.

    A cell goes to a neighbouring tile whose mean colour is far nearer to its own.
    """
    height, width = tiles.shape
    after = tiles.copy()
    for _ in range(3):
        before = after.copy()
        for y in range(1, height - 1):
            for x in range(1, width - 1):
                own = before[y, x]
                for side in range(0, 8, 2):
                    other = before[y + RING[side], x + RING[side + 2]]
                    if other != own and other == after[y + RING[side], x + RING[side + 2]]:
                        here = there = 0.0
                        for c in range(len(planes)):
                            here += (planes[c, y, x] - colours[own, c]) ** 2
                            there += (planes[c, y, x] - colours[other, c]) ** 2
                        if here > 5 * there + 0.004 and _can_leave(after, y, x):
                            after[y, x] = other
                            break
    return after


@kernel
def _can_leave(tiles: Ints, y: int, x: int) -> bool:
    """Whether the cell's neighbours in its own tile are joined to one another round it."""
    pieces, own = 0, tiles[y, x]
    for side in range(0, 8, 2):
        corner = tiles[y + RING[side + 1], x + RING[side + 3]] == own
        following = tiles[y + RING[side + 2], x + RING[side + 4]] == own
        pieces += tiles[y + RING[side], x + RING[side + 2]] == own and not (corner and following)
    return pieces == 1


@kernel
def basins(relief: Floats) -> Ints:
    """Label each cell by the minimum that steepest descent takes it to. On a plateau it slides up and left."""
    height, width = relief.shape
    down, labels, count = np.empty(height * width, np.int32), np.zeros(height * width, np.int32), 0
    for y in range(height):
        for x in range(width):
            here = y * width + x
            lowest, target = relief[y, x], here
            if y + 1 < height and relief[y + 1, x] < lowest:
                lowest, target = relief[y + 1, x], here + width
            if x + 1 < width and relief[y, x + 1] < lowest:
                lowest, target = relief[y, x + 1], here + 1
            if x and relief[y, x - 1] <= lowest:
                lowest, target = relief[y, x - 1], here - 1
            if y and relief[y - 1, x] <= lowest:
                target = here - width
            down[here] = target
            if target == here:
                labels[here] = count = count + 1
    for start in range(len(down)):
        end = at = start
        while not labels[end]:
            end = down[end]
        while not labels[at]:
            labels[at], at = labels[end], down[at]
    for cell in range(len(labels)):
        labels[cell] -= 1
    return labels.reshape(height, width)
