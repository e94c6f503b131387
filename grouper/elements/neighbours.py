"""The nearest of some points to each of some others, at a cost that stays near linear."""

from collections.abc import Iterator

import numpy as np
from scipy.spatial import KDTree

from grouper.model import Floats, Ints

# Past this many columns, a k-d tree is slower than comparing all pairs in a cell.
MOST_TREE_COLUMNS = 8
# A larger table is cut at random into cells of at most this many points, this many times over.
CELL, CUTTINGS = 4_000, 4


def nearest(points: Floats, queries: Floats, count: int) -> tuple[Floats, Ints]:
    """For each query, the distances to its `count` nearest points in rising order, and which they are.

    They are exact if there are few columns or at most `CELL` points. Otherwise they are the nearest that were met.
    """
    if points.shape[1] <= MOST_TREE_COLUMNS:
        return tuple(KDTree(points).query(queries, range(1, count + 1)))
    rng = np.random.default_rng(0)
    cuttings = 1 if len(points) <= CELL else CUTTINGS
    distances = np.empty((len(queries), cuttings, count), np.float32)
    found = np.empty(distances.shape, np.int32)
    for cutting in range(cuttings):
        for inside, asking in _cells(points, queries, np.arange(len(points)), np.arange(len(queries)), rng):
            distances[asking, cutting], closest = _by_all_pairs(points[inside], queries[asking], count)
            found[asking, cutting] = inside[closest]
    return _best_distinct(distances.reshape(len(queries), -1), found.reshape(len(queries), -1), count)


def _cells(
    points: Floats, queries: Floats, inside: Ints, asking: Ints, rng: np.random.Generator
) -> Iterator[tuple[Ints, Ints]]:
    """The points and the queries in each cell. A cut halves the points across the line between two of them."""
    if len(inside) <= CELL:
        for start in range(0, len(asking), CELL):
            yield inside, asking[start : start + CELL]
        return
    one, other = rng.choice(inside, 2, replace=False)
    direction = points[one] - points[other]
    heights = points[inside] @ direction
    lower, upper = np.array_split(inside[np.argsort(heights)], 2)
    below = queries[asking] @ direction < np.median(heights)
    yield from _cells(points, queries, lower, asking[below], rng)
    yield from _cells(points, queries, upper, asking[~below], rng)


def _by_all_pairs(points: Floats, queries: Floats, count: int) -> tuple[Floats, Ints]:
    centre = points.mean(axis=0)
    points, queries = (points - centre).astype(np.float32), (queries - centre).astype(np.float32)
    # This is the squared distance, less the query's own square.
    squares = queries @ (-2 * points.T)
    squares += (points**2).sum(axis=1)
    closest = np.argpartition(squares, count - 1, axis=1)[:, :count]
    squares = np.take_along_axis(squares, closest, axis=1) + (queries**2).sum(axis=1, keepdims=True)
    return np.sqrt(np.maximum(squares, 0)), closest


def _best_distinct(distances: Floats, found: Ints, count: int) -> tuple[Floats, Ints]:
    """The `count` nearest in each row, where a point may have been found several times."""
    by_point = np.argsort(found, axis=1)
    distances, found = np.take_along_axis(distances, by_point, 1), np.take_along_axis(found, by_point, 1)
    distances[:, 1:][found[:, 1:] == found[:, :-1]] = np.inf
    best = np.argsort(distances, axis=1, kind="stable")[:, :count]
    return np.take_along_axis(distances, best, 1).astype(float), np.take_along_axis(found, best, 1)
