"""The data that the stages pass to one another."""

from dataclasses import replace
from typing import Any, TypeVar, cast

from grouper.errors import GrouperError
from grouper.model.arrays import Bools, Complexes, Floats, Ints, Strings
from grouper.model.edgelets import MAX_EDGELETS, Edgelets
from grouper.model.games import PER_GROUP, Affinity, Contour, Grouping
from grouper.model.partitions import Partition, Relations
from grouper.model.regions import Regions
from grouper.units import PixelSize

MAX_PIXELS = 150_000_000
# The most groups that a partition can be asked for, or put in order.
MAX_GROUPS = 500
Result = Edgelets | Regions | Affinity | Relations | Grouping | Partition
R = TypeVar("R", bound=Result)


def elements_of(result: Result) -> Edgelets | Regions | None:
    """What a result is about, or None if it is a matrix's nodes."""
    if isinstance(result, Affinity | Grouping):
        return result.edgelets
    return result.elements if isinstance(result, Relations | Partition) else result


def with_pixel_size(result: R, size: float | str) -> R:
    """The result with a pixel's physical size, such as 0.25 or "0.25 um", for the lengths and areas that it exports."""
    given: Any = result
    elements = elements_of(result)
    if elements is None:
        raise GrouperError("a matrix has no pixels")
    sized = replace(elements, pixel=PixelSize.parse(str(size)))
    field = "edgelets" if isinstance(result, Affinity | Grouping) else "elements"
    return cast(R, sized if result is elements else replace(given, **{field: sized}))


__all__ = [
    "MAX_EDGELETS",
    "MAX_GROUPS",
    "MAX_PIXELS",
    "PER_GROUP",
    "Affinity",
    "Bools",
    "Complexes",
    "Contour",
    "Edgelets",
    "Floats",
    "Grouping",
    "Ints",
    "Partition",
    "Regions",
    "Relations",
    "Result",
    "Strings",
    "elements_of",
    "with_pixel_size",
]
