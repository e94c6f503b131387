"""Turning a matrix's rows into columns at a cost that stays linear once it outgrows the processor's cache."""

import numpy as np
from scipy import sparse

from grouper.jit import kernel
from grouper.model import Floats, Ints

# No more places are written to at a time than the cache can follow. A band has at most 2 ** 16 columns.
BANDS = 512


def by_columns(matrix: sparse.sparray) -> sparse.csc_array:
    """A square, sparse float64 matrix as CSC. SciPy's conversion from CSR misses the cache on every entry."""
    if matrix.format != "csr":
        return sparse.csc_array(matrix)
    n, entries = matrix.shape[0], matrix.nnz
    starts, rows, values = np.zeros(n + 1, np.int32), np.empty(entries, np.int32), np.empty(entries)
    given = matrix.indptr, matrix.indices[:entries], matrix.data
    _transpose(*given, (n // BANDS).bit_length(), starts, rows, values, np.empty(entries, np.uint16))
    return sparse.csc_array((values, rows, starts), shape=matrix.shape)


@kernel
def _transpose(
    indptr: Ints, indices: Ints, data: Floats, shift: int, starts: Ints, rows: Ints, values: Floats, within: Ints
) -> None:
    """Deal the entries into bands of 2 ** shift columns, then sort each band by counting."""
    n, ends = len(indptr) - 1, np.zeros(BANDS + 1, np.int64)
    for column in indices:
        ends[(column >> shift) + 1] += 1
    longest = 0
    for band in range(BANDS):
        longest = max(longest, ends[band + 1])
        ends[band + 1] += ends[band]
    for row in range(n):
        for entry in range(indptr[row], indptr[row + 1]):
            band = indices[entry] >> shift
            at = ends[band]
            rows[at], within[at], values[at], ends[band] = row, indices[entry] - (band << shift), data[entry], at + 1
    first, held_rows, held_values = 0, np.empty(longest, np.int32), np.empty(longest)
    for band in range(BANDS):
        own = starts[(band << shift) + 1 : ((band + 1) << shift) + 1]
        for entry in range(first, ends[band]):
            held_rows[entry - first], held_values[entry - first] = rows[entry], values[entry]
            own[within[entry]] += 1
        at = first
        for column in range(len(own)):
            at, own[column] = at + own[column], at
        for entry in range(first, ends[band]):
            at = own[within[entry]]
            rows[at], values[at] = held_rows[entry - first], held_values[entry - first]
            own[within[entry]] = at + 1
        first = ends[band]
