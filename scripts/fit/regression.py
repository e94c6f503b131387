"""Logistic regression on named cues."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

type Cues = dict[str, np.ndarray]


def regression(examples: list[tuple[Cues, np.ndarray, np.ndarray]]) -> dict[str, float]:
    """The weight of each cue, from batches of cues with their target probabilities and their importance."""
    names = list(examples[0][0])
    inputs = np.vstack([np.column_stack([cues[name] for name in names]) for cues, _, _ in examples])
    target = np.concatenate([target for _, target, _ in examples])
    importance = np.concatenate([importance for _, _, importance in examples])
    importance = importance / importance.sum()

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        score = inputs @ weights
        return importance @ (np.logaddexp(0, score) - target * score), importance * (expit(score) - target) @ inputs

    best = minimize(loss, np.zeros(len(names)), jac=True).x
    return dict(zip(names, best.round(2).tolist(), strict=True))
