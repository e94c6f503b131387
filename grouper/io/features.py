"""Tables of measurements, with a row for each thing."""

import logging
from dataclasses import replace
from pathlib import Path

import numpy as np

from grouper.arguments import checks_arguments
from grouper.errors import GrouperError
from grouper.io.arrays import read_array
from grouper.io.suffixes import ARRAY_SUFFIXES, GRAPH_SUFFIXES, IMAGE_SUFFIXES, format_suffix
from grouper.io.tables.header import has_numbers_for_headings, has_words_over_numbers
from grouper.io.tables.layout import Expected
from grouper.io.tables.names import are_identifiers, as_names, heads_identifiers
from grouper.io.tables.numbers import FEWEST_COUNTED, holds_numbers, read_numbers, refuse_totals, sample, values
from grouper.io.tables.reading import read_rows
from grouper.io.tables.table import Table
from grouper.model.features import Features

log = logging.getLogger("grouper")


@checks_arguments
def read_features(path: str | Path) -> Features:
    """Read a table whose rows are things and whose columns are their measurements.

    One column may name or number the rows. Other columns of text are left out, and a missing value is NaN.

    Parameters
    ----------
    path
        A table in text, a workbook or Parquet, or a .npy file.

    Returns
    -------
    Features

    Examples
    --------
    >>> _ = Path("people.csv").write_text("name,age,height\\nAda,36,1.65\\nBen,41,1.80\\n")
    >>> people = grouper.read_features("people.csv")
    >>> people.names.tolist(), people.columns.tolist(), people.values.shape
    (['Ada', 'Ben'], ['age', 'height'], (2, 2))
    """
    path = Path(path)
    suffix = format_suffix(path)
    if suffix == ".npy":
        return Features(read_array(path))
    if suffix in (*ARRAY_SUFFIXES, *GRAPH_SUFFIXES, *IMAGE_SUFFIXES, ".mtx"):
        raise GrouperError(f"features come in a table or a .npy file, not in a {suffix} file")

    table = _under_header(read_rows(path, Expected()))
    numeric = [column for column in range(table.width) if holds_numbers(table.cells[:, column])]
    counters = [column for column in numeric if _numbers_the_rows(table, column)]
    texts = [column for column in range(table.width) if column not in numeric and sample(table.cells[:, column])]
    # Of two counters, the first is the index that pandas or R put in front.
    namings = [column for column in texts if _names_the_rows(table, column)] or counters[-1:]
    naming = namings[0] if namings else None
    measured = [column for column in numeric if column not in counters]
    if not measured:
        raise GrouperError("the table has no column of measurements")
    titles = [_title(table, column) for column in range(table.width)]
    numbers = read_numbers(table, measured, [titles[column] for column in measured], gaps=True)
    refuse_totals(table, numbers)

    empty = np.isnan(numbers).all(axis=1)
    if empty.any():
        log.warning("rows without any measurement: %d, the first on %s", empty.sum(), table.place(empty.argmax()))
    if unused := [titles[column] for column in sorted(texts + counters) if column != naming]:
        log.info("columns that measure nothing are left out: %s", ", ".join(unused)[:200])
    columns = as_names([table.header[column] for column in measured]) if table.header else None
    names = None if naming is None else as_names(table.cells[:, naming].texts())
    return Features(numbers, columns, names)


def _under_header(table: Table) -> Table:
    if table.header or not len(table):
        return table
    if has_words_over_numbers(table) or has_numbers_for_headings(table):
        return table.headed()
    # NumPy writes a header as a comment.
    return replace(table, header=table.remark) if len(table.remark) == table.width else table


def _title(table: Table, column: int) -> str:
    heading = table.header[column] if table.header else ""
    return heading or f"column {column + 1}"


def _names_the_rows(table: Table, column: int) -> bool:
    """Whether a column of text mostly differs from row to row."""
    cells = sample(table.cells[:, column])
    return 2 * len(set(cells)) > len(cells)


def _numbers_the_rows(table: Table, column: int) -> bool:
    """Whether a column holds whole numbers under a heading such as `id`, or comes first and only counts."""
    if table.header and heads_identifiers(table.header[column]):
        return are_identifiers(table.header[column], values(table.cells[:, column]))
    if column > 0 or len(table) < FEWEST_COUNTED:
        return False
    return bool((np.diff(values(table.cells[:, column])) == 1).all())
