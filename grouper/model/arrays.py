"""Names for the kinds of array, callers' numbers, and the pieces that pairs of indices form."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
lazy from scipy.sparse import coo_array
lazy from scipy.sparse.csgraph import connected_components

from grouper.errors import GrouperError

type Floats = NDArray[np.floating[Any]]
type Ints = NDArray[np.integer[Any]]
type Complexes = NDArray[np.complexfloating[Any, Any]]
type Bools = NDArray[np.bool_]
type Strings = NDArray[np.str_]


def as_array(values: Any, name: str) -> np.ndarray:
    """A caller's array, which is not copied. `name` says what it is, if it is no array."""
    try:
        array = np.asarray(values)
    except ValueError:
        raise GrouperError(f"{name} must be an array, but its rows differ in length") from None
    if array.ndim == 0:
        raise GrouperError(f"{name} must be an array, not {type(values).__name__}")
    return array


def as_floats(values: ArrayLike, name: str) -> Floats:
    """A copy of a caller's numbers. `name` says what they are, if they are no numbers."""
    try:
        return np.array(values, float, order="C")
    except TypeError, ValueError:
        raise GrouperError(f"{name} must be an array of numbers, not {type(values).__name__}") from None


def pieces(n: int, a: Ints, b: Ints) -> Ints:
    """Labels from 0 for the connected pieces of n elements, where each of `a` is joined to its partner in `b`."""
    joins = coo_array((np.ones(len(a)), (a, b)), shape=(n, n))
    return np.asarray(connected_components(joins, directed=False)[1])
