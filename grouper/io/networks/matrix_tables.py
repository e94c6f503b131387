"""Tables that hold a square matrix or one triangle of it, with or without names."""

import logging

import numpy as np

from grouper.errors import GrouperError
from grouper.io.networks.unnamed_links import OTHER_KINDS
from grouper.io.tables.cells import Cells
from grouper.io.tables.layout import trimmed
from grouper.io.tables.names import as_names
from grouper.io.tables.numbers import count_up, mostly_words, read_numbers, refuse_totals, values
from grouper.io.tables.table import Table
from grouper.model import Floats
from grouper.model.networks import Network, check_shape


def read_square(table: Table) -> Network:
    """A header row and a column of names are each known by their words, or by the shape that they leave."""
    header = table.header
    if not header and _has_header(table):
        header = trimmed(table.row(0))
        table = table.rows(slice(1, None))
    starts = table.cells[:, 0].texts()
    has_row_names = mostly_words(starts) or (bool(header) and max(table.width, len(header)) == len(table) + 1)
    if has_row_names:
        table = table.without_columns(1)

    size = len(table)
    check_shape((size, size), dense=True)
    if not size or table.width not in (size, size - has_row_names):
        raise _not_square(table)
    if header and len(header) - size not in (0, has_row_names):
        raise GrouperError(f"the header has {len(header)} cells, but the matrix has {size} columns")
    matrix = _whole(table, is_named=has_row_names or bool(header))
    if has_row_names:
        refuse_totals(table, matrix)
    return _named(matrix, starts if has_row_names else [], header[-size:])


def _not_square(table: Table) -> GrouperError:
    shape = f"{len(table)} rows and {table.width} columns"
    return GrouperError(f"the matrix must be square, but it has {shape}; {OTHER_KINDS}")


def _has_header(table: Table) -> bool:
    first = trimmed(table.row(0))
    starts = table.cells[1:, 0].texts()
    size = len(starts)
    if len(first) == 1:
        # A lower triangle starts with one cell.
        return table.width == size == 1 and mostly_words(first)
    if mostly_words(first[1:]):
        return True
    if size == table.width:
        return _are_counted(first)
    has_corner = not first[0] or len(first) == size or mostly_words(first[:1])
    names_rows = sorted(first[-size:]) == sorted(starts) or mostly_words(starts)
    return size == table.width - 1 and has_corner and names_rows and not _starts_upper_triangle(table)


def _starts_upper_triangle(table: Table) -> bool:
    """Whether the first row is a named one of a triangle without its diagonal, whose last row has only a name."""
    return mostly_words(table.row(0)[:1]) and len(trimmed(table.row(-1))) == 1


def _are_counted(cells: list[str]) -> bool:
    return count_up(values(Cells.of(cells)))


def _whole(table: Table, is_named: bool) -> Floats:
    """The matrix, with a missing triangle or diagonal filled in."""
    size = len(table)
    matrix = read_numbers(table, range(table.width), ["an entry"] * table.width, gaps=True)
    if table.width < size:
        matrix = np.pad(matrix, ((0, 0), (0, 1)), constant_values=np.nan)
    if not np.isnan(matrix).any():
        return matrix

    mirrored = _mirrored(matrix)
    if mirrored is not None:
        if not is_named and np.ptp(mirrored.diagonal()) > 0:
            raise GrouperError("it is unclear whether this triangle of a matrix has its diagonal; name the rows")
        logging.getLogger("grouper").info("taking one triangle for the whole of a symmetric matrix")
        matrix = mirrored
    elif table.width < size:
        raise _not_square(table)

    if np.isnan(matrix.diagonal()).all():
        np.fill_diagonal(matrix, 0)
    if np.isnan(matrix).any():
        row, column = np.unravel_index(np.isnan(matrix).argmax(), matrix.shape)
        cell = table.cells[row, column].text()
        found = repr(cell) if cell else "missing"
        only = "only the whole diagonal or a whole triangle may be left out"
        raise GrouperError(f"{table.place(row)}: entry {column + 1} is {found}; {only}")
    return matrix


def _mirrored(matrix: Floats) -> Floats | None:
    """The symmetric matrix, if just one triangle is given, with or without the diagonal."""
    given = ~np.isnan(matrix)
    for gap in (0, 1):
        lower = np.tri(len(matrix), k=-gap, dtype=bool)
        if np.array_equal(given, lower) or np.array_equal(given, lower.T):
            return np.where(given, matrix, matrix.T)
        # An upper triangle whose rows all start at the left.
        if np.array_equal(given, lower[::-1]):
            upper = np.full_like(matrix, np.nan)
            upper[lower.T] = matrix[given]
            return np.where(lower.T, upper, upper.T)
    return None


def _named(matrix: Floats, rows: list[str], columns: list[str]) -> Network:
    """The matrix with its columns in the order of its rows."""
    if not rows or not columns:
        return Network(matrix, as_names(rows or columns) if rows or columns else None)
    rows, columns = as_names(rows).tolist(), as_names(columns).tolist()
    position = {name: index for index, name in enumerate(columns)}
    strays = [name for name, above in zip(rows, columns, strict=True) if name in position and name != above]
    if strays and sorted(rows) == sorted(position):
        matrix = matrix[:, [position[name] for name in rows]]
    elif strays:
        raise GrouperError(f"the rows and the columns name different nodes, and {strays[0][:40]!r} is out of place")
    elif _are_counted(rows) and mostly_words(columns):
        rows = columns
    return Network(matrix, as_names(rows))
