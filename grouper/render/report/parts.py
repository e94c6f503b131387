"""The parts of a result that can be picked and rejected, and the legend that says what they are."""

import json
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from grouper.geometry.branches import ridge_graph
from grouper.io.exports.figures import names_of, region_shapes
from grouper.io.exports.members import grouping_json, partition_json
from grouper.model import Contours, EdgeletPartition, Floats, Grouping, Groups, Objects, Partition, Segmentation
from grouper.model.palette import COLOURS, colour_of
lazy from grouper.render.colours import group_colours, shows_depth
lazy from grouper.render.layers import dashes

GROUND = "#999999"
# A legend names this many groups and this many members of each, and the viewer this many members.
LEGEND_GROUPS, LEGEND_MEMBERS, LISTED_MEMBERS = 8, 12, 5_000


class Shape(NamedTuple):
    """One part's lines or rings, in the coordinates of the elements."""

    colour: str
    lines: Sequence[Floats]
    salience: float = 1.0


class Key(NamedTuple):
    """A line of a legend: a mark that is a "line", an "area" or a "dot", in some colours, and what it stands for."""

    mark: str
    colours: Sequence[str]
    text: str


class Parts(NamedTuple):
    """What the report shows of a result.

    Attributes
    ----------
    noun, plural
        What a part is called.
    shapes
        One for each part, in the order of their numbers.
    tint
        If the shapes are areas, the share of their colour in their insides.
    dots
        Points that are marked, but are no parts.
    listed
        The columns of the viewer's list, if the export does not have a row for each part.
    """

    noun: str
    plural: str
    shapes: list[Shape]
    legend: list[Key]
    tint: float | None = None
    dots: Sequence[Floats] = ()
    listed: dict[str, list[Any]] | None = None


def table_format(found: Groups) -> str:
    """The format of `export` whose rows the page lets a reader download."""
    if found.elements.kind == "ridges" and found.kind == "contours":
        return "branches"
    return "table" if found.kind in ("contours", "objects", "regions") else "csv"


def parts_of(found: Groups) -> Parts:
    """The contours, branches, objects, regions or groups of a result."""
    return PARTS["branches" if table_format(found) == "branches" else found.kind](found)


def _contours(found: Contours) -> Parts:
    shapes = [Shape(colour_of(contour.label), [contour.points], contour.salience) for contour in found.contours]
    return Parts("contour", "contours", shapes, [Key("line", COLOURS[:3], "one contour in each colour")])


def _branches(found: Contours) -> Parts:
    graph = ridge_graph(found)
    shapes = [
        Shape(colour_of(number), [branch.points], found.contours[branch.label - 1].salience)
        for number, branch in enumerate(graph.branches, 1)
    ]
    legend = [
        Key("line", COLOURS[:3], "one branch in each colour"),
        Key("dot", ["#ffffff"], "a junction of branches"),
    ]
    return Parts("branch", "branches", shapes, legend, dots=list(graph.junctions))


def _objects(found: Objects) -> Parts:
    shapes = _areas(found, [colour_of(label) for label in range(1, len(found) + 1)])
    return Parts("object", "objects", shapes, [Key("area", COLOURS[:3], "one object in each colour")], tint=0.15)


def _regions(found: Segmentation) -> Parts:
    colours = _colours(found)
    if not shows_depth(found, None):
        legend = [Key("area", colours[:3], "one region in each colour")]
    elif len(found) == 2:
        colours[1] = GROUND
        legend = [Key("area", colours[:1], "1: the object, in front"), Key("area", colours[1:], "2: its ground")]
    else:
        legend = [Key("area", colours[:1], "1: the nearest"), Key("area", colours[-1:], f"{len(found)}: the farthest")]
    return Parts("region", "regions", _areas(found, colours), legend, tint=0.55 if len(legend) > 1 else 0.3)


def _areas(found: Objects | Segmentation, colours: list[str]) -> list[Shape]:
    rings = ([ring for polygon in polygons for ring in polygon] for polygons in region_shapes(found))
    return [Shape(*shape) for shape in zip(colours, rings, strict=True)]


def _bars(found: EdgeletPartition) -> Parts:
    colours, bars = _colours(found), dashes(found.edgelets)
    shapes, legend = [], []
    for label, (colour, (members, _)) in enumerate(zip(colours, found.members(), strict=True), 1):
        shapes.append(Shape(colour, list(bars[members])))
        role = "the ground" if colour == GROUND else f"group {label}"
        legend.append(Key("line", [colour], f"{role}: {len(members):,} of {len(bars):,} bars"))
    return Parts("group", "groups", shapes, legend[:LEGEND_GROUPS], listed=_listed(found))


def _nodes(found: Grouping | Partition) -> Parts:
    """Nodes have no places of their own, so the picture gives the groups their shapes."""
    names = names_of(found)
    legend = [
        Key("area", [colour_of(label)], f"{label}: {_named(names[members], LEGEND_MEMBERS)}")
        for label, (members, _) in enumerate(found.members()[:LEGEND_GROUPS], 1)
    ]
    if (found.labels == 0).any():
        legend.append(Key("area", [GROUND], f"in no group: {_named(names[found.labels == 0], LEGEND_MEMBERS)}"))
    shapes = [Shape(colour_of(label), []) for label in range(1, len(found) + 1)]
    return Parts("group", "groups", shapes, legend, tint=0, listed=_listed(found))


def _listed(found: Grouping | Partition) -> dict[str, list[Any]]:
    """Columns of each group's size, members and single figures, as `export --format json` gives them."""
    groups = json.loads(partition_json(found) if isinstance(found, Partition) else grouping_json(found))["groups"]
    columns: dict[str, list[Any]] = {"label": [], "size": [], "members": []}
    for group in groups:
        group |= {"size": len(group["members"]), "members": _named(np.array(group["members"]), LISTED_MEMBERS)}
        for name, value in group.items():
            if not isinstance(value, list):
                columns.setdefault(name, []).append(value)
    return columns


def _named(names: np.ndarray, most: int) -> str:
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(map(str, names[:most].tolist())) + more


def _colours(found: Partition) -> list[str]:
    """The colours that `render` gives the groups."""
    return ["#" + bytes(rgb).hex() for rgb in np.rint(255 * group_colours(found, None)).astype(np.uint8)]


PARTS: Mapping[str, Callable[[Any], Parts]] = frozendict(
    contours=_contours,
    branches=_branches,
    objects=_objects,
    regions=_regions,
    popout=_bars,
    members=_nodes,
    camps=_nodes,
)
