import numpy as np
import pytest
from scipy import sparse

from grouper.columns import by_columns


@pytest.mark.parametrize("n", [1, 2, 511, 512, 513, 1024, 70_001])
def test_columns_are_those_that_scipy_makes(n):
    matrix = sparse.random_array((n, n), density=min(1, 3 / n), format="csr", random_state=np.random.default_rng(n))
    found, expected = by_columns(matrix), matrix.tocsc()
    for name in ("indptr", "indices", "data"):
        assert np.array_equal(getattr(found, name), getattr(expected, name))
