"""A row of measurements for each object, region or contour."""

from typing import Any

import numpy as np

from grouper.grouping.measurements import measure
from grouper.io.spreadsheets import table


def as_csv(found: Any, image: Any) -> str:
    """The table as text. A figure that a group does not have is left blank."""
    columns = measure(found, image)
    return table(list(columns), zip(*map(_cells, columns.values()), strict=True))


def _cells(column: np.ndarray) -> list[Any]:
    if column.dtype.kind == "b":
        return list(column.astype(int).tolist())
    if column.dtype.kind == "f":
        return [None if value != value else float(f"{value:.10g}") for value in column.tolist()]
    return list(column.tolist())
