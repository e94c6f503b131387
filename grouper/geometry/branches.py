"""Ridges as a graph: branches that run between junctions and tips.

A contour runs straight through forks and crossings. Here contours are cut wherever they meet, and joined wherever
only two ends do.
"""

from dataclasses import dataclass

import numpy as np
from scipy.spatial import KDTree
lazy import shapely

from grouper.arguments import checks_arguments
from grouper.errors import GrouperError
from grouper.model import Contour, Contours, Floats, Ints
from grouper.model.arrays import pieces

# Coordinates are rounded to this share of a pixel, which makes cutting exact.
GRID = 2.0**-10
OVERSHOOT = 16 * GRID
# A stretch from a junction is a part of that junction unless it is longer than this many spacings,
# and than this many widths of the widest ridge there.
LEAST_SPACINGS = 2.0
LEAST_WIDTHS = 1.5


@dataclass(frozen=True, eq=False)
class Branch:
    """A stretch of ridge with no junction inside it.

    Attributes
    ----------
    start, end
        The rows of `RidgeGraph.nodes` at which it starts and ends. They are the same for a loop.
    points : (p, 2)
        Its centre line from `start` to `end`, in pixels.
    width
        The median width along it, in pixels.
    label
        The contour that its middle lies on.
    """

    start: int
    end: int
    points: Floats
    width: float
    label: int


@dataclass(frozen=True, eq=False)
class RidgeGraph:
    """Branches, and the nodes at their ends.

    Attributes
    ----------
    nodes : (n, 2)
        Positions in pixels.
    degree : (n,)
        How many ends of branches lie at each node: 1 at a tip, and 3 or more at a junction. A ring that touches
        nothing has one node of degree 2.
    """

    branches: tuple[Branch, ...]
    nodes: Floats
    degree: Ints

    @property
    def junctions(self) -> Floats:
        """The positions at which three or more branches meet."""
        return self.nodes[self.degree >= 3]

    @property
    def tips(self) -> Floats:
        """The positions at which a ridge ends or leaves the image."""
        return self.nodes[self.degree == 1]


class _Grouped:
    """The edgelets of the contours, looked up by place."""

    def __init__(self, found: Contours) -> None:
        self._edgelets = found.edgelets.subset(found.labels > 0)
        self._labels = found.labels[found.labels > 0]
        self._tree = KDTree(self._edgelets.xy)

    def widths(self, lines: np.ndarray) -> Floats:
        """The median width along each line."""
        points, line = shapely.get_coordinates(lines, return_index=True)
        nearest = self._edgelets.subset(self._tree.query(points)[1])
        return np.array(nearest.group_widths(line + 1, len(lines)), float)

    def labels(self, lines: np.ndarray) -> Ints:
        """The contour at the middle of each line."""
        middles = shapely.line_interpolate_point(lines, 0.5, normalized=True)
        return np.asarray(self._labels[self._tree.query(shapely.get_coordinates(middles))[1]])


@checks_arguments
def ridge_graph(found: Contours) -> RidgeGraph:
    """Cut ridges into branches at their forks and crossings.

    Parameters
    ----------
    found
        Contours of the edgelets from `extract_ridges`.

    Returns
    -------
    RidgeGraph

    Examples
    --------
    >>> image = np.ones((120, 120))
    >>> image[59:62, 10:110] = image[10:110, 59:62] = 0
    >>> graph = grouper.ridge_graph(grouper.find_contours(grouper.extract_ridges(image)))
    >>> len(graph.branches), len(graph.junctions), len(graph.tips)
    (4, 1, 4)
    """
    if found.edgelets.kind != "ridges":
        raise GrouperError("only ridges have branches; use `--preset ridges`")
    lines = _cut(found)
    if not len(lines):
        return RidgeGraph((), np.zeros((0, 2)), np.zeros(0, np.int64))

    grouped = _Grouped(found)
    lines = _tidied(lines, grouped.widths(lines), found.edgelets.spacing or 1.0)
    nodes, ends, degree = _nodes(lines)
    columns = ends.tolist(), lines, grouped.widths(lines).tolist(), grouped.labels(lines).tolist()
    branches = [
        Branch(start, end, shapely.get_coordinates(line), width, label)
        for (start, end), line, width, label in zip(*columns, strict=True)
    ]
    branches.sort(key=lambda branch: (branch.label, branch.start, branch.end))
    return RidgeGraph(tuple(branches), nodes, degree)


def _cut(found: Contours) -> np.ndarray:
    """The contours as shapely lines that touch only at their ends."""
    whole = [_overshooting(contour) for contour in found.contours if contour.length > 2 * GRID]
    return _joined(shapely.get_parts(shapely.union_all(shapely.MultiLineString(whole), grid_size=GRID)))


def _overshooting(contour: Contour) -> Floats:
    """A contour's points, with bridged ends taken just past the line that they meet. Rounding cannot part the two."""
    points = contour.points.copy()
    for end, behind in ((0, 1), (-1, -2)):
        step = points[end] - points[behind]
        if contour.bridged[end] and not contour.closed and step.any():
            points[end] += OVERSHOOT * step / np.linalg.norm(step)
    return points


def _joined(lines: np.ndarray) -> np.ndarray:
    """The lines, made into one wherever exactly two ends meet."""
    return np.asarray(shapely.get_parts(shapely.line_merge(shapely.MultiLineString(list(lines)))))


def _nodes(lines: np.ndarray) -> tuple[Floats, Ints, Ints]:
    """The places where lines end, each line's first and last place, and the number of ends at each place."""
    ends = shapely.get_coordinates(shapely.get_point(lines[:, None], [0, -1]).ravel())
    nodes, node, degree = np.unique(ends, axis=0, return_inverse=True, return_counts=True)
    return nodes, node.reshape(-1, 2), degree


def _tidied(lines: np.ndarray, widths: Floats, spacing: float) -> np.ndarray:
    """The lines without those that lie inside a junction: stubs that overshoot it, and links between its parts."""
    nodes, ends, degree = _nodes(lines)
    widest = np.zeros(len(nodes))
    np.maximum.at(widest, ends, widths[:, None])
    least = np.maximum(LEAST_SPACINGS * spacing, LEAST_WIDTHS * widest[ends].max(axis=1))
    at_junction = degree[ends] >= 3
    inside = at_junction.any(axis=1) & (shapely.length(lines) < least)

    # A small star, all of whose arms are short, is still a ridge.
    piece = pieces(len(nodes), *ends.T)[ends[:, 0]]
    inside &= np.bincount(piece, ~inside)[piece] > 0

    junction = pieces(len(nodes), *ends[inside & at_junction.all(axis=1)].T)
    centres = np.c_[np.bincount(junction, nodes[:, 0]), np.bincount(junction, nodes[:, 1])]
    centres /= np.bincount(junction)[:, None]
    return _joined(_with_ends(lines[~inside], centres[junction[ends[~inside]]]))


def _with_ends(lines: np.ndarray, ends: Floats) -> np.ndarray:
    """The lines with their first and last points moved to `ends`, of shape (lines, 2, 2)."""
    points, line = shapely.get_coordinates(lines, return_index=True)
    sizes = shapely.get_num_points(lines)
    points[sizes.cumsum() - sizes] = ends[:, 0]
    points[sizes.cumsum() - 1] = ends[:, 1]
    return np.asarray(shapely.linestrings(points, indices=line))
