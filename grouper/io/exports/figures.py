"""The figures and shapes of groups as plain data, which all formats share."""

import math
from typing import Any

import numpy as np

from grouper.geometry.outlines import outlines
from grouper.geometry.pixel_shapes import moments
from grouper.model import LEAST_EVIDENCE, Contour, Contours, Floats, Grouping, Groups, Objects, Partition, Segmentation
from grouper.model.units import pixel_of, unit_of

CERTIFICATE = ("status", "reason", "cohesiveness", "margin")
CHANCE = ("evidence", "beyond_chance")

type Figures = dict[str, Any]


def names_of(found: Groups) -> np.ndarray:
    """The nodes' names, or else their numbers."""
    return np.arange(len(found.labels)) if found.names is None else found.names


def certificate(found: Grouping, label: int) -> Figures:
    """A group's `CERTIFICATE`, with None for no reason and for an infinite margin."""
    figures = {name: getattr(found, name)[label - 1].item() for name in CERTIFICATE}
    figures["reason"] = figures["reason"] or None
    if not math.isfinite(figures["margin"]):
        figures["margin"] = None
    return figures


def against_chance(found: Grouping | Partition, label: int) -> Figures:
    """A group's `CHANCE`, with None where it was not weighed against chance."""
    if found.evidence is None:
        return dict.fromkeys(CHANCE)
    evidence = float(found.evidence[label - 1])
    return {"evidence": round(evidence, 3), "beyond_chance": evidence >= LEAST_EVIDENCE}


def contour_figures(found: Contours, contour: Contour) -> Figures:
    """A contour's figures, in physical units if the pixel's size is known."""
    pixel = pixel_of(found.edgelets)
    steps = pixel.steps(contour.points)
    figures = {
        "label": contour.label,
        "closed": contour.closed,
        "salience": contour.salience,
        "length": float(steps.sum()),
        "bridged_length": float(steps[contour.bridged].sum()),
        "area": None if contour.area is None else pixel.area * contour.area,
        **certificate(found, contour.label),
    }
    if contour.front is not None:
        figures["front"] = contour.front
    if contour.width is not None:
        figures["width"] = pixel.width(contour.width, contour.points)
    if pixel.unit:
        figures["unit"] = pixel.unit
    return figures


def caption(found: Contours, contour: Contour) -> str:
    """A contour's main figures in words."""
    figures = contour_figures(found, contour)
    unit = unit_of(found.edgelets)
    words = [f"salience {contour.salience:.3g}"]
    for name, power in (("length", ""), ("area", "\N{SUPERSCRIPT TWO}"), ("width", "")):
        if figures.get(name):
            words.append(f"{name} {figures[name]:.4g}" + (unit and f" {unit}{power}"))
    return ", ".join(words)


def rounded(points: Floats, elements: Any) -> list[list[float]]:
    """An image's coordinates to a thousandth of a pixel. A table's unit is unknown, so its are kept whole."""
    return list((points.round(3) if elements.from_image else points).tolist())


def partition_figures(found: Partition | Objects) -> list[Figures]:
    """Each group's label, score and status."""
    pairs = zip(found.scores.tolist(), found.status.tolist(), strict=True)
    return [{"label": label, "score": score, "status": status} for label, (score, status) in enumerate(pairs, 1)]


def region_figures(found: Objects | Segmentation) -> list[Figures]:
    """The same with each region's or object's area, physical if the pixel's size is known, and its centre."""
    pixel = pixel_of(found.elements)
    shapes = moments(found.labels, len(found))
    regions = partition_figures(found)
    for figures, area, (x, y) in zip(
        regions, shapes.area.astype(int).tolist(), shapes.centre.round(3).tolist(), strict=True
    ):
        figures |= {"area": pixel.area * area if found.elements.pixel else area, "x": x, "y": y}
        if pixel.unit:
            figures["unit"] = pixel.unit
    return regions


def region_shapes(found: Objects | Segmentation) -> list[list[list[Floats]]]:
    """Each region's or object's polygons: an outer ring of points, and then the holes."""
    if isinstance(found, Objects):
        return list(outlines(found.labels - 1, found.elements.shape))
    return list(outlines((found.element_labels - 1)[found.regions.tiles], found.regions.shape))


def from_the_corner(points: Floats, elements: Any) -> Floats:
    """An image's coordinates as QuPath and ImageJ count them: from the first pixel's corner, not from its centre."""
    return points + 0.5 if elements.from_image else points
