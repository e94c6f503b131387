"""Given groups in their order from the front, and a phase plane that is fine enough to rank the nodes."""

import numpy as np

from grouper.model import Complexes, Ints, Partition
from grouper.solvers.phase import depth_order, describe, embedding
from grouper.solvers.phase.hermitian import Graph
from grouper.solvers.phase.multilevel import coarsen
from grouper.solvers.phase.solver import COARSEST

# Phases rank the nodes of a directed graph, so they get this many more power steps on the graph itself.
RANKING_STEPS = 30


def arranged(graph: Graph, labels: Ints) -> Partition:
    """The partition into the groups 1 to k. Any nodes with the label 0 are one more group, at the back."""
    between = graph.contract(labels)
    ranks = depth_order(between.subgraph(np.arange(len(between)) > 0), np.bincount(labels)[1:])
    places = np.r_[len(ranks), ranks]
    between = between.contract(places) if not labels.all() else graph.contract(places[labels])
    return describe(graph, between, places[labels], *phase_plane(graph, places[labels]))


def phase_plane(graph: Graph, labels: Ints) -> tuple[Complexes, float]:
    """Each node's point and the leading eigenvalue, for a partition with labels from 0 at the front."""
    z, value = np.zeros(len(graph), complex), 0.0
    tied = graph.degree > 0
    if tied.any():
        z[tied], value = _plane(graph.subgraph(tied).guarded())
    return embedding.upright(graph, z, labels), value


def _plane(graph: Graph) -> tuple[Complexes, float]:
    graphs, parents = coarsen(graph, COARSEST)
    vectors = embedding.eigenvectors(graphs[-1], 2)
    leading = embedding.carried(vectors, list(zip(graphs[-2::-1], parents[::-1], strict=True)), graph.directed)
    if not graph.directed:
        return embedding.plane(graph, leading)
    # The leading vector lives on one component. A little of every node gives the others phases of their own.
    z = embedding.upright(graph, leading[0].astype(complex), np.zeros(len(graph), int)) + 1e-6
    for _ in range(RANKING_STEPS):
        z = embedding.smooth(graph, z)
    return embedding.plane(graph, [z])
