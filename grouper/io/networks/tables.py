"""Whether a table holds an edge list or a matrix."""

from pathlib import Path

import numpy as np

from grouper.errors import GrouperError
from grouper.io.networks import headings
from grouper.io.networks.edge_lists import read_links
from grouper.io.networks.matrix_tables import read_square
from grouper.io.networks.unnamed_links import NAME_THE_ENDS, as_edge_list
from grouper.io.networks.weights import is_weight_heading
from grouper.io.tables.layout import Expected
from grouper.io.tables.numbers import SAMPLE, are_whole, count_up, is_word, mostly_words, sample, values
from grouper.io.tables.reading import read_rows
from grouper.io.tables.table import Table
from grouper.model.networks import Network


def read_network_table(path: Path) -> Network:
    """Read an edge list if the header or the cells say that it is one, and otherwise a square matrix."""
    table = read_rows(path, Expected(headings.names_ends))
    if not len(table):
        raise GrouperError("the table has no rows")
    if headings.names_ends(table.header) and not _names_its_rows(table):
        return read_links(table, headings.named_ends(table.header))
    if len(table) > table.width + 1:
        table = _without_row_numbers(table)
    if _is_list(table):
        return _read_unnamed_links(as_edge_list(table))
    return read_square(table)


def _read_unnamed_links(table: Table) -> Network:
    """With several columns of numbers beside two of text, the table may as well hold measurements."""
    try:
        return read_links(table, (0, 1))
    except headings.SeveralCandidates as error:
        raise GrouperError(f"{error}, or for a table of measurements add --features") from None


def _names_its_rows(table: Table) -> bool:
    """Whether a header that seems to name a source and a target is a matrix's, with nodes of those names."""
    return len(table) == table.width - 1 > 1 and sorted(table.cells[:, 0].texts()) == sorted(table.header[1:])


def _without_row_numbers(table: Table) -> Table:
    """The table without the column that pandas and R put in front, under no heading."""
    first = table.header or table.row(0)
    below = table.cells[0 if table.header else 1 :, 0]
    is_index = table.width > 2 and not first[0] and are_whole(values(below))
    return table.without_columns(1) if is_index else table


def _is_list(table: Table) -> bool:
    """Whether the rows are records, such as links, and not those of a matrix."""
    if table.width < 2:
        return False
    if len(table) > table.width + 1:
        return True
    seconds = table.cells[min(1, len(table) - 1) :, 1]
    if mostly_words(sample(seconds)):
        return True
    return table.width <= 3 and _is_short_list(table)


def _is_short_list(table: Table) -> bool:
    """Whether so few rows of two or three cells that they could be a matrix are links."""
    first = table.header or table.row(0)
    if not first[0] or table.cells[:, :2].blank().any():
        return False
    has_header = is_word(first[1])
    if has_header and is_weight_heading(first[-1]):
        return True
    body = table.cells[1:] if has_header and not table.header else table.cells
    numbers = values(body[:SAMPLE])
    if numbers.shape == (4, 3) and count_up(numbers[0]) and _is_like_a_matrix(numbers[1:]):
        return False
    if len(body) != table.width or not are_whole(numbers[:, :2]):
        return len(body) > table.width
    pairs = {tuple(pair) for pair in numbers[:, :2].tolist()}
    loops = int((numbers[:, 0] == numbers[:, 1]).sum())
    if _is_like_a_matrix(numbers) or len(pairs) < len(body) or 2 * loops > len(body):
        return False
    size = f"{table.width} rows of {table.width} numbers"
    raise GrouperError(f"{size} could be a matrix or an edge list; name the rows, or {NAME_THE_ENDS}")


def _is_like_a_matrix(numbers: np.ndarray) -> bool:
    """Whether square numbers have one value on the diagonal, or are symmetric, or lack a triangle."""
    is_triangle = np.isnan(numbers[-1, -1]) or np.isnan(numbers[0, -1])
    return bool(np.ptp(numbers.diagonal()) == 0 or (numbers == numbers.T).all() or is_triangle)
