"""A first sketch of a network's broad groups, which moves of single nodes are too short-sighted to find."""

import numpy as np
from scipy import sparse

from grouper.model import Ints
from grouper.solvers.communities.moves import compact
from grouper.solvers.communities.ties import Ties

SIGNALS, STEPS = 10, 40


def diffused_patches(ties: Ties, rng: np.random.Generator) -> Ints:
    """Labels from 0 for the nodes that agree in the signs of some random signals, once those have spread.

    Each step is one of the power method on the ties, and takes the signals' means out. So they tend to mixtures
    of the leading eigenvectors, which are level within a group.
    """
    degree = ties.friendly.degree + ties.hostile.degree
    # The mean degree keeps the signals from gathering on twigs.
    damped = (sparse.diags_array(1 / (degree + degree.mean())) @ ties.net).astype(np.float32)
    shares = (degree / degree.sum()).astype(np.float32)
    signals = rng.standard_normal((len(ties), SIGNALS), np.float32)
    for _ in range(STEPS):
        signals -= shares @ signals
        signals /= signals.max() or 1
        signals = damped @ signals
    return compact((signals > 0) @ (1 << np.arange(SIGNALS)))
