"""Partitions of a small graph: candidates from the phase plane and the merge tree, judged by the criterion."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from scipy import linalg

from grouper.model import Floats, Ints
from grouper.solvers.phase.embedding import eigenvectors
from grouper.solvers.phase.hermitian import Graph
from grouper.solvers.phase.merging import Tree
from grouper.solvers.phase.moves import improve

SWEPT_VECTORS = 4
DIRECTIONS = 8


def best_partition(graph: Graph, tree: Tree, k: int) -> tuple[Ints, np.ndarray]:
    """The best of the candidates for k groups, each after single-node moves, and the eigenvectors that did best.

    A toll keeps the vectors from dwelling on twigs, but it blurs fine cuts, so they are taken with and without.
    """
    found = []
    for toll in sorted({0.0, graph.toll}):
        vectors = eigenvectors(replace(graph, toll=toll), max(k, SWEPT_VECTORS))
        starts = _sweeps(graph, vectors) if k == 2 else [_by_pivots(graph, vectors[:, :k])]
        found += [(improve(graph, start), vectors) for start in {s.tobytes(): s for s in starts}.values()]
    labels, vectors = max(found, key=lambda pair: graph.criterion(pair[0]))
    return max(labels, improve(graph, tree.cut(k)), key=graph.criterion), vectors


def _coordinates(z: np.ndarray) -> Iterator[Floats]:
    """Ways to put the nodes in a line: by phase, and along several directions in the plane."""
    if z.dtype.kind != "c":
        yield z
        return
    z = z * np.exp(-1j * np.angle(z.sum()))
    yield np.angle(z)
    yield from ((z * np.exp(-1j * np.pi * turn / DIRECTIONS)).real for turn in range(DIRECTIONS))


def _sweeps(graph: Graph, vectors: np.ndarray) -> Iterator[Ints]:
    """For each line-up, its best cut into a head and a tail."""
    m = len(graph)
    # V is antisymmetric, so the flow out of a set is the sum of its rows.
    outflow = np.bincount(graph.rows, graph.v, m) if graph.directed else np.zeros(m)
    for z in vectors.T[:SWEPT_VECTORS]:
        for coordinate in _coordinates(z):
            order = np.argsort(coordinate, kind="stable")
            rank = np.argsort(order)
            ends = rank[graph.rows], rank[graph.columns]
            head = np.bincount(np.maximum(*ends), graph.u, m).cumsum()[:-1]
            tail = np.bincount(np.minimum(*ends), graph.u, m)[::-1].cumsum()[::-1][1:]
            degree = graph.degree[order]
            before, after = degree.cumsum()[:-1] + graph.toll, degree[::-1].cumsum()[::-1][1:] + graph.toll
            value = head / before + tail / after + 2 * np.abs(outflow[order].cumsum()[:-1]) / np.sqrt(before * after)
            yield (rank > value.argmax()).astype(np.int64)


def _by_pivots(graph: Graph, vectors: np.ndarray) -> Ints:
    """Pivoted QR picks k nodes with unlike rows, and the rest follow the nearest (Damle, Minden and Ying)."""
    k, rows = vectors.shape[1], vectors * np.sqrt(graph.degree)[:, None]
    pivots = linalg.qr(rows.conj().T, mode="r", pivoting=True)[1][:k]
    left, _, right = linalg.svd(rows[pivots].conj().T)
    labels = np.abs(rows @ (left @ right)).argmax(axis=1)
    labels[pivots] = np.arange(k)
    return labels
