"""A payoff matrix laid out for the compiled loops, and the two ways in which they read it."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from grouper.errors import GrouperError
from grouper.jit import kernel, prefetch
from grouper.model import Floats, Ints
from grouper.model.arrays import as_floats

# A node's slot is its place in the active set, or one of these: in play, peeled off, or peeled off without bonds.
OUTSIDE, GONE, SUNK = -1, -2, -3
TILE = 32


class Game(NamedTuple):
    """The matrix by columns, less `penalty` on its diagonal, and the state of a search in it.

    Column j is ``values[starts[j]:starts[j + 1]]``. A dense game has no `rows`, since every column is whole.
    `active` starts with the nodes that the search is playing, and `slot` is its inverse.
    """

    starts: Ints
    rows: Ints
    values: Floats
    penalty: Floats
    active: Ints
    slot: Ints
    # Room for `earnings`.
    place: Ints
    reached: Ints
    earned: Floats


def make_game(matrix: Any, alpha: float = 0.0, mass: ArrayLike | None = None) -> Game:
    """The game ``matrix - alpha * diag(1 / mass)``, for a `square_matrix`. A sparse or symmetric one is not copied."""
    n = matrix.shape[0]
    sizes = np.ones(n) if mass is None else as_floats(mass, "mass")
    if sizes.shape != (n,) or not (np.isfinite(sizes) & (sizes > 0)).all():
        raise GrouperError(f"mass must be {n} positive numbers")
    if not np.isfinite(alpha):
        raise GrouperError("alpha must be a finite number")
    if isinstance(matrix, np.ndarray):
        same = matrix.flags.c_contiguous and _symmetric(_shared(matrix, np.float64))
        starts, rows, values = np.arange(n + 1) * n, np.zeros(0), (matrix if same else matrix.T).ravel()
    else:
        starts, rows, values = matrix.indptr, matrix.indices, matrix.data
    shared = _shared(starts, np.int32), _shared(rows, np.int32), _shared(values, np.float64)
    active, reached = np.zeros(n, np.int32), np.arange(n, dtype=np.int32)
    slot, place = np.full((2, n), OUTSIDE, np.int32)
    return Game(*shared, alpha / sizes if alpha else np.zeros(n), active, slot, place, reached, np.zeros(n))


def _shared(array: np.ndarray, dtype: type) -> np.ndarray:
    """A read-only view: the caller's data stays safe, and every input has the one type that was compiled."""
    view: np.ndarray = np.ascontiguousarray(array, dtype).view()
    view.flags.writeable = False
    return view


@kernel
def _symmetric(matrix: Floats) -> bool:
    n = len(matrix)
    for top in range(0, n, TILE):
        differences = 0
        for j in range(top, n):
            for i in range(top, min(top + TILE, n)):
                differences += matrix[i, j] != matrix[j, i]
        if differences:
            return False
    return True


@kernel
def is_dense(game: Game) -> bool:
    """Whether the columns are whole and have no row numbers."""
    return len(game.rows) < len(game.values)


@kernel
def support_for(game: Game, share: Floats) -> Floats:
    """What each node receives from the positive entries alone, with column j counted `share[j]` times."""
    total, dense = np.zeros(len(share)), is_dense(game)
    for j in range(len(share)):
        start, factor = game.starts[j], share[j]
        column = game.values[start : game.starts[j + 1]]
        if dense:
            for i in range(len(column)):
                total[i] += factor * max(column[i], 0.0)
        else:
            for i in range(len(column)):
                prefetch(total, game.rows[min(start + i + 32, len(game.rows) - 1)])
                total[game.rows[start + i]] += factor * max(column[i], 0.0)
    return total


@kernel
def _fetch_column(starts: Ints, rows: Ints, values: Floats, node: int) -> None:
    for entry in (np.int64(starts[node]), starts[node + 1] - 1):
        prefetch(rows, entry)
        prefetch(values, entry)


@kernel
def look_ahead(game: Game, seeds: Ints, turn: int) -> None:
    """Start to load what the searches from the next seeds will read, each step once the one before has arrived.

    In a large sparse game, waiting for memory would otherwise take a third of the time.
    """
    starts, rows, values, slot = game.starts, game.rows, game.values, game.slot
    if is_dense(game) or turn + 32 >= len(seeds):
        return
    prefetch(slot, seeds[turn + 32])
    prefetch(starts, seeds[turn + 32])
    if slot[seeds[turn + 24]] > GONE:
        _fetch_column(starts, rows, values, seeds[turn + 24])
    far, near = seeds[turn + 16], seeds[turn + 8]
    for entry in range(starts[far], starts[far + 1] if slot[far] > GONE else 0):
        prefetch(slot, rows[entry])
        prefetch(starts, rows[entry])
    for entry in range(starts[near], starts[near + 1] if slot[near] > GONE else 0):
        if slot[rows[entry]] > GONE:
            _fetch_column(starts, rows, values, rows[entry])
            prefetch(game.penalty, rows[entry])
            prefetch(game.place, rows[entry])


@kernel
def block(game: Game, k: int) -> Floats:
    """The game among the first k active nodes, transposed: ``given[j, i]`` is what j gives to i."""
    starts, rows, values, active, slot = game.starts, game.rows, game.values, game.active, game.slot
    given, dense = np.zeros((k, k)), is_dense(game)
    for j in range(0 if dense else k):
        _fetch_column(starts, rows, values, active[j])
    for j in range(k):
        node = active[j]
        if dense:
            for i in range(k):
                given[j, i] = values[starts[node] + active[i]]
        else:
            for entry in range(starts[node], starts[node + 1]):
                if slot[rows[entry]] >= 0:
                    given[j, slot[rows[entry]]] = values[entry]
        given[j, j] -= game.penalty[node]
    return given


@kernel
def earnings(game: Game, x: Floats) -> int:
    """Write A x, for a population x over the active nodes, to the front of `reached` and `earned`; count them.

    A dense game lists every node. A sparse one lists the population and the nodes in play that it touches.
    """
    starts, rows, values, active, slot = game.starts, game.rows, game.values, game.active, game.slot
    place, reached, earned = game.place, game.reached, game.earned
    if is_dense(game):
        for i in range(len(earned)):
            earned[i] = 0.0
        for j in range(len(x)):
            if x[j] > 0:
                column, share = values[starts[active[j]] : starts[active[j] + 1]], x[j]
                for i in range(len(column)):
                    earned[i] += share * column[i]
        return len(earned)
    count = len(x)
    for j in range(count):
        place[active[j]], reached[j], earned[j] = j, active[j], 0.0
    for j in range(len(x)):
        if x[j] > 0:
            for entry in range(starts[active[j]], starts[active[j] + 1]):
                node = rows[entry]
                if slot[node] > GONE:
                    if place[node] < 0:
                        place[node], reached[count], earned[count] = count, node, 0.0
                        count += 1
                    earned[place[node]] += x[j] * values[entry]
    for index in range(count):
        place[reached[index]] = -1
    return count
