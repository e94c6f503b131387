"""The relaxed solution: leading eigenvectors of W z = lambda D z, and the point that they give each node."""

from contextlib import suppress

import numpy as np
from scipy import linalg

from grouper.errors import GrouperError
from grouper.model import Complexes, Ints
from grouper.solvers.phase.hermitian import Graph


def eigenvectors(graph: Graph, count: int) -> np.ndarray:
    """The leading eigenvectors of a small graph, as columns. The solver is direct, and its answer is checked."""
    m, matrix = len(graph), graph.dense(graph.normalised())
    # Asked for a subset, LAPACK is faster, but it can lose members of a tight cluster of eigenvalues.
    for options in ({"subset_by_index": (max(m - count, 0), m - 1)}, {"driver": "ev"}):
        with suppress(linalg.LinAlgError):
            values, vectors = (part[..., ::-1][..., :count] for part in linalg.eigh(matrix, **options))
            sound = np.allclose(matrix @ vectors, vectors * values) and np.allclose(np.linalg.norm(vectors, axis=0), 1)
            if sound and len(values) == min(count, m):
                return np.asarray(vectors / np.sqrt(graph.degree + graph.toll)[:, None])
    raise GrouperError("the eigensolver did not converge on this graph")


def smooth(graph: Graph, z: np.ndarray) -> np.ndarray:
    """A vector from a coarser graph, brought nearer to this one's by a damped power step."""
    step = graph.weights @ z
    step /= graph.degree
    step += z / 2
    return np.asarray(step)


def carried(vectors: np.ndarray, steps: list[tuple[Graph, Ints]], directed: bool) -> list[np.ndarray]:
    """The coarsest graph's vectors that span the plane, carried to each finer graph by its nodes' parents."""
    leading = list(vectors.T[: 1 if directed else 2])
    for finer, parent in steps:
        leading = [smooth(finer, z.take(parent)) for z in leading]
    return leading


def plane(graph: Graph, vectors: list[np.ndarray]) -> tuple[Complexes, float]:
    """Each node's point, and the leading eigenvalue as the Rayleigh quotient z^H W z / z^H D z.

    The point is the leading vector. Without direction the vectors are real, and the first two span the plane.
    """
    first = _unit(graph, vectors[0])
    value = float(np.vdot(first, graph.weights @ first).real)
    if len(vectors) == 1:
        return first.astype(complex), value
    return first + 1j * _unit(graph, vectors[1] - (first @ (graph.degree * vectors[1])) * first), value


def _unit(graph: Graph, z: np.ndarray) -> np.ndarray:
    return np.asarray(z / (np.sqrt(np.vdot(z, graph.degree * z).real) or 1))


def upright(graph: Graph, z: Complexes, labels: Ints) -> Complexes:
    """z with a largest magnitude of 1 and its mean at phase 0, and with the front group leading if that is free."""
    z = z * (np.exp(-1j * np.angle(graph.degree @ z)) / (np.abs(z).max(initial=0) or 1))
    lead = np.bincount(labels, graph.degree * z.imag, 1)
    return z.conj() if not graph.directed and lead[0] < lead[-1] else z
