"""The papers' own measures, between single edgelets."""

from collections.abc import Callable

import numpy as np
from scipy import sparse

from grouper.geometry.neighbours import nearest
from grouper.model import Edgelets, Floats

# An affinity from the chord's length, in spacings, and the angles from the chord to the two tangents.
type Formula = Callable[[Floats, Floats, Floats], Floats]

NEIGHBOURS = 32
# Entries below this fraction of the largest are left out.
FAINTEST = 1e-6
# Edgelets nearer than this many spacings count as this far apart: the walk's density diverges at zero.
NEAREST = 0.25


def directed_matrix(
    edgelets: Edgelets, formula: Formula, spacing: Floats, neighbours: int = NEIGHBOURS
) -> sparse.csr_array:
    """What each directed edgelet receives from those that precede it, scaled to a maximum of 1.

    Node 2i is edgelet i heading along its angle, and node 2i + 1 the same heading back.
    """
    n = len(edgelets)
    near = nearest(edgelets.xy, neighbours)
    pairs = sparse.csr_array((np.ones(near.size), near.ravel(), np.arange(n + 1) * near.shape[1]), shape=(n, n))
    sources, targets = (pairs + pairs.T).nonzero()
    entries: list[tuple[np.ndarray, ...]] = [(np.zeros(0), np.zeros(0, int), np.zeros(0, int))]
    for start in range(0, len(sources), 50_000):
        i, j = sources[start : start + 50_000], targets[start : start + 50_000]
        dx, dy = (edgelets.xy[j] - edgelets.xy[i]).T
        r, chord = np.maximum(np.hypot(dx, dy) / np.sqrt(spacing[i] * spacing[j]), NEAREST), np.arctan2(dy, dx)
        for back_i, back_j in np.ndindex(2, 2):
            value = formula(r, edgelets.angle[i] + np.pi * back_i - chord, edgelets.angle[j] + np.pi * back_j - chord)
            kept = value > FAINTEST * value.max()
            entries.append((value[kept], 2 * j[kept] + back_j, 2 * i[kept] + back_i))
    values, rows, columns = map(np.concatenate, zip(*entries, strict=True))
    values /= values.max(initial=1e-300)
    kept = values > FAINTEST
    return sparse.csr_array((values[kept], (rows[kept], columns[kept])), shape=(2 * n, 2 * n))


def undirected(matrix: sparse.csr_array) -> sparse.csr_array:
    """The symmetric matrix over edgelets that takes the maximum over directions."""
    rows = matrix[::2].maximum(matrix[1::2])
    folded = rows[:, ::2].maximum(rows[:, 1::2])
    return folded.maximum(folded.T).tocsr()
