"""The groups of a matrix: the matrix reordered by group, beside the weights or the ranking."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from scipy import sparse

from grouper.errors import GrouperError
from grouper.model import Bools, Floats, Grouping, Ints, Partition
from grouper.model.networks import Network
from grouper.render.colours import distinct
from grouper.render.wording import headline

# The most cells along a side; past that a cell is the mean of several nodes.
CELLS = 800
MOST_NAMES, LONGEST_NAME = 130, 24
# Overlapping groups repeat their nodes, so only the best of them are shown.
MOST_OVERLAPPING = 30


def draw_blocks(found: Grouping | Partition, network: Network | None = None) -> Figure:
    """A figure of the groups in their order and then the ground. Without `network` it shows the bars alone."""
    groups, meaning = _bars(found)
    grouped = np.concatenate([np.zeros(0, int), *(nodes for nodes, _ in groups)])
    order = np.r_[grouped, np.setdiff1d(np.arange(len(found.labels)), grouped)]
    stops = np.cumsum([0, *(len(nodes) for nodes, _ in groups)])
    colours = distinct(len(groups))
    total = max(len(order), 1)

    # Many names need a larger picture.
    side = max(7.2, total / 12) if total <= MOST_NAMES else 7.2
    figure = Figure(figsize=(side + 1, side), layout="compressed")
    axes, beside = figure.subplots(1, 2, width_ratios=[6, 1], sharey=True)
    axes.set(xlim=(0, total), ylim=(total, 0), box_aspect=1)
    beside.set_box_aspect(6)
    if network is not None and len(order):
        _draw_matrix(axes, network.matrix, order, len(found.labels))
    nash_only = found.status[: len(groups)] == "nash"
    _draw_squares(axes, stops, colours, nash_only, total)
    lengths = np.concatenate([[], *(lengths for _, lengths in groups)])
    _draw_bars(beside, lengths, colours.repeat(np.diff(stops), axis=0), total)
    beside.set_title(meaning, fontsize=10)

    if len(order) <= MOST_NAMES:
        _write_names(axes, found, order, size=min(9, 53 * side / total))
    else:
        axes.tick_params(labelsize=8)
    axes.set_xlabel("given by", fontsize=9)
    axes.set_ylabel("received by", fontsize=9)
    remarks = [f"the first {len(groups)} are drawn"] * (len(groups) < len(found))
    remarks += ["dashed ones are Nash only"] * bool(nash_only.any())
    axes.set_title("; ".join([headline(found), *remarks]), size=10)
    return figure


def block_corners(figure: Figure, grouping: Grouping | Partition) -> Floats:
    """For each group that a drawn figure of `draw_blocks` shows, a ring round its block, in pixels from below left."""
    squares = _squares(np.cumsum([0, *(len(nodes) for nodes, _ in _bars(grouping)[0])]))
    return np.asarray(figure.axes[0].transData.transform(squares.reshape(-1, 2)).reshape(squares.shape))


def _squares(stops: Ints) -> Ints:
    a, b = stops[:-1], stops[1:]
    return np.array([[a, a], [a, b], [b, b], [b, a], [a, a]]).transpose(2, 0, 1)


def node_names(found: Grouping | Partition, nodes: Ints) -> list[str]:
    """The short names of some nodes, or their numbers if they have none."""
    return [short_name(str(node if found.names is None else found.names[node])) for node in nodes]


def short_name(name: str) -> str:
    """A name that is cut to fit, without the control characters that SVG cannot hold."""
    name = "".join(letter if letter.isprintable() else " " for letter in name[: LONGEST_NAME + 1])
    return name if len(name) <= LONGEST_NAME else name[: LONGEST_NAME - 1] + "…"


def _bars(found: Grouping | Partition) -> tuple[list[tuple[Ints, Floats]], str]:
    """Each group's nodes in the order shown with the length of a bar for each, and what that length is."""
    if isinstance(found, Grouping):
        return found.members()[: None if found.overlap is None else MOST_OVERLAPPING], "weight"
    if not found.directed:
        return found.members(), "weight"
    ranks, degrees = found.ranks, np.degrees(np.angle(found.embedding))
    by_rank = (nodes[np.argsort(ranks[nodes], kind="stable")] for nodes, _ in found.members())
    return [(nodes, degrees[nodes]) for nodes in by_rank], "phase (°)"


def _write_names(axes: Axes, found: Grouping | Partition, order: Ints, size: float) -> None:
    """Name the rows and columns. A ranked node's row has its rank too."""
    names = rows = node_names(found, order)
    if isinstance(found, Partition) and found.directed:
        rows = [f"{name} ({rank})" for name, rank in zip(names, found.ranks[order], strict=True)]
    middles = np.arange(len(order)) + 0.5
    turn = 90 if max(map(len, names), default=0) > 2 or len(order) > 60 else 0
    axes.set_yticks(middles, rows, fontsize=size, parse_math=False)
    axes.set_xticks(middles, names, fontsize=size, parse_math=False, rotation=turn)


def _draw_squares(axes: Axes, stops: Ints, colours: Floats, dashed: Bools, total: int) -> None:
    """A square round each group that is large enough to see."""
    visible = np.diff(stops) * 400 >= total
    width = 1.6 if len(colours) < 40 else 0.7
    for chosen, style in ((visible & ~dashed, "solid"), (visible & dashed, (0, (2, 1)))):
        squares = _squares(stops)[chosen]
        axes.add_collection(LineCollection(list(squares), colors=colours[chosen], linewidths=width, linestyles=style))


def _draw_matrix(axes: Axes, matrix: Any, order: Ints, n: int) -> None:
    if matrix.shape[0] != n:
        raise GrouperError(f"the groups have {n:,} nodes, but the matrix has {matrix.shape[0]:,}")
    total, cells = len(order), min(len(order), CELLS)
    cell = np.arange(total) * cells // total
    pool = sparse.csr_array((1 / np.bincount(cell)[cell], (cell, order)), shape=(cells, n))
    # SciPy would copy a dense matrix that is laid out by columns.
    by_columns = not sparse.issparse(matrix) and matrix.flags.f_contiguous
    picture = (pool @ matrix.T @ pool.T).T if by_columns else pool @ matrix @ pool.T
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


def _draw_bars(axes: Axes, lengths: Floats, colours: Floats, total: int) -> None:
    """A bar for each member or, where there are too many to see, for an even sample of them."""
    step = -(-total // CELLS)
    at = np.arange(0, len(lengths), step)
    axes.barh(at, lengths[at], step * (0.85 if total <= MOST_NAMES else 1), align="edge", color=colours[at])
    axes.set_xlim(1.05 * float(lengths.min(initial=0)), 1.05 * float(lengths.max(initial=0)) or 1)
    axes.tick_params(labelsize=8, left=False)
