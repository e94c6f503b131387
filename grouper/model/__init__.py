"""The data that the stages pass to one another."""

from grouper.model.arrays import Bools, Complexes, Floats, Ints, Strings
from grouper.model.edgelets import MAX_EDGELETS, Edgelets
from grouper.model.games import PER_GROUP, Affinity, Contour, Grouping
from grouper.model.partitions import Partition, Relations
from grouper.model.regions import Regions

MAX_PIXELS = 150_000_000
# The most groups that a partition can be asked for, or put in order.
MAX_GROUPS = 500
Result = Edgelets | Regions | Affinity | Relations | Grouping | Partition


def elements_of(result: Result) -> Edgelets | Regions | None:
    """What a result is about, or None if it is a matrix's nodes."""
    if isinstance(result, Affinity | Grouping):
        return result.edgelets
    return result.elements if isinstance(result, Relations | Partition) else result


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
]
