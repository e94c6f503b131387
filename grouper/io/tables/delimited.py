"""Delimited text, split into cells by Arrow's CSV reader."""

import re
from collections.abc import Iterator
from itertools import chain

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from grouper.errors import GrouperError
from grouper.io.tables.cells import TEXT, Cells, from_columns, from_rows, stacked
from grouper.io.tables.layout import (
    DELIMITERS,
    Expected,
    Row,
    commonest,
    find_layout,
    grows,
    head,
    split,
    trimmed,
    without_comments,
)
from grouper.io.tables.table import Table, too_many_cells
from grouper.model import Ints
from grouper.model.networks import MAX_DENSE_NODES

# A dense matrix, its names, and a margin.
MAX_COLUMNS = MAX_DENSE_NODES + 10


def parse(blocks: Iterator[str], expected: Expected, delimiters: str = DELIMITERS) -> Table:
    """The table in a text, which comes in blocks of whole lines. Its delimiter is one of `delimiters`."""
    opening = next(blocks)
    layout = find_layout(opening, expected, delimiters)
    opening = opening.split("\n", layout.start)[-1]
    bodies = (without_comments(block, expected.comment) for block in chain([opening], blocks))
    opening = next(bodies)
    usual, widest = _widths(opening, layout.delimiter, layout.header)

    parts, lines = [], []
    first_line = layout.start + 1
    for block in chain([opening], bodies):
        cells, regular, odd = _split_block(_tidy(block, layout.delimiter), layout.delimiter, usual, first_line)
        for line, row in odd.items():
            if len(row) > widest:
                raise too_many_cells(line, len(row), widest)
        parts += [cells, from_rows(list(odd.values()))]
        lines += [regular, np.array(list(odd), int)]
        first_line += block.count("\n")

    table = Table(stacked(parts), np.concatenate(lines), remark=layout.remark, delimiter=layout.delimiter)
    return table.tidied(layout.header)


def _widths(text: str, delimiter: str, header: Row) -> tuple[int, int]:
    """The number of cells that most rows have, and the most that any may have, going by the first rows."""
    rows = [split(line, delimiter) for line in head(text) if line.strip()]
    usual = commonest(map(len, rows)) or 1
    if usual > MAX_COLUMNS:
        raise GrouperError(f"{usual:,} columns is past the limit of {MAX_DENSE_NODES:,}")
    widths = [len(trimmed(row)) for row in rows]
    return usual, MAX_COLUMNS if grows(widths[-3:]) else max(usual, len(header), *widths)


def _tidy(text: str, delimiter: str) -> str:
    """Text without the spaces that Arrow would take for cells, or that would hide an opening quote."""
    if delimiter != " ":
        # Within a cell, a quote is doubled or is the last thing.
        before_quote = rf'[{delimiter}] +(?="[^"{delimiter}\n])'
        return re.sub(before_quote, delimiter, text) if ' "' in text else text
    text = text.replace("\t", " ").replace("\N{NO-BREAK SPACE}", " ")
    while "  " in text:
        text = text.replace("  ", " ")
    return text.replace("\n ", "\n").replace(" \n", "\n").removeprefix(" ")


def _split_block(text: str, delimiter: str, width: int, first_line: int) -> tuple[Cells, Ints, dict[int, Row]]:
    """The rows that have `width` cells, and their lines; then the other rows by line, which Arrow hands back."""
    odd: dict[int, str] = {}

    def set_aside(row: csv.InvalidRow) -> str:
        odd[row.number - 1] = row.text
        return "skip"

    names = [str(column) for column in range(width)]
    # Arrow refuses an empty text, and the added row is dropped with the other blank ones.
    content = (text or "\n").encode()
    try:
        table = csv.read_csv(
            pa.py_buffer(content),
            csv.ReadOptions(column_names=names, use_threads=False, block_size=len(content) + 1),
            csv.ParseOptions(delimiter=delimiter, ignore_empty_lines=False, invalid_row_handler=set_aside),
            csv.ConvertOptions(column_types=dict.fromkeys(names, TEXT), check_utf8=False),
        )
    except pa.ArrowInvalid as error:
        raise GrouperError(f"not a table ({error})") from None

    cells = from_columns(table)
    if _may_have_spaces(text, delimiter):
        cells = Cells(pc.utf8_trim_whitespace(cells.store), cells.places)
    regular = np.delete(np.arange(len(cells) + len(odd)), list(odd))
    if '"' in text:
        _check_quotes(text, len(cells) + len(odd), first_line)
    rows = {first_line + index: trimmed(split(row, delimiter)) for index, row in odd.items()}
    return cells, first_line + regular, rows


def _check_quotes(text: str, rows: int, first_line: int) -> None:
    """Refuse a quote that is never closed, since it swallows the rows after it."""
    if rows < text.count("\n") and text.count('"') % 2:
        unpaired = next(index for index, line in enumerate(text.split("\n")) if line.count('"') % 2)
        raise GrouperError(f"a quote on line {first_line + unpaired} or later is never closed")


def _may_have_spaces(text: str, delimiter: str) -> bool:
    spaces = set(' \t"') - {delimiter}
    return not text.isascii() or any(space in text for space in spaces)
