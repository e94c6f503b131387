"""Coarser and coarser copies of a graph, down to one that dense linear algebra can solve."""

import numpy as np

from grouper.jit import kernel
from grouper.model import Floats, Ints
from grouper.solvers.phase.hermitian import Graph

# A node whose best bond is below this share of the median may be a whole group already, so it waits.
WEAK = 0.4
# Up to this size nodes merge in pairs, with nearly their best neighbour. Past it they merge faster, in fives.
SMALL = 5_000


def coarsen(graph: Graph, size: int) -> tuple[list[Graph], list[Ints]]:
    """The graphs from the finest to one of at most `size` nodes, and each node's parent in the next."""
    graphs, parents = [graph], []
    while (n := len(graph)) > size:
        starts, columns, u, share = graph.starts, graph.columns, graph.u, 1 / graph.degree
        bond, enemy = _extremes(starts, columns, u, share)
        sample = bond[bond > 0][:: 1 + n // 2000]
        weak = WEAK * float(np.median(sample)) if len(sample) else 0.0
        pace = (1, 0.75) if n <= SMALL else (4, 0.5)
        parent = _gather(starts, columns, u, share, bond, weak, enemy, n - size, *pace)
        if parent.max() >= max(size, 0.97 * n):
            # Little is left but separate parts. The small ones are taken to have a common enemy.
            enemy = np.where(graph.degree <= np.median(graph.degree), 0, enemy).astype(np.int32)
            parent = _gather(starts, columns, u, share, bond, 0.0, enemy, n - size, *pace)
        graph = graph.contract(parent)
        graphs.append(graph)
        parents.append(parent)
    return graphs, parents


@kernel
def _extremes(starts: Ints, columns: Ints, u: Floats, share: Floats) -> tuple[Floats, Ints]:
    """Each node's strongest bond U[i, j] (1 / d[i] + 1 / d[j]), and its worst enemy or -1."""
    bond, enemy = np.zeros(len(share)), np.empty(len(share), np.int32)
    for i in range(len(share)):
        enemy[i], best, worst = -1, 0.0, 0.0
        for entry in range(starts[i], starts[i + 1]):
            j = columns[entry]
            tie = 0.0 if i == j else u[entry] * (share[i] + share[j])
            best = max(best, tie)
            if tie < worst:
                enemy[i], worst = j, tie
        bond[i] = best
    return bond, enemy


@kernel
def _gather(
    starts: Ints,
    columns: Ints,
    u: Floats,
    share: Floats,
    bond: Floats,
    weak: float,
    enemy: Ints,
    merges: int,
    brood: int,
    nearly: float,
) -> Ints:
    """Each node's parent, after at most `merges` merges.

    A free node gathers up to `brood` free neighbours with `nearly` the best bond. One that finds none
    joins its best neighbour. Nodes without friends pair up if they have the same enemy.
    """
    n, count = len(share), 0
    parent, waiting, joiner = np.zeros(n, np.uint32), np.zeros(n, np.int32), np.zeros(n, np.bool_)
    for i in range(n):
        if parent[i] or not merges:
            continue
        best, room = np.int64(-1), min(brood, merges)
        for entry in range(starts[i], starts[i + 1] if bond[i] > weak else starts[i]):
            j = columns[entry]
            tie = 0.0 if i == j else u[entry] * (share[i] + share[j])
            best = np.int64(j) if tie >= bond[i] else best
            if room and not parent[j] and tie > nearly * bond[i] and (brood == 1 or tie > nearly * bond[j]):
                parent[i] = parent[j] = count + 1
                room, merges = room - 1, merges - 1
        if not bond[i] and enemy[i] >= 0:
            other = waiting[enemy[i]] - 1
            waiting[enemy[i]] = i + 1 if other < 0 else 0
            if other >= 0:
                parent[i] = parent[other] = count + 1
                merges -= 1
        if parent[i]:
            count += 1
        elif best >= 0 and parent[best] and not joiner[best]:
            parent[i], joiner[i], merges = parent[best], True, merges - 1
    for i in range(n):
        count += parent[i] == 0
        parent[i] = (parent[i] or count) - 1
    return parent
