"""The inside of a closed polyline: its moments, and its pixels. A ring repeats its first point at the end."""

import numpy as np

from grouper.model import Floats, Ints


def integrals(ring: Floats) -> Floats:
    """The integrals of 1, x, y, xx, xy and yy over a ring's inside, by Green's theorem.

    They are positive if the ring turns from +x toward +y, and negative if it turns the other way.
    """
    (x, y), (u, v) = ring[:-1].T, ring[1:].T
    terms = [
        np.full(len(x), 1 / 2),
        (x + u) / 6,
        (y + v) / 6,
        (x * x + x * u + u * u) / 12,
        (2 * x * y + x * v + u * y + 2 * u * v) / 24,
        (y * y + y * v + v * v) / 12,
    ]
    return np.asarray(np.array(terms) @ (x * v - u * y))


def turned(ring: Floats, positive: bool) -> Floats:
    """The ring, reversed if need be so that its signed area has this sign."""
    x, y = (ring - ring[0]).T
    is_positive = x[:-1] @ y[1:] > y[:-1] @ x[1:]
    return ring if is_positive == positive else ring[::-1]


def pixels_inside(ring: Floats, shape: tuple[int, ...]) -> tuple[Ints, Ints]:
    """The rows and columns of the pixels whose centres lie inside a ring, at a cost linear in their number."""
    (x, y), (u, v) = ring[:-1].T, ring[1:].T
    first_row = np.ceil(np.minimum(y, v)).clip(0, shape[0]).astype(int)
    end_row = np.ceil(np.maximum(y, v)).clip(0, shape[0]).astype(int)
    side, row = _ranges(first_row, end_row)
    crossing = x[side] + (row - y[side]) * (u - x)[side] / (v - y)[side]
    # Along a row, crossings lead in and out by turns.
    order = np.lexsort((crossing, row))
    column = np.ceil(crossing[order]).clip(0, shape[1]).astype(int)
    run, columns = _ranges(column[::2], column[1::2])
    return row[order][::2][run], columns


def _ranges(starts: Ints, stops: Ints) -> tuple[Ints, Ints]:
    """Every whole number from each start up to its stop, after the index of the range that it is in."""
    sizes = stops - starts
    which = np.repeat(np.arange(len(sizes)), sizes)
    return which, np.arange(len(which)) - (sizes.cumsum() - sizes - starts)[which]
