"""Small networks with known groups."""

import numpy as np


def symmetric(matrix):
    upper = np.triu(matrix * 1.0, 1)
    return upper + upper.T


def blocks(rng, truth, inside, between):
    """Links with one probability inside the groups and another elsewhere. Label 0 is no group."""
    together = (truth[:, None] == truth) & (truth > 0)
    return symmetric(rng.random(together.shape) < np.where(together, inside, between))


def same_groups(labels, truth):
    """Whether two labellings differ in their numbering alone."""
    return len(set(zip(labels.tolist(), truth.tolist(), strict=True))) == len(set(labels)) == len(set(truth))
