"""Each method on a small ring of nodes, which is enough to compile its kernels."""

import numpy as np
from scipy import sparse

lazy from grouper.solvers.ess import ess_groups
lazy from grouper.solvers.phase import phase_groups

NODES = 600


def ess() -> None:
    """Peel the ring as a contour is peeled."""
    ess_groups(_ring(), alpha=1, twin=np.arange(NODES))


def phase() -> None:
    """Partition the ring."""
    phase_groups(_ring())


def _ring() -> sparse.csr_array:
    return sparse.diags_array([1.0] * 4, offsets=[-2, -1, 1, 2], shape=(NODES, NODES)).tocsr()
