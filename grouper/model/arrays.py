"""Names for the kinds of array, and the pieces that pairs of indices form."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Complexes = NDArray[np.complexfloating[Any, Any]]
Bools = NDArray[np.bool_]
Strings = NDArray[np.str_]


def pieces(n: int, a: Ints, b: Ints) -> Ints:
    """Labels from 0 for the connected pieces of n elements, where each of `a` is joined to its partner in `b`."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    return np.asarray(connected_components(coo_array((np.ones(len(a)), (a, b)), shape=(n, n)), directed=False)[1])
