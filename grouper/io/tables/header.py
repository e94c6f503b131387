"""Whether a first row of unknown words is a header, going by what the columns below it hold."""

import re
from collections.abc import Callable

import numpy as np

from grouper.io.tables.numbers import SAMPLE, count_up, holds_numbers, is_word, values
from grouper.io.tables.table import Table

# Ways in which headings may differ from all the names below them.
TRAITS: tuple[Callable[[str], bool], ...] = (
    lambda text: any(map(str.isdigit, text)),
    lambda text: text[:1].isupper(),
    lambda text: " " in text,
    lambda text: bool(re.search(r"[^\w ]|_", text)),
    str.isupper,
    str.isascii,
)
# Fewer names than this share a trait by chance too often.
FEWEST_NAMES = 4


def has_words_over_numbers(table: Table) -> bool:
    """Whether the first row has words over at least half of the columns of numbers."""
    below = table.cells[1:]
    first = table.row(0)[:SAMPLE]
    over_numbers = [cell for column, cell in enumerate(first) if cell and holds_numbers(below[:, column])]
    return bool(over_numbers) and 2 * sum(map(is_word, over_numbers)) >= len(over_numbers)


def has_numbers_for_headings(table: Table) -> bool:
    """Whether the first row labels the columns 0, 1, 2, or by years or the like, as no row near it does."""
    numbers = values(table.cells[:SAMPLE])
    if len(table) > 1 and not table.row(0)[0] and count_up(numbers[0, 1:]):
        return True
    numbers = numbers[:, ~np.isnan(numbers[0])]
    steps = np.diff(numbers, axis=1)
    if len(table) < 2 or steps.shape[1] < 2:
        return False
    even = (steps > 0).all(axis=1) & (steps == steps[:, :1]).all(axis=1)
    if not even[0] or even[1:].any():
        return False
    below = numbers[1:]
    stands_out = ~(numbers[0] <= below).any(axis=0) | ~(numbers[0] >= below).any(axis=0)
    return bool(stands_out.all()) or (count_up(numbers[0]) and numbers[0, 0] == 0)


def differ_in_form(headings: list[str], names: list[str]) -> bool:
    """Whether all the headings have a trait that no name has, or lack one that every name has."""
    if len(names) < FEWEST_NAMES:
        return False
    return any(set(map(trait, headings)).isdisjoint(map(trait, names)) for trait in TRAITS)
