"""A line of words, and a row of figures, on what a stage made."""

from collections import Counter
from functools import singledispatch
from typing import Any

import numpy as np

from grouper.model import (
    LEAST_EVIDENCE,
    Affinity,
    Contacts,
    Contours,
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
from grouper.model.units import pixel_of
lazy from grouper.io.exports.branches import graph_figures

# How a directed matrix was read, by its `sources`.
DIRECTIONS = frozendict(
    {
        "columns": "; links were read from column to row (--transpose turns them round)",
        "rows": "; links were read from row to column",
        "list": "; links were read from source to target, or loser to winner",
        "reversed list": "; links were read from target to source, or winner to loser",
    }
)


@singledispatch
def summary(result: Any) -> str:
    """One line for any result."""
    raise NotImplementedError(type(result))


@summary.register
def _(edgelets: Edgelets) -> str:
    return _count(len(edgelets), "edgelet") + _shade(edgelets)


@summary.register
def _(regions: Regions) -> str:
    return _count(len(regions), "pixel" if len(regions) == regions.tiles.size else "superpixel")


@summary.register
def _(affinity: Affinity) -> str:
    return f"{_count(len(affinity.mass), 'node')} with {_count(affinity.matrix.nnz, 'support')}"


@summary.register
def _(relations: Relations) -> str:
    attractions = _count(relations.attraction.nnz, "attraction")
    repulsions = _count(relations.repulsion.nnz, "repulsion")
    return f"{_count(len(relations.elements), 'element')} with {attractions} and {repulsions}"


@summary.register
def _(found: Partition) -> str:
    if len(found) < 2 and found.kind == "popout":
        return "nothing pops out"
    criterion = f", criterion {found.criterion:.3f}" if len(found) > 1 else ""
    return headline(found) + criterion + DIRECTIONS.get(found.sources, "")


@summary.register
def _(found: Grouping) -> str:
    if not len(found):
        return headline(found) + DIRECTIONS.get(found.sources, "")
    scale = f" at alpha {found.alpha:.3g}" if found.alpha and found.alpha > 0 else ""
    kinds = [f"{_certified(found):,} certified stable"]
    reasons = Counter(found.reason[found.status == "nash"].tolist())
    kinds += [f"{number:,} Nash only, as {reason}" for reason, number in reasons.most_common()]
    words = f"{headline(found)} from {_held(found, 'node')}; {', '.join(kinds)}{scale}"
    return words + DIRECTIONS.get(found.sources, "")


def headline(found: Grouping | Partition) -> str:
    """How many groups there are, and how many of them beat chance. That is another matter than their certificates."""
    groups = _count(len(found), "group")
    if isinstance(found, Partition):
        groups += " from front to back" if (found.status == "ordered").any() else ""
        looked_in_vain = len(found) == 1
    else:
        looked_in_vain = found.alpha is None
    if found.evidence is None:
        return groups
    if looked_in_vain and isinstance(found, Partition) and found.directed:
        return f"{len(found.labels):,} ranked nodes, with no structure to split them into groups"
    if looked_in_vain:
        return "no structure: no group beats chance"
    return f"{groups} ({_beyond_chance(found):,} beyond chance)" if len(found) else groups


@summary.register
def _(found: Contours) -> str:
    kinds = f"{_closed(found):,} closed, {_certified(found):,} certified"
    return f"{_count(len(found), 'contour')} ({kinds}) from {_held(found, 'edgelet')}{_shade(found.edgelets)}"


@summary.register
def _(fragments: Fragments) -> str:
    return _count(len(fragments), "fragment")


@summary.register
def _(contacts: Contacts) -> str:
    return f"{_count(len(contacts.elements), 'fragment')} with {_count(len(contacts.elements.pairs), 'contact')}"


@summary.register
def _(found: Objects) -> str:
    return _count(len(found), "object")


def counts(result: Result) -> dict[str, Any]:
    """A result's main figures for a table. Lengths and areas are physical if the pixel's size is known."""
    elements = result.elements
    figures: dict[str, Any] = {}
    if elements.shape:
        figures["image_height"], figures["image_width"] = elements.shape
    figures["elements"] = len(elements)
    figures |= _group_figures(result)
    if unit := pixel_of(elements).unit:
        figures["unit"] = unit
    return figures


@singledispatch
def _group_figures(result: Any) -> dict[str, Any]:
    """The figures that only groups have."""
    return {}


@_group_figures.register
def _partition_figures(found: Partition) -> dict[str, Any]:
    return {"groups": len(found), "criterion": found.criterion} | _chance_figures(found)


@_group_figures.register
def _(found: Segmentation) -> dict[str, Any]:
    areas = pixel_of(found.regions).area * np.bincount(found.labels.ravel())[1:]
    figures = _partition_figures(found)
    if found.status[0] == "ordered":
        return figures | {"front_area": float(areas[0])}
    return figures | {"median_area": float(np.median(areas))}


@_group_figures.register
def _grouping_figures(found: Grouping) -> dict[str, Any]:
    return {"groups": len(found), "certified": _certified(found)} | _chance_figures(found)


@_group_figures.register
def _(found: Contours) -> dict[str, Any]:
    edgelets = found.edgelets
    pixel = pixel_of(edgelets)
    figures = _grouping_figures(found)
    figures["closed"] = _closed(found)
    figures["top_salience"] = float(found.scores.max(initial=0))
    figures["total_length"] = sum(pixel.length(contour.points) for contour in found.contours)
    figures["total_area"] = pixel.area * sum(contour.area or 0 for contour in found.contours)
    if edgelets.kind == "ridges":
        widths = (np.asarray(edgelets.width) * pixel.across(edgelets.angle))[found.labels > 0]
        figures["polarity"] = edgelets.shade
        figures["median_width"] = float(np.median(widths)) if len(widths) else None
        figures |= graph_figures(found)
    return figures


@_group_figures.register
def _(found: Objects) -> dict[str, Any]:
    pixels = np.bincount(found.labels.ravel())[1:]
    areas = pixel_of(found.elements).area * pixels
    return {
        "groups": len(found),
        "total_area": float(areas.sum()),
        "median_area": float(np.median(areas)) if len(found) else None,
        "cover": float(pixels.sum() / found.labels.size),
    }


def _chance_figures(found: Grouping | Partition) -> dict[str, Any]:
    return {} if found.evidence is None else {"beyond_chance": _beyond_chance(found)}


def _beyond_chance(found: Grouping | Partition) -> int:
    return int(np.count_nonzero(np.asarray(found.evidence) >= LEAST_EVIDENCE))


def _certified(found: Grouping) -> int:
    return int((found.status == "ess").sum())


def _closed(found: Contours) -> int:
    return sum(contour.closed for contour in found.contours)


def _held(found: Grouping, noun: str) -> str:
    return f"{np.count_nonzero(found.labels):,} of {_count(len(found.labels), noun)}"


def _shade(edgelets: Edgelets) -> str:
    return f" of {edgelets.shade} ridges" if edgelets.kind == "ridges" else ""


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
