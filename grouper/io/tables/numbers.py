"""The numbers in cells, with a decimal point or comma."""

import re
from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from grouper.errors import GrouperError
from grouper.io.tables.cells import Cells, full_match
from grouper.io.tables.table import Table
from grouper.model import Bools, Floats

MINUS = "\N{MINUS SIGN}"
DASHES = "-\N{EN DASH}\N{EM DASH}"
SPACES = " \N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}"
NUMBER = re.compile(rf"[-+{MINUS}]?([0-9]+[.,]?[0-9]*|[.,][0-9]+)([eE][-+{MINUS}]?[0-9]+)?")
# What a spreadsheet shows for a formula that failed.
ERROR = re.compile(r"#N/A|#[A-Z/0]+[!?]")
# How people, R, pandas, databases and spreadsheets say that there is no value.
MISSING = re.compile(rf"|na|n/a|n\.a\.|-?nan|<na>|null|none|[{DASHES}.?]|{ERROR.pattern}", re.IGNORECASE)
INFINITE = re.compile(r"[-+]?inf(inity)?", re.IGNORECASE)
# A number as it is typed for people to read.
AMOUNT = re.compile(
    rf"[-+{MINUS}($€£<>~ ]*"  # A sign, a bracket or a currency
    rf"[0-9]+([,.'{SPACES}][0-9]{{3}})*([.,][0-9]+)?"  # Digits, perhaps in groups
    rf"([-)%€]|[{SPACES}][^0-9]{{1,8}})?"  # A sign, a bracket or a unit
)
MAY_GROUP_DIGITS = re.compile(r"[-+]?[1-9][0-9]{0,2}[.,][0-9]{3}")
WHOLE_AND_NOT_ZERO = re.compile(r"[-+]?[1-9][0-9]*")
# What a column holds is judged from this many of its cells.
SAMPLE = 1000
# Fewer measurements than this may count up by chance.
FEWEST_COUNTED = 10


def is_number(cell: str) -> bool:
    """Whether a cell is a number."""
    return bool(NUMBER.fullmatch(cell))


def is_word(cell: str) -> bool:
    """Whether a cell is neither a number nor stands in for one."""
    return not any(pattern.fullmatch(cell) for pattern in (NUMBER, MISSING, INFINITE))


def mostly_words(cells: Sequence[str]) -> bool:
    """Whether most cells are words, so that they are names and not damaged numbers."""
    return 2 * sum(map(is_word, cells)) > len(cells)


def sample(column: Cells) -> list[str]:
    """Some cells from all over a column, without the missing ones."""
    for step in (max(1, len(column) // SAMPLE), 1):
        spread = column[::step]
        if present := spread[~spread.matches(MISSING)][:SAMPLE].texts():
            return present
    return []


def holds_numbers(column: Cells) -> bool:
    """Whether a column is meant to hold numbers, however they are written and even if some are damaged."""
    cells = sample(column)
    amounts = sum(not is_word(cell) or bool(AMOUNT.fullmatch(cell)) for cell in cells)
    return bool(cells) and 2 * amounts >= len(cells)


def gaps_among(names: Cells) -> Bools:
    """Which of some distinct names or labels stand for none. NA may be a name, but not among numbers."""
    gaps = names.matches(MISSING) | names.matches(INFINITE)
    if gaps.any() and not names[~gaps].matches(NUMBER).all():
        return names.blank() | names.matches(ERROR)
    return gaps


def values(cells: Cells) -> Floats:
    """The cells as numbers, with NaN for any that is not a finite one."""
    numbers = cells.apply(_parsed, float)
    numbers[np.isinf(numbers)] = np.nan
    return numbers


def are_whole(numbers: Floats) -> bool:
    """Whether all are whole and not negative, as the numbers of nodes and rows are."""
    return bool(((numbers >= 0) & (np.floor(numbers) == numbers)).all())


def count_up(numbers: Floats) -> bool:
    """Whether the numbers count up from 0 or 1, as the labels that pandas and R give by default do."""
    return any(np.array_equal(numbers, np.arange(len(numbers)) + origin) for origin in (0, 1))


def read_numbers(table: Table, columns: Sequence[int], names: Sequence[str], gaps: bool = False) -> Floats:
    """Some columns as numbers. Errors give a cell's line and its column's name. With `gaps`, a missing one is NaN."""
    cells = table.cells[:, list(columns)]
    numbers = values(cells)
    wrong = np.isnan(numbers)
    if gaps:
        wrong[wrong] = ~cells[wrong].matches(MISSING)
    if wrong.any():
        row, column = np.unravel_index(wrong.argmax(), wrong.shape)
        cell = cells[row, column].text()
        found = f"{cell[:30]!r}, not a finite number" if cell else "missing"
        raise GrouperError(f"{table.place(row)}: {names[int(column)]} is {found}")
    _check_marks(table, cells, present=~np.isnan(numbers))
    return numbers


def refuse_totals(table: Table, numbers: Floats) -> None:
    """Refuse a table whose last row of `numbers` is the sum of the others, wherever it has a number."""
    if len(numbers) <= 3:
        return
    last = numbers[-1]
    given = ~np.isnan(last)
    above = numbers[:-1]
    totals = above.sum(axis=0, where=~np.isnan(above))
    # A number that only repeats the one other in its column may do so by chance.
    adds_several = np.count_nonzero(above, axis=0) > 1
    if (adds_several & given & (last != 0)).any() and np.allclose(last[given], totals[given], rtol=1e-4, atol=0):
        raise GrouperError(f"{table.place(-1)} holds the totals of the rows above it; remove it")


def _parsed(texts: pa.Array) -> pa.Array:
    """Arrow converts all of an array or none, so other spellings are mended only once it has met one."""
    try:
        return texts.cast(pa.float64())
    except pa.ArrowInvalid:
        numbers = pc.if_else(full_match(texts, NUMBER), texts, Cells.of(["nan"]).store[0])
        with_points = pc.replace_substring(numbers, ",", ".")
        return pc.replace_substring(with_points, MINUS, "-").cast(pa.float64())


def _check_marks(table: Table, cells: Cells, present: Bools) -> None:
    """Refuse a mark that may group digits: a comma beside decimal points, or that of a table like 987 and 1,234.

    Semicolons separate cells where commas are decimal marks, so between them a point is in doubt too.
    """

    def example(chosen: Bools) -> str:
        row, column = np.unravel_index(chosen.argmax(), chosen.shape)
        return f"{cells[row, column].text()} on {table.place(row)}"

    marked = cells.contains(",")
    if not marked.any() and table.delimiter != ";":
        return
    points = cells.contains(".") & present
    if marked.any() and points.any():
        both = f"{example(marked)} but {example(points)}"
        raise GrouperError(f"the decimal mark is unclear: {both}; save without digit grouping")
    marked |= points
    if marked.any() and cells[marked].matches(MAY_GROUP_DIGITS).all() and cells.matches(WHOLE_AND_NOT_ZERO).any():
        raise GrouperError(f"the mark in {example(marked)} is unclear; save without digit grouping")
