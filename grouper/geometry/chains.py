"""Edgelets joined end to end.

End 2i is the front of edgelet i and end 2i + 1 its back. `partner` holds the end that each is joined to, or -1.
"""

import numpy as np

from grouper.jit import kernel
from grouper.model import Bools, Floats, Ints
from grouper.model.arrays import pieces


class Chains:
    """Joins within the groups `labels`. A loop must hold most of its group's `members`."""

    def __init__(self, labels: Ints, members: Ints) -> None:
        self._labels, self._members = labels, members
        self.partner = np.full(2 * len(labels), -1)
        # For a free end, the other end of its chain and the chain's number of edgelets.
        self._far, self.size = np.arange(2 * len(labels)) ^ 1, np.ones(2 * len(labels), np.int64)

    def join(self, ends: Ints, may_close: Bools) -> None:
        """Accept pairs of ends in order while both are free."""
        _join(ends, may_close, self._labels, self._members, self.partner, self._far, self.size)

    def join_likely(self, ends: Ints, weight: Floats, least: float) -> None:
        """Accept links of more than the `least` weight, heaviest first."""
        likely = np.flatnonzero(weight > least)
        self.join(ends[likely[np.argsort(-weight[likely], kind="stable")]], np.ones(len(likely), bool))

    def numbers(self) -> Ints:
        """The chain that each edgelet is on, from 0."""
        ends = np.flatnonzero(self.partner >= 0)
        return pieces(len(self._labels), ends // 2, self.partner[ends] // 2)


@kernel
def _join(ends: Ints, may_close: Bools, labels: Ints, members: Ints, partner: Ints, far: Ints, size: Ints) -> None:
    for link in range(len(ends)):
        e, f = ends[link, 0], ends[link, 1]
        label = labels[e >> 1]
        if label == 0 or label != labels[f >> 1] or max(partner[e], partner[f]) >= 0:
            continue
        if far[e] != f:
            left, right = far[e], far[f]
            far[left], far[right] = right, left
            size[left] = size[right] = size[e] + size[f]
        elif not (may_close[link] and size[e] >= 3 and size[e] > 0.6 * members[label]):
            continue
        partner[e], partner[f] = f, e


@kernel
def longest_chains(partner: Ints, labels: Ints, groups: int) -> tuple[Ints, Ints]:
    """The ends by which each group's longest chain leaves its edgelets, and where each group starts among them.

    A loop repeats its first edgelet.
    """
    seen = np.zeros(len(labels), np.bool_)
    first, longest = np.zeros(groups + 1, np.int64), np.zeros(groups + 1, np.int64)
    for loops in range(2):
        for start in range(len(partner)):
            if labels[start >> 1] == 0 or seen[start >> 1] or (partner[start ^ 1] >= 0 and not loops):
                continue
            end, count = start, loops
            while end >= 0 and not seen[end >> 1]:
                seen[end >> 1] = True
                end, count = partner[end] ^ 1, count + 1
            if count > longest[labels[start >> 1]]:
                first[labels[start >> 1]], longest[labels[start >> 1]] = start, count
    exits, starts = np.empty(len(labels) + groups, np.int64), np.zeros(groups + 1, np.int64)
    for label in range(1, groups + 1):
        end, starts[label] = first[label], starts[label - 1] + longest[label]
        for place in range(starts[label - 1], starts[label]):
            exits[place], end = end, partner[end] ^ 1
    return exits[: starts[groups]], starts
