"""A few words on what a stage made."""

from collections import Counter

import numpy as np

from grouper.model import Affinity, Edgelets, Partition, Regions, Relations, Result


def summary(result: Result) -> str:
    """One line for any result."""
    if isinstance(result, Edgelets):
        return _count(len(result), "edgelet")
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
        reasons = Counter(result.reason[result.status != "ess"].tolist())
        kinds += "".join(f"; {number:,} Nash only, as {reason}" for reason, number in reasons.most_common())
    else:
        kinds, noun, element = f"{sum(c.closed for c in result.contours):,} closed, {kinds}", "contour", "edgelet"
    held = f"{np.count_nonzero(result.labels):,} of {_count(len(result.labels), element)}"
    return f"{_count(len(result), noun)} ({kinds}) from {held}"


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
