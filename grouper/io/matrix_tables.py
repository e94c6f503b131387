"""Text tables that hold a matrix, with or without names, or else an edge list."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

import numpy as np

from grouper.errors import GrouperError
from grouper.io import edge_lists, text
from grouper.io.edge_lists import Row
from grouper.model import Floats
from grouper.model.networks import Network, check_shape

# A mark and then a space starts a comment; "#topic" may be a node's name.
COMMENT = re.compile(r"[#%]+(\s|$)")
WAY_OUT = "an edge list can say what it is with the header source,target,weight"


def read_matrix_table(path: Path) -> Network:
    """Read an edge list if the header or the shape says that it is one, and otherwise a square matrix."""
    with text.opened(path, errors="strict") as (top, rest):
        start, delimiter, margin, columns = _layout(top)
        opening = list(_rows(top[start:], start, delimiter, margin))
        body = _rows(chain(top[start:], rest), start, delimiter, margin)
        if columns is None and _is_edge_list([row for _, row in opening]):
            columns = edge_lists.unnamed_columns([row for _, row in opening])
        return _matrix(body) if columns is None else edge_lists.read(body, columns)


def _rows(lines: Iterable[str], start: int, delimiter: str, margin: int) -> Iterator[Row]:
    """The numbered rows that hold anything, without the empty cells round the table."""
    for line, row in enumerate(text.rows(lines, delimiter), start + 1):
        while row and not row[-1]:
            row.pop()
        if row and not (row[0].startswith(("#", "%")) and COMMENT.match(row[0])):
            yield line, row[margin:] if margin and not any(row[:margin]) else row


def _layout(top: list[str]) -> tuple[int, str, int, edge_lists.Columns | None]:
    """The index of the table's first line, its delimiter, its empty columns on the left, and the edge list's
    columns if a header names them. The table then starts below that header."""
    for index, line in enumerate(top):
        for delimiter in text.DELIMITERS:
            cells = next(text.rows([line.lstrip("#%").lstrip(" ")], delimiter), [])
            below = [row for _, row in _rows(top[index + 1 : index + 3], 0, delimiter, 0)]
            if (columns := edge_lists.named_columns(cells, below)) is not None:
                return index + 1, delimiter, 0, columns
    for delimiter in text.DELIMITERS:
        rows = list(_rows(top, 0, delimiter, 0))
        wide = [(line, row) for line, row in rows if sum(map(bool, row)) > 1]
        if wide and 2 * len(wide) >= len(rows) - min(len(rows) - 2, 3) and len(wide) >= min(len(rows), 2):
            width = Counter(len(row) for _, row in reversed(wide)).most_common(1)[0][0]
            margin = min(next(i for i, cell in enumerate(row) if cell) for _, row in wide)
            titles = (line for line, row in wide if len(row) >= width - 1 or not math.isnan(text.number(row[-1])))
            return next(titles) - 1, delimiter, margin, None
    return 0, ",", 0, None


def _is_edge_list(rows: list[list[str]]) -> bool:
    """Whether the first rows of a table without a known header are links between nodes."""
    width = max(map(len, rows), default=0)
    if width not in (2, 3) or not rows[0][0] or min(map(len, rows)) < 2:
        return False
    ends = np.array([[text.number(cell) for cell in row[:2]] for row in rows])
    named = np.isnan(ends)
    if named[:, 1].sum() > 1 or named.all() or (named[0].all() and edge_lists.has_weight_heading(rows[0])):
        return True
    if len(rows) == 4 and rows[0] == ["0", "1", "2"] and rows[1][0] == rows[2][1] == rows[3][-1]:
        return False
    headed = bool(named[0, 1])
    pairs = [tuple(row[:2]) for row in rows[headed:]]
    fractional = (ends % 1 > 0).any() or (ends < 0).any()
    if fractional or 2 * sum(a == b for a, b in pairs) > len(pairs):
        return False
    if len(pairs) != width or named[headed:, 0].any():
        return len(pairs) > width
    values = np.array([[text.number(cell) for cell in [*row, ""][:width]] for row in rows[headed:]])
    if np.ptp(values.diagonal()) == 0 or (values == values.T).all() or len(set(pairs)) < width:
        return False
    raise GrouperError(
        f"{width} rows of {width} numbers could be a matrix or an edge list; name the rows, or {WAY_OUT}"
    )


def _matrix(body: Iterator[Row]) -> Network:
    """A header row and a column of names are each known by their words, or by the shape that they leave."""
    numbers = text.Numbers()
    first_line, first = next(body, (0, []))
    if not first:
        raise GrouperError("the file holds only comments")
    check_shape((len(first) - 1,) * 2, dense=True)
    lines: list[int] = []
    starts, rests = [], []
    for line, row in body:
        if len(lines) > len(first):
            raise GrouperError(f"the matrix must be square, but it has more rows than {len(first)} columns; {WAY_OUT}")
        lines.append(line)
        starts.append(row[0])
        rests.append(_entries(numbers, row[1:], [line] * len(row)))
    n, width = len(rests), max([len(first), *(len(rest) + 1 for rest in rests)])
    labelled = _words(first[1:]) or sorted(first[len(first) - n :]) == sorted(starts) or _words(starts)
    corner = not first[0] or len(first) == n or _words(first[:1])
    row_names = 0 < n == width - 1 and labelled and corner
    header = row_names or _words(first[1:] or first) or (n == width and _counted(first))
    if not header:
        lines, starts = [first_line, *lines], [first[0], *starts]
        rests = [_entries(numbers, first[1:], [first_line] * width), *rests]
    row_names = row_names or (len(rests) == width - 1 and (header or _words(starts)))
    matrix = np.full((len(rests), width - row_names), np.nan)
    if matrix.shape[0] != matrix.shape[1]:
        shape = f"{matrix.shape[0]} rows and {matrix.shape[1]} columns"
        raise GrouperError(f"the matrix must be square, but it has {shape}; {WAY_OUT}")
    if header and len(first) - len(matrix) not in (0, row_names):
        raise GrouperError(f"the header has {len(first)} cells, but the matrix has {len(matrix)} columns")
    if not row_names:
        matrix[:, 0] = _entries(numbers, starts, lines)
    for entries, rest in zip(matrix[:, 1 - row_names :], rests, strict=True):
        entries[: len(rest)] = rest
    numbers.finish()
    if np.isnan(matrix.diagonal()).all():
        np.fill_diagonal(matrix, 0)
    if (blank := np.isnan(matrix)).any():
        at, column = divmod(int(blank.argmax()), len(matrix))
        raise GrouperError(f"line {lines[at]}: entry {column + 1} is missing; only the whole diagonal may be blank")
    return _named(matrix, starts if row_names else None, first[len(first) - len(matrix) :] if header else None)


def _entries(numbers: text.Numbers, cells: list[str], lines: list[int]) -> Floats:
    """The cells as numbers, with NaN for the blank ones."""
    if "" not in cells:
        return numbers(cells, lines, "an entry")
    return np.where([not cell for cell in cells], np.nan, numbers([cell or "0" for cell in cells], lines, "an entry"))


def _counted(cells: list[str]) -> bool:
    """Whether the cells count up from 0 or 1, as the labels that pandas and R give by default do."""
    return any(cells == [str(origin + i) for i in range(len(cells))] for origin in (0, 1))


def _words(cells: list[str]) -> bool:
    """Whether most cells are no numbers, so that they are names and not damaged entries."""
    return 2 * sum(math.isnan(text.number(cell)) and cell.lower() not in ("", "nan", "inf") for cell in cells) > len(
        cells
    )


def _named(matrix: np.ndarray, rows: list[str] | None, columns: list[str] | None) -> Network:
    """The matrix with its columns in the order of its rows."""
    if rows and columns and rows != columns:
        position = {name: index for index, name in enumerate(columns)}
        if sorted(rows) == sorted(position):
            matrix = matrix[:, [position[name] for name in rows]]
        elif stray := next((name for i, name in enumerate(rows) if name in position and name != columns[i]), None):
            raise GrouperError(f"the rows and the columns name different nodes, and {stray[:40]!r} is out of place")
        elif _counted(rows) and _words(columns):
            rows = columns
    names = rows or columns
    return Network(matrix, np.array(names) if names else None)
