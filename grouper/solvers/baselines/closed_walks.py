"""Williams and Thornber's saliency: the share of very long closed walks that pass each node.

That is the limit of (P^k)_ii / trace(P^k), the product of the leading left and right eigenvectors of P.
"""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from grouper.model import Floats

MOST_STEPS = 3000


def saliency(matrix: sparse.csr_array) -> Floats:
    """The shares, which add up to 1 unless no walk closes."""
    if connected_components(matrix > 0, connection="strong")[0] == matrix.shape[0]:
        return np.zeros(matrix.shape[0])
    product = _leading(matrix) * _leading(sparse.csr_array(matrix.T))
    return product / product.sum()


def _leading(matrix: sparse.csr_array) -> Floats:
    """Power iteration, averaged with the last step so that it does not just go round a closed contour.

    Both directions of a contour have the same eigenvalue, and an even start gives them equal shares.
    """
    vector = np.full(matrix.shape[0], 1 / matrix.shape[0])
    for _ in range(MOST_STEPS):
        moved = matrix @ vector
        moved = (vector + moved / moved.sum()) / 2
        vector, change = moved, np.abs(moved - vector).sum()
        if change < 1e-12:
            break
    return vector
