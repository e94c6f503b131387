"""One graph from its coarsest copy to its finest: how many groups, which, and the embedding."""

import numpy as np

from grouper.model import Complexes, Ints
from grouper.solvers.phase import embedding
from grouper.solvers.phase.hermitian import Graph
from grouper.solvers.phase.merging import MOST, merge_tree
from grouper.solvers.phase.moves import improve
from grouper.solvers.phase.multilevel import coarsen
from grouper.solvers.phase.partition import best_partition

# The coarsest graph has this many nodes, or three for each group.
COARSEST = 200
# One more group is worth having if it adds this much to the criterion.
LEAST_GAIN = 0.1


class Ladder:
    """A graph's coarser copies, on which it is solved for any number of groups up to about `most`."""

    def __init__(self, graph: Graph, most: int) -> None:
        graphs, parents = coarsen(graph, max(COARSEST, 3 * most))
        self.graph, self.small, self.tree = graph, graphs[-1], merge_tree(graphs[-1])
        self.steps = list(zip(graphs[-2::-1], parents[::-1], strict=True))
        self._solved: dict[int, tuple[Ints, np.ndarray]] = {}

    def _solve(self, k: int) -> tuple[Ints, np.ndarray]:
        if k not in self._solved:
            labels, vectors = best_partition(self.small, self.tree, k)
            for finer, parent in self.steps:
                labels = improve(finer, labels.take(parent))
            self._solved[k] = labels, vectors
        return self._solved[k]

    def labels(self, k: int) -> Ints:
        """The best k groups of the coarsest graph, refined on each finer one."""
        return self._solve(k)[0]

    def plane(self, k: int) -> tuple[Complexes, float]:
        """The embedding that led to k groups, carried to the finest graph, and its eigenvalue."""
        return embedding.plane(self.graph, embedding.carried(self._solve(k)[1], self.steps, self.graph.directed))


def solve(graph: Graph, k: int | None, components: int, spare: bool) -> tuple[Ints, Complexes, float]:
    """Labels, embedding and eigenvalue, for k groups or for a natural number that is at least `components`.

    With `spare` nodes elsewhere to make the last group of, a k-th group that adds nothing is not forced.
    """
    ladder = Ladder(graph, k or components)
    labels = ladder.labels(k) if k else _natural(ladder, components)
    if spare and k and k > 1 and graph.criterion(labels) < graph.criterion(ladder.labels(k - 1)) + LEAST_GAIN:
        labels = ladder.labels(k - 1)
    return labels, *ladder.plane(int(labels.max()) + 1)


def _natural(ladder: Ladder, least: int) -> Ints:
    graph, count = ladder.graph, ladder.tree.natural_count(least)
    if ladder.steps:
        # Coarsening blurs a noisy graph. Too many groups, once refined, are pure, and merge into a truer tree.
        pieces = ladder.labels(min(2 * count + 4, max(MOST, count + 1)))
        tree = merge_tree(graph.contract(pieces))
        count = tree.natural_count(least)
        labels = max(improve(graph, tree.cut(count)[pieces]), ladder.labels(count), key=graph.criterion)
    else:
        labels = ladder.labels(count)
    if count == 1 and graph.directed and len(graph) > 1:
        split = graph.contract(ladder.labels(2))
        gain = min(2 * split.normalised().imag.max(), split.value() - graph.criterion(labels))
        return ladder.labels(2) if gain > LEAST_GAIN else labels
    if graph.u.min() >= 0:
        return labels
    # Greedy merges miss the few camps of a graph that is mostly repulsion.
    fewer = [ladder.labels(k) for k in range(max(least, 2), min(count, 5))]
    return max([*fewer, labels], key=lambda some: round(merge_tree(graph.contract(some)).modularity[-1], 3))
