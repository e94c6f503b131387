"""Which column of an edge list holds the weights.

The numbers decide. A column is passed over only if they and its heading both say that it holds dates or identifiers.
If just one of the two says so, the table is refused.
"""

import logging
import re
from collections.abc import Iterable

import numpy as np

from grouper.errors import GrouperError
from grouper.io.networks.headings import only_one
from grouper.io.tables.names import are_identifiers, heading_key, heading_words
from grouper.io.tables.numbers import FEWEST_COUNTED, are_whole, count_up, holds_numbers, values
from grouper.io.tables.table import Table
from grouper.model import Floats

WEIGHT = re.compile(r"(edge)?(weights?|w|value|sign|score|count|strength|similarity|affinity|rating|trust)")
TIME = re.compile(r"(date|unix)?time(stamp|step)?|date|year|ts?")
CATEGORY = re.compile(r"label|type")
YEARS = 1800, 2100
# Days such as 20240131, and the seconds, milliseconds, microseconds and nanoseconds from 1970 to 1985-2100.
STAMPS = ((1800_01_01, 2100_12_31), *((4.7e8 * unit, 4.1e9 * unit) for unit in (1, 1e3, 1e6, 1e9)))


def is_weight_heading(heading: str) -> bool:
    """Whether a heading is a usual one for weights."""
    return bool(WEIGHT.fullmatch(heading_key(heading)))


def weight_column(table: Table, ends: tuple[int, int]) -> int | None:
    """The column of the weights, if the links have any."""
    others = [column for column in range(table.width) if column not in ends]
    if not table.header:
        if others and _are_within(_present(values(table.cells[:, others[0]])), STAMPS):
            raise GrouperError("the third column could hold weights or times; add a header that says weight or time")
        return others[0] if others else None

    named = [column for column in others if is_weight_heading(table.header[column])]
    column = only_one(table.header, named, "weight") if named else _by_content(table, others)
    if column is not None and heading_key(table.header[column]) != "weight":
        logging.getLogger("grouper").info("taking the column %r as the weight", table.header[column])
    return column


def _by_content(table: Table, others: list[int]) -> int | None:
    """The one column of numbers that are neither dates nor identifiers."""
    numeric = [column for column in others if holds_numbers(table.cells[:, column])]
    numbers = {column: _present(values(table.cells[:, column])) for column in numeric}
    candidates = [column for column in numeric if not _is_no_weight(table.header[column], numbers[column])]
    if not candidates:
        return None
    column = only_one(table.header, candidates, "weight")
    heading = table.header[column]
    if doubt := _doubt(heading, numbers[column]):
        raise GrouperError(f"the column {heading!r} could hold weights or {doubt}; name it weight, or remove it")
    return column


def _present(numbers: Floats) -> Floats:
    return numbers[~np.isnan(numbers)]


def _is_no_weight(heading: str, numbers: Floats) -> bool:
    words = heading_words(heading)
    if are_identifiers(heading, numbers) or (are_whole(numbers) and CATEGORY.fullmatch(heading_key(heading))):
        return True
    return _are_dates(numbers) and any(map(TIME.fullmatch, words))


def _doubt(heading: str, numbers: Floats) -> str | None:
    """What else a column of numbers may hold."""
    if _are_dates(numbers) or (are_whole(numbers) and TIME.fullmatch(heading_key(heading))):
        return "times"
    if len(numbers) >= FEWEST_COUNTED and count_up(numbers):
        return "the rows' numbers"
    return None


def _are_dates(numbers: Floats) -> bool:
    return _are_within(numbers, (YEARS, *STAMPS) if are_whole(numbers) else STAMPS[1:])


def _are_within(numbers: Floats, spans: Iterable[tuple[float, float]]) -> bool:
    return len(numbers) > 0 and any(low <= numbers.min() and numbers.max() <= high for low, high in spans)
