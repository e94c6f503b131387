"""The branches of ridges, and the figures of their whole graph. Both are physical if the pixel's size is known."""

import numpy as np

from grouper.geometry.branches import RidgeGraph, ridge_graph
from grouper.io.exports.figures import Figures
from grouper.io.spreadsheets import table
from grouper.model import Contours
from grouper.model.units import PixelSize, pixel_of

COLUMNS = (
    *("branch", "from", "to", "length", "width", "tortuosity", "from_kind", "to_kind"),
    *("from_x", "from_y", "to_x", "to_y", "label"),
)


def branch_figures(graph: RidgeGraph, pixel: PixelSize) -> list[Figures]:
    """A row of `COLUMNS` for each branch. Branches and nodes are numbered from 1."""
    rows = []
    for number, branch in enumerate(graph.branches, 1):
        first, last = branch.points[[0, -1]] * pixel.sides
        length = pixel.length(branch.points)
        chord = float(np.linalg.norm(last - first))
        row: Figures = {
            "branch": number,
            "length": length,
            "width": pixel.width(branch.width, branch.points),
            "tortuosity": length / chord if chord else None,
            "label": branch.label,
        }
        for name, node, (x, y) in (("from", branch.start, first.tolist()), ("to", branch.end, last.tolist())):
            row |= {name: node + 1, f"{name}_kind": _kind(graph.degree[node]), f"{name}_x": x, f"{name}_y": y}
        rows.append({name: row[name] for name in COLUMNS})
    return rows


def graph_figures(found: Contours) -> Figures:
    """The ridges' total length, that length over the image's area, and the counts of the graph's parts."""
    graph, pixel = ridge_graph(found), pixel_of(found.edgelets)
    _, _, width, height = found.edgelets.extent
    length = sum((pixel.length(branch.points) for branch in graph.branches), 0.0)
    return {
        "total_length": length,
        "density": length / (pixel.area * width * height),
        "branches": len(graph.branches),
        "junctions": len(graph.junctions),
        "tips": len(graph.tips),
    }


def branches_csv(found: Contours) -> str:
    """A row for each branch."""
    pixel = pixel_of(found.edgelets)
    rows = [list(row.values()) for row in branch_figures(ridge_graph(found), pixel)]
    if pixel.unit:
        return table((*COLUMNS, "unit"), ([*row, pixel.unit] for row in rows))
    return table(COLUMNS, rows)


def _kind(degree: int) -> str:
    return {1: "tip", 2: "ring"}.get(degree, "junction")
