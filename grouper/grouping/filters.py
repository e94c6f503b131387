"""Leaving out the objects or contours that an analyst does not want to count."""

from typing import Any

import numpy as np

from grouper.arguments import checks_arguments
from grouper.grouping.measurements import measure
from grouper.model import Contours, Objects


@checks_arguments
def select(
    found: Contours | Objects,
    *,
    min_area: float | None = None,
    max_area: float | None = None,
    min_length: float | None = None,
    max_length: float | None = None,
    exclude_frame: bool = False,
) -> Any:
    """Keep the groups within limits, and renumber them. The others become ground.

    Parameters
    ----------
    found
        Objects or contours. If it has a pixel size, the limits are in that unit.
    min_area, max_area
        An open contour counts as having no area.
    min_length, max_length
        A contour's length, or an object's major axis.
    exclude_frame
        Leave out what touches the image's frame, and so may be cut off.

    Returns
    -------
    A result of the same kind.

    Examples
    --------
    >>> y, x = np.mgrid[:60, :90]
    >>> image = (np.hypot(x - 30, y - 30) < 15) | (np.hypot(x - 57, y - 30) < 13)
    >>> len(grouper.select(grouper.find_cells(image), min_area=600))
    1
    """
    columns = measure(found)
    area = np.nan_to_num(columns["area"])
    length = columns.get("length", columns["major_axis"])
    kept = np.ones(len(found), bool)
    for values, least, most in ((area, min_area, max_area), (length, min_length, max_length)):
        if least is not None:
            kept &= values >= least
        if most is not None:
            kept &= values <= most
    if exclude_frame and "on_frame" in columns:
        kept &= ~columns["on_frame"]
    return found.subset(kept)
