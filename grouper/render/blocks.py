"""The groups of a matrix: the matrix reordered by group, beside the weights."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from scipy import sparse

from grouper.errors import GrouperError
from grouper.model import Floats, Grouping, Ints, Partition
from grouper.model.networks import square_matrix
from grouper.render.colours import distinct

# The most cells along a side; past that a cell is the mean of several nodes.
CELLS = 800
MOST_NAMES, LONGEST_NAME = 70, 24
# Overlapping groups repeat their nodes, so only the best of them are shown.
MOST_OVERLAPPING = 30


def draw_blocks(grouping: Grouping | Partition, matrix: Any = None) -> Figure:
    """A figure of the groups in their order and then the ground. Without `matrix` it shows the weights alone."""
    groups = _shown(grouping)
    grouped = np.concatenate([np.zeros(0, int), *(nodes for nodes, _ in groups)])
    order = np.r_[grouped, np.setdiff1d(np.arange(len(grouping.labels)), grouped)]
    stops = np.cumsum([0, *(len(nodes) for nodes, _ in groups)])
    colours = distinct(len(groups))
    total, named = max(len(order), 1), len(order) <= MOST_NAMES

    figure = Figure(figsize=(8.2, 7.2), layout="compressed")
    axes, beside = figure.subplots(1, 2, width_ratios=[6, 1], sharey=True)
    axes.set(xlim=(0, total), ylim=(total, 0), box_aspect=1)
    beside.set_box_aspect(6)
    if matrix is not None and len(order):
        _draw_matrix(axes, square_matrix(matrix), order, len(grouping.labels))
    certified = grouping.status[: len(groups)] != "nash"
    visible = np.diff(stops) * 400 >= total
    for chosen, style in ((visible & certified, "solid"), (visible & ~certified, (0, (2, 1)))):
        squares = _squares(stops)[chosen]
        width = 1.6 if len(groups) < 40 else 0.7
        axes.add_collection(LineCollection(list(squares), colors=colours[chosen], linewidths=width, linestyles=style))
    _draw_weights(beside, np.concatenate([[], *(w for _, w in groups)]), colours.repeat(np.diff(stops), axis=0), total)

    if named:
        names = [_label(str(node if grouping.names is None else grouping.names[node])) for node in order]
        size = min(9, 380 / total)
        axes.set_yticks(np.arange(len(order)) + 0.5, names, fontsize=size, parse_math=False)
        turn = 90 if max(map(len, names), default=0) > 2 else 0
        axes.set_xticks(np.arange(len(order)) + 0.5, names, fontsize=size, parse_math=False, rotation=turn)
    else:
        axes.tick_params(labelsize=8)
    axes.set_xlabel("given by", fontsize=9)
    axes.set_ylabel("received by", fontsize=9)
    shown = f"{len(groups):,}" + (f" of {len(grouping):,}" if len(groups) < len(grouping) else "")
    others = "" if certified.all() else "; dashed ones are Nash only"
    remark = f", {certified.sum():,} certified{others}"
    if grouping.kind == "camps":
        remark = " from front to back" if (grouping.status == "ordered").any() else ""
    axes.set_title(f"{shown} group{'' if len(grouping) == 1 else 's'}{remark}", size=10)
    return figure


def block_corners(figure: Figure, grouping: Grouping | Partition) -> Floats:
    """For each group that a drawn figure of `draw_blocks` shows, a ring round its block, in pixels from below left."""
    squares = _squares(np.cumsum([0, *(len(nodes) for nodes, _ in _shown(grouping))]))
    return np.asarray(figure.axes[0].transData.transform(squares.reshape(-1, 2)).reshape(squares.shape))


def _shown(grouping: Grouping | Partition) -> list[tuple[Ints, Floats]]:
    overlapping = isinstance(grouping, Grouping) and grouping.overlap is not None
    return grouping.members()[: MOST_OVERLAPPING if overlapping else None]


def _squares(stops: Ints) -> Ints:
    a, b = stops[:-1], stops[1:]
    return np.array([[a, a], [a, b], [b, b], [b, a], [a, a]]).transpose(2, 0, 1)


def _label(name: str) -> str:
    """A short name without the control characters that SVG cannot hold."""
    name = "".join(letter if letter.isprintable() else " " for letter in name)
    return name if len(name) <= LONGEST_NAME else name[: LONGEST_NAME - 1] + "…"


def _draw_matrix(axes: Axes, matrix: Any, order: Ints, n: int) -> None:
    if matrix.shape[0] != n:
        raise GrouperError(f"the groups have {n:,} nodes, but the matrix has {matrix.shape[0]:,}")
    total, cells = len(order), min(len(order), CELLS)
    cell = np.arange(total) * cells // total
    pool = sparse.csr_array((1 / np.bincount(cell)[cell], (cell, order)), shape=(cells, n))
    picture = pool @ matrix @ pool.T
    picture = picture.toarray() if sparse.issparse(picture) else picture
    low, high = picture.min(), picture.max()
    # Where cells are means, a few dense ones would leave the rest too pale to see.
    sizes = np.abs(picture[picture != 0])
    signed, top = low < 0 < high, np.quantile(sizes, 1 if cells == total else 0.99) if len(sizes) else 1
    limits = (-top, top) if signed else (low, 0) if low < 0 else (0, top)
    image = axes.imshow(
        picture, "RdBu" if signed else "Blues", extent=(0, total, total, 0), interpolation="nearest", clim=limits
    )
    bar = axes.figure.colorbar(image, ax=axes, location="left", shrink=0.5, aspect=25, pad=0.02)
    bar.set_label("support" if cells == total else "mean support", fontsize=9)
    bar.ax.tick_params(labelsize=8)


def _draw_weights(axes: Axes, weights: Floats, colours: Floats, total: int) -> None:
    """A bar for each member or, where there are too many to see, for an even sample of them."""
    step = -(-total // CELLS)
    at = np.arange(0, len(weights), step)
    axes.barh(at, weights[at], step * (0.85 if total <= MOST_NAMES else 1), align="edge", color=colours[at])
    axes.set_xlim(0, 1.05 * float(weights.max(initial=0)) or 1)
    axes.set_title("weight", fontsize=10)
    axes.tick_params(labelsize=8, left=False)
