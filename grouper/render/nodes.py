"""Pictures of nodes as dots: in the order of their ranks, or at the places that their features give them."""

import numpy as np
import shapely
from matplotlib.figure import Figure

from grouper.elements.rows import scaled
from grouper.errors import GrouperError
from grouper.model import Floats, Grouping, Ints, Partition
from grouper.model.features import Features
from grouper.render.blocks import node_names, short_name
from grouper.render.colours import distinct
from grouper.render.wording import headline

MOST_RANKED, MOST_NAMED, MOST_DOTS = 60, 60, 30_000
HULL_MARGIN = 6
GROUND = (0.75, 0.75, 0.75)


def draw_ranks(found: Partition) -> Figure:
    """The leading nodes from the top down, each with a dot at its phase in the colour of its group."""
    if not found.directed or found.kind != "camps":
        raise GrouperError("only a network whose links have a direction has ranks to draw")
    ranks = found.ranks
    shown = np.argsort(ranks, kind="stable")[:MOST_RANKED]
    degrees, rows = np.degrees(np.angle(found.embedding[shown])), np.arange(len(shown))

    figure = Figure(figsize=(5.5, 1.2 + 0.19 * len(shown)), layout="constrained")
    axes = figure.subplots()
    axes.scatter(degrees, rows, 30, _colours(found, found.element_labels[shown]), zorder=2)
    names = [f"{name}  {rank}" for name, rank in zip(node_names(found, shown), ranks[shown], strict=True)]
    axes.set_yticks(rows, names, fontsize=8, parse_math=False)
    axes.set_ylim(len(shown) - 0.4, -0.6)
    axes.grid(axis="y", color="0.92")
    axes.tick_params(labelsize=8, left=False)
    axes.set_xlabel("phase in degrees; the front leads", fontsize=9)
    part = f"The first {len(shown)} of {len(ranks):,} ranks" if len(shown) < len(ranks) else "Ranks"
    axes.set_title(part + (", coloured by group" if len(found) > 1 else ""), size=10)
    return figure


def draw_rows(found: Grouping | Partition, features: Features) -> Figure:
    """A table's rows in the colours of their groups, with clutter in grey."""
    labels = found.labels
    if len(features.values) != len(labels):
        raise GrouperError(f"the groups have {len(labels):,} rows, but the table has {len(features.values):,}")
    places, titles = _places(features)
    shown = np.arange(0, len(labels), 1 + len(labels) // MOST_DOTS)
    shown = shown[np.argsort(labels[shown] > 0, kind="stable")]

    figure = Figure(figsize=(6.5, 6), layout="constrained")
    axes = figure.subplots()
    size = np.clip(8000 / len(shown), 2, 30)
    x, y = places[shown].T
    axes.scatter(x, y, size, _colours(found, labels[shown]), linewidths=0, rasterized=len(shown) > 2000)
    if found.names is not None and len(labels) <= MOST_NAMED:
        for name, place in zip(node_names(found, shown), places[shown], strict=True):
            axes.annotate(name, place, (3, 3), textcoords="offset points", fontsize=7, parse_math=False)
    axes.set_xlabel(titles[0], fontsize=9, parse_math=False)
    axes.set_ylabel(titles[1], fontsize=9, parse_math=False)
    axes.tick_params(labelsize=8)
    axes.set_title(headline(found), size=10)
    return figure


def group_hulls(figure: Figure, found: Grouping | Partition, features: Features) -> list[Floats]:
    """For each group in a drawn figure of `draw_rows`, a ring round its dots, in pixels from below left."""
    dots = figure.axes[0].transData.transform(_places(features)[0])
    is_drawn = np.isfinite(dots).all(axis=1)
    hulls = (shapely.multipoints(dots[rows[is_drawn[rows]]]).convex_hull for rows, _ in found.members())
    return [shapely.get_coordinates(hull.buffer(HULL_MARGIN, 2)) for hull in hulls]


def _places(features: Features) -> tuple[Floats, list[str]]:
    """Two coordinates for each row, and what they are: the table's own, or else its two principal components."""
    n, d = features.values.shape
    titles = [f"column {number + 1}" for number in range(d)] if features.columns is None else features.columns.tolist()
    if d <= 2:
        return np.c_[features.values, np.arange(n)][:, :2], [*map(short_name, titles), "row"]
    points = scaled(features.values)
    points -= points.mean(axis=0)
    directions = np.linalg.svd(points[:: 1 + n // 2000], full_matrices=False)[2][:2]
    places = np.c_[points @ directions.T, np.zeros(n)][:, :2]
    return places, ["first principal component", "second principal component"]


def _colours(found: Grouping | Partition, labels: Ints) -> Floats:
    return np.vstack([GROUND, distinct(len(found))])[labels]
