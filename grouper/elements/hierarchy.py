"""Patches merged from the weakest border up, with every border judged afresh as its sides grow."""

from collections.abc import Callable, Iterator

import numpy as np

from grouper.elements.patches import AREA, Patches
from grouper.model import Floats, Ints

# In each round, borders that are less likely than this to be boundaries may go.
LEVELS = np.r_[0.015, 0.03, 0.045, np.linspace(0.06, 0.3, 9), np.linspace(0.32, 0.96, 33)]

type Judge = Callable[[Patches], Floats]


def rounds(patches: Patches, judge: Judge) -> Iterator[tuple[float, Patches, Ints]]:
    """Each round's level, the patches before it, and their parents after it."""
    for level in LEVELS:
        if not len(patches.pairs):
            return
        parent = _parents(patches, judge(patches), level)
        yield float(level), patches, parent
        patches = patches.merged(parent)


def _parents(patches: Patches, belief: Floats, level: float) -> Ints:
    """A patch joins the larger neighbour behind its weakest border, so two large ones never meet by way of a third."""
    area = patches.inside[:, AREA]
    first, second = patches.pairs.T
    small, large = np.where(area[first] <= area[second], [first, second], [second, first])
    weakest = np.full(len(area), level)
    np.minimum.at(weakest, small, belief)
    going = belief <= weakest[small]

    root = np.arange(len(area))
    root[small[going]] = large[going]
    while (root != root[root]).any():
        root = root[root]
    is_root = root == np.arange(len(root))
    return (np.cumsum(is_root) - 1)[root]


def joining_levels(steps: list[tuple[float, Ints]], pairs: Ints) -> Floats:
    """For each pair of patches, the level of the first step whose parents make them one; 1 if none does."""
    levels = np.zeros(len(pairs))
    waiting = np.flatnonzero(pairs[:, 0] != pairs[:, 1])
    levels[waiting] = 1
    first, second = pairs[waiting].T
    for level, parent in steps:
        first, second = parent[first], parent[second]
        apart = first != second
        levels[waiting[~apart]] = level
        waiting, first, second = waiting[apart], first[apart], second[apart]
    return levels


def enclosing_levels(steps: list[tuple[float, Ints]], on_frame: Ints, count: int) -> Floats:
    """For each of `count` patches, the level of the step that joins it to one of those `on_frame`; 1 if none does."""
    levels = np.ones(count)
    levels[on_frame] = 0
    owner: Ints = np.arange(count)
    for level, parent in steps:
        owner = parent[owner]
        framed = np.isin(owner, owner[on_frame])
        levels[framed] = np.minimum(levels[framed], level)
    return levels
