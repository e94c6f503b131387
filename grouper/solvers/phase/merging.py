"""The tree of greedy merges, and the number of groups that it suggests."""

from typing import NamedTuple

import numpy as np

from grouper.jit import kernel
from grouper.model import Floats, Ints
from grouper.solvers.phase.hermitian import Graph

# The most groups that are found without being asked for, beyond the graph's components.
MOST = 50
# Splits that cost less than this share of the median one count as equally free.
FREE = 0.03
# The next split must cost this many times the last for a number of groups to stand out.
JUMP = 2.2


class Tree(NamedTuple):
    """In step s, group `merges[s, 1]` joins `merges[s, 0]`. The rest are figures for each number of groups."""

    merges: Ints
    association: Floats
    modularity: Floats

    def cut(self, k: int) -> Ints:
        """The labels when k groups are left."""
        labels = np.arange(len(self.merges) + 1)
        for kept, joined in self.merges[: len(labels) - k][::-1].tolist():
            labels[joined] = labels[kept]
        return np.unique(labels, return_inverse=True)[1]

    def natural_count(self, least: int) -> int:
        """The number of groups after which the cost of a split jumps or, without a jump, with most modularity."""
        most = min(max(MOST, least + 1), len(self.merges) + 1)
        # cost[k] is what the split into k groups adds to the normalised cut.
        cost = np.r_[0, 0, np.maximum(1 - np.diff(np.r_[1, self.association[2 : most + 1]]), 0)]
        cost += FREE * np.median(cost) + 1e-4
        jumps, first = cost[1:] / cost[:-1], max(least, 2)
        if jumps[first:].max(initial=0) > JUMP:
            return first + int(jumps[first:].argmax())
        return least + int(self.modularity[least : most + 1].round(9).argmax())


def merge_tree(graph: Graph) -> Tree:
    """Merge the two groups that lose least association, until one is left. Friends go before strangers."""
    tree = Tree(np.zeros((len(graph) - 1, 2), np.int64), *np.zeros((2, len(graph) + 1)))
    ties, volume = float(graph.u.sum()), float(graph.degree.sum())
    _merge(graph.dense(graph.u), graph.degree.copy(), graph.toll, ties, volume, *tree)
    return tree


@kernel
def _merge(
    ties: Floats,
    degree: Floats,
    toll: float,
    attracted: float,
    total: float,
    merges: Ints,
    association: Floats,
    modularity: Floats,
) -> None:
    """Each group remembers its best partner, and looks again only when that one or itself has merged."""
    m, a, b = len(degree), -1, -1
    gain, earned, partner = np.zeros(m), np.zeros(m), np.zeros(m, np.int64)
    for i in range(m):
        earned[i], partner[i] = ties[i, i] / (degree[i] + toll), -1
    for step in range(m):
        best = -1
        for i in range(m):
            if not degree[i]:
                continue
            association[m - step] += ties[i, i] / degree[i]
            modularity[m - step] += (ties[i, i] - attracted * (degree[i] / total) ** 2) / total
            stale = i == a or partner[i] == a or partner[i] == b
            gain[i] = -np.inf if stale else gain[i]
            for j in range(0 if stale else a, m if stale else a + 1):
                if degree[j] and j != i:
                    merged = (ties[i, i] + ties[j, j] + 2 * ties[i, j]) / (degree[i] + degree[j] + toll)
                    change = merged - earned[i] - earned[j] - (0 if ties[i, j] > 0 else 4)
                    if change > gain[i]:
                        gain[i], partner[i] = change, j
            best = i if best < 0 or gain[i] > gain[best] else best
        if step < m - 1:
            a, b = best, partner[best]
            inside = ties[a, a] + ties[b, b] + 2 * ties[a, b]
            for j in range(m):
                ties[a, j] = ties[j, a] = ties[a, j] + ties[b, j]
            merges[step, 0], merges[step, 1], ties[a, a] = a, b, inside
            degree[a], degree[b] = degree[a] + degree[b], 0.0
            earned[a] = inside / (degree[a] + toll)
