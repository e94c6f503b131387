"""A first sketch of a network's broad groups, which moves of single nodes are too short-sighted to find."""

import numpy as np

from grouper.model import Ints
from grouper.solvers.communities.moves import compact
from grouper.solvers.communities.ties import Ties

SIGNALS, STEPS = 10, 40


def diffused_patches(ties: Ties, rng: np.random.Generator) -> Ints:
    """Labels from 0 for the nodes that agree in the signs of some random signals, once those have spread.

    Each step is one of the power method on the ties less what chance expects of them. So the signals tend to mixtures
    of the leading eigenvectors, which are level within a group.
    """
    degree = ties.friendly.degree + ties.hostile.degree
    # The mean degree keeps the signals from gathering on twigs.
    damping = (1 / (degree + degree.mean()))[:, None]
    signals = rng.normal(size=(len(ties), SIGNALS))
    for _ in range(STEPS):
        spread = np.zeros_like(signals)
        for layer in ties.layers:
            spread += layer.weights @ (layer.sign * (signals - layer.degree @ signals / layer.total))
        signals = spread * damping
    return compact((signals > 0) @ (1 << np.arange(SIGNALS)))
