"""Patches merged from the weakest border up, with every border judged afresh as its sides grow."""

from collections.abc import Callable, Iterator

import numpy as np

from grouper.elements.patches import AREA, Patches
from grouper.model import Floats, Ints

# In each round, borders that are less likely than this to be boundaries may go.
LEVELS = np.r_[0.015, 0.03, 0.045, np.linspace(0.06, 0.3, 9), np.linspace(0.32, 0.96, 33)]

type Judge = Callable[[Floats], Floats]


def rounds(patches: Patches, judge: Judge) -> Iterator[tuple[float, Patches, Ints]]:
    """Each round's level, the patches before it, and their parents after it.

    A patch joins the larger neighbour behind its weakest border, so two large ones never meet by way of a third.
    """
    for level in LEVELS:
        if not len(patches.pairs):
            return
        belief, area, (a, b) = judge(patches.features()), patches.inside[:, AREA], patches.pairs.T
        small, large = np.where(area[a] <= area[b], [a, b], [b, a])
        weakest = np.full(len(area), level)
        np.minimum.at(weakest, small, belief)
        root, going = np.arange(len(area)), belief <= weakest[small]
        root[small[going]] = large[going]
        while (root != root[root]).any():
            root = root[root]
        parent = (np.cumsum(root == np.arange(len(root))) - 1)[root]
        yield float(level), patches, parent
        patches = patches.merged(parent)


def joining_levels(steps: list[tuple[float, Ints]], pairs: Ints) -> Floats:
    """For each pair of patches, the level of the first step whose parents make them one; 1 if none does."""
    levels, (a, b) = np.zeros(len(pairs)), pairs.T
    waiting = np.flatnonzero(a != b)
    a, b, levels[waiting] = a[waiting], b[waiting], 1
    for level, parent in steps:
        a, b = parent[a], parent[b]
        levels[waiting[a == b]] = level
        waiting, a, b = (part[a != b] for part in (waiting, a, b))
    return levels
