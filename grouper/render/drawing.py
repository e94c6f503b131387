"""A figure of any stage's result."""

from functools import singledispatch
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from grouper.arguments import checks_arguments
from grouper.errors import GrouperError
from grouper.model import (
    Affinity,
    Contacts,
    Contours,
    EdgeletPartition,
    Edgelets,
    Fragments,
    Grouping,
    Objects,
    Partition,
    Regions,
    Relations,
    Result,
    Segmentation,
)
from grouper.model.arrays import as_array
from grouper.render import layers
from grouper.render.colours import group_colours
lazy from grouper.model.features import Features, as_source
lazy from grouper.render.blocks import draw_blocks
lazy from grouper.render.matrix import draw_matrix
lazy from grouper.render.nodes import draw_ranks, draw_rows
lazy from grouper.render.objects import draw_objects
lazy from grouper.render.plane import draw_plane
lazy from grouper.render.tiles import draw_tiles

# The longer side of a scene, in inches.
SIDE = 6.0
VIEWS = ("regions", "depth", "phase", "ranks")


@checks_arguments
def draw(result: Result, source: Any = None, *, view: str | None = None) -> Figure:
    """Draw any stage's result.

    Parameters
    ----------
    result
        Elements, an affinity, or groups.
    source
        The image, matrix or table of features that it came from, to draw it over.
    view
        For a `Partition`: "regions", "depth", "phase" or "ranks". The default is the second if the groups are ordered.

    Returns
    -------
    matplotlib.figure.Figure

    Examples
    --------
    >>> edgelets, _ = grouper.synthesize("star")
    >>> grouper.draw(grouper.find_contours(edgelets)).savefig("star.png")
    """
    if view is not None:
        if not isinstance(result, Partition) or view not in VIEWS:
            raise GrouperError(f"the views are {', '.join(VIEWS)}, and only the phase method's groups have them")
        if view == "phase":
            return draw_plane(result)
        if view == "ranks":
            return draw_ranks(result)
    if source is not None and result.elements.kind != "nodes":
        source = as_array(source, "the source")
        if source.ndim not in (2, 3) or source.dtype.kind not in "biuf" or not source.size:
            raise GrouperError("the source of a scene must be its image, as read_image gives it")
    return _figure(result, source, view)


@singledispatch
def _figure(result: Any, source: Any, view: str | None) -> Figure:
    raise NotImplementedError(type(result))


@_figure.register
def _(found: Grouping | Partition, source: Any, view: str | None) -> Figure:
    source = None if source is None else as_source(source)
    return draw_rows(found, source) if isinstance(source, Features) else draw_blocks(found, source)


@_figure.register
def _(edgelets: Edgelets, image: Any, view: str | None) -> Figure:
    figure, axes = _scene(edgelets, image)
    layers.edgelets(axes, edgelets)
    return _framed(figure, axes, edgelets)


@_figure.register
def _(regions: Regions, image: Any, view: str | None) -> Figure:
    figure, axes = _scene(regions)
    draw_tiles(axes, regions, None, image, view)
    return _framed(figure, axes, regions)


@_figure.register
def _(affinity: Affinity, image: Any, view: str | None) -> Figure:
    across, down = _inches(affinity.edgelets)
    panel = min(max(down, 3.0), 4.5)
    figure = Figure(figsize=(across + panel + 1.3, max(down, panel) + 0.8), layout="constrained")
    axes, beside = figure.subplots(1, 2, width_ratios=[across, panel])
    axes.set_title("Links, darker where stronger", fontsize=10)
    draw_matrix(beside, affinity)
    if image is not None:
        layers.backdrop(axes, image)
    layers.links(axes, affinity)
    return _framed(figure, axes, affinity.edgelets)


@_figure.register
def _(relations: Relations, image: Any, view: str | None) -> Figure:
    elements = relations.elements
    figure, axes = _scene(elements, image)
    if image is None and isinstance(elements, Regions):
        draw_tiles(axes, elements, None, None, view)
    layers.relations(axes, relations)
    return _framed(figure, axes, elements)


@_figure.register
def _(found: Contours, image: Any, view: str | None) -> Figure:
    figure, axes = _scene(found.edgelets, image)
    layers.groups(axes, found, with_clutter=image is None)
    return _framed(figure, axes, found.edgelets)


@_figure.register
def _(found: EdgeletPartition, image: Any, view: str | None) -> Figure:
    figure, axes = _scene(found.edgelets, image)
    layers.bars(axes, found.edgelets, group_colours(found, view)[found.element_labels - 1])
    return _framed(figure, axes, found.edgelets)


@_figure.register
def _(found: Segmentation, image: Any, view: str | None) -> Figure:
    figure, axes = _scene(found.regions)
    draw_tiles(axes, found.regions, found, image, view)
    return _framed(figure, axes, found.regions)


@_figure.register
def _(result: Fragments | Contacts | Objects, image: Any, view: str | None) -> Figure:
    fragments = result.elements
    figure, axes = _scene(fragments)
    if isinstance(result, Objects):
        draw_objects(axes, result.labels, image, numbered=True)
    else:
        draw_objects(axes, fragments.fragments, image, numbered=False)
    return _framed(figure, axes, fragments)


def _inches(elements: Edgelets | Regions | Fragments) -> tuple[float, float]:
    """The width and height of a scene's picture."""
    _, _, width, height = elements.extent
    longer = max(width, height)
    return max(SIDE * width / longer, 0.3), max(SIDE * height / longer, 0.3)


def _scene(elements: Edgelets | Regions | Fragments, image: Any = None) -> tuple[Figure, Axes]:
    """A figure that the scene fills, with the paled image if there is one."""
    figure = Figure(figsize=_inches(elements))
    axes = figure.add_axes((0, 0, 1, 1))
    if image is not None:
        layers.backdrop(axes, image)
    return figure, axes


def _framed(figure: Figure, axes: Axes, elements: Edgelets | Regions | Fragments) -> Figure:
    left, top, width, height = elements.extent
    axes.set(xlim=(left, left + width), ylim=(top + height, top), aspect="equal")
    axes.set_axis_off()
    return figure
