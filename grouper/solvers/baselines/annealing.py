"""Hérault and Horaud's mean-field annealing.

The figure p in {0, 1}^n minimises E = -sum_ij c_ij p_i p_j + lambda (sum_i p_i)^2. At temperature T, the mean of
p_i given the means m of the others is the logistic of (2 sum_j c_ij m_j - lambda (1 + 2 sum_{j != i} m_j)) / T.
"""

import numpy as np
from scipy import sparse

from grouper.jit import kernel
from grouper.model import Floats, Ints

# From the greatest support that a node can have, the temperature falls by this much in this many steps.
COOLING, STEPS = 1e-4, 90
SWEEPS = 50


def anneal(matrix: sparse.csr_array, penalty: float) -> Floats:
    """The means when cold, for a matrix without a diagonal. Only its symmetric part enters the energy."""
    both = sparse.csr_array(matrix + matrix.T)
    means, temperatures = np.full(both.shape[0], 0.5), both.sum(axis=1).max() * np.geomspace(1, COOLING, STEPS)
    _cool(both.indptr.astype(np.int64), both.indices.astype(np.int64), both.data, penalty, temperatures, means)
    return means


@kernel
def _cool(indptr: Ints, indices: Ints, data: Floats, penalty: float, temperatures: Floats, means: Floats) -> None:
    """At each temperature, update one mean at a time until none moves."""
    total = len(means) / 2
    for temperature in temperatures:
        for _ in range(SWEEPS):
            moved = 0.0
            for i in range(len(means)):
                gain = -penalty * (1 + 2 * (total - means[i]))
                for entry in range(indptr[i], indptr[i + 1]):
                    gain += data[entry] * means[indices[entry]]
                change = 1 / (1 + np.exp(min(max(-gain / temperature, -40.0), 40.0))) - means[i]
                means[i], total, moved = means[i] + change, total + change, max(moved, abs(change))
            if moved < 1e-3:
                break
