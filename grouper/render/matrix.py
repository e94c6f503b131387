"""An affinity's matrix as a picture."""

import numpy as np
from matplotlib.axes import Axes
from scipy.sparse.csgraph import reverse_cuthill_mckee

from grouper.model import Affinity

CELLS = 400


def draw_matrix(axes: Axes, affinity: Affinity) -> None:
    """The matrix with linked nodes side by side, each as wide as its edgelets are many, so that contours are blocks."""
    matrix = affinity.matrix
    picture, total = np.zeros((CELLS, CELLS)), max(len(affinity.node), len(affinity.edgelets), 1)
    if matrix.nnz:
        order = reverse_cuthill_mckee(matrix)
        width = np.bincount(affinity.node)
        stop = np.empty(len(order))
        stop[order] = width[order].cumsum()
        first, last = ((stop - width) * CELLS // total).astype(int), np.ceil(stop * CELLS / total).astype(int)
        entries = matrix.tocoo()
        rows, columns = entries.row, entries.col
        np.maximum.at(picture, (first[rows], first[columns]), entries.data)
        wide = (last - first > 1) & (width * CELLS > total)
        for entry in np.flatnonzero(wide[rows] | wide[columns]):
            block = picture[first[rows[entry]] : last[rows[entry]], first[columns[entry]] : last[columns[entry]]]
            np.maximum(block, entries.data[entry], out=block)
    shown = axes.imshow(picture, cmap="Blues", vmin=0, vmax=1, extent=(0, total, total, 0), interpolation="nearest")
    axes.set_title("Support, with linked edgelets side by side", fontsize=10)
    axes.set_xlabel("given by", fontsize=9)
    axes.set_ylabel("received by", fontsize=9)
    axes.tick_params(labelsize=8)
    axes.figure.colorbar(shown, cax=axes.inset_axes((1.03, 0, 0.04, 1))).ax.tick_params(labelsize=8)
