"""A few words and figures on what a stage made."""

from collections import Counter
from typing import Any

import numpy as np

from grouper.model import Affinity, Edgelets, Grouping, Partition, Regions, Relations, Result, elements_of
from grouper.units import pixel_of


def summary(result: Result) -> str:
    """One line for any result."""
    if isinstance(result, Edgelets):
        return _count(len(result), "edgelet") + _shade(result)
    if isinstance(result, Regions):
        return _count(len(result), "pixel" if len(result) == result.tiles.size else "superpixel")
    if isinstance(result, Relations):
        ties = f"{_count(result.attraction.nnz, 'attraction')} and {_count(result.repulsion.nnz, 'repulsion')}"
        return f"{_count(len(result.elements), 'element')} with {ties}"
    if isinstance(result, Partition):
        if len(result) < 2:
            return "nothing pops out" if isinstance(result.elements, Edgelets) else _count(len(result), "group")
        order = " from front to back" if (result.status == "ordered").any() else ""
        return f"{_count(len(result), 'group')}{order}, criterion {result.criterion:.3f}"
    if isinstance(result, Affinity):
        return f"{_count(len(result.mass), 'node')} with {_count(result.matrix.nnz, 'support')}"
    kinds, noun, element = f"{(result.status == 'ess').sum():,} certified", "group", "node"
    if result.edgelets is None:
        reasons = Counter(result.reason[result.status == "nash"].tolist())
        kinds += "".join(f"; {number:,} Nash only, as {reason}" for reason, number in reasons.most_common())
    else:
        kinds, noun, element = f"{sum(c.closed for c in result.contours):,} closed, {kinds}", "contour", "edgelet"
    held = f"{np.count_nonzero(result.labels):,} of {_count(len(result.labels), element)}{_shade(result.edgelets)}"
    return f"{_count(len(result), noun)} ({kinds}) from {held}"


def counts(result: Result) -> dict[str, Any]:
    """A result's main figures for a table. Lengths and areas are physical if the pixel's size is known."""
    elements, figures = elements_of(result), dict[str, Any]()
    size, unit = pixel_of(elements)
    if elements is not None and elements.shape:
        figures["image_height"], figures["image_width"] = elements.shape
    figures["elements"] = len(
        result.labels if elements is None and isinstance(result, Grouping | Partition) else elements or ()
    )
    if isinstance(result, Grouping | Partition):
        figures["groups"] = len(result)
    if isinstance(result, Partition):
        figures["criterion"] = result.criterion
    if isinstance(result, Grouping):
        figures["certified"] = int((result.status == "ess").sum())
    if isinstance(result, Grouping) and isinstance(elements, Edgelets):
        lengths = [contour.length for contour in result.contours]
        figures["closed"] = sum(contour.closed for contour in result.contours)
        figures["top_salience"] = float(result.scores.max(initial=0))
        figures["total_length"] = size * sum(lengths)
        figures["total_area"] = size**2 * sum(contour.area or 0 for contour in result.contours)
        if elements.width is not None:
            held = elements.width[result.labels > 0]
            figures |= {
                "polarity": elements.shade,
                "median_width": size * float(np.median(held)) if len(held) else None,
            }
    return figures | ({"unit": unit} if unit else {})


def _shade(edgelets: Edgelets | None) -> str:
    return f" of {edgelets.shade} ridges" if edgelets is not None and edgelets.shade else ""


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
