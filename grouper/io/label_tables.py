"""Tables that give each node or edgelet its true label."""

import re
import unicodedata
from pathlib import Path

import numpy as np

from grouper.errors import GrouperError
from grouper.io.tables.cells import Cells
from grouper.io.tables.header import has_words_over_numbers
from grouper.io.tables.layout import Expected
from grouper.io.tables.names import as_names, heading_key, heads_identifiers, plain_numbers
from grouper.io.tables.numbers import count_up, gaps_among, is_word, values
from grouper.io.tables.reading import read_rows
from grouper.io.tables.table import Table
from grouper.model import Strings

HEADING = re.compile(r"labels?|truth|figure|class|group")
TRUTH_VALUES = frozendict({"false": "0", "true": "1"})


def read_labels(path: Path, names: Strings | None) -> Strings:
    """The labels of the named nodes; or without names, of the rows in the order of their numbers if they have any."""
    table = _under_header(path)
    column = _label_column(table)
    labels = _labels(table, column)

    others = [other for other in range(table.width) if other != column]
    if not others:
        return labels
    return _by_number(labels, table, others) if names is None else _by_name(labels, table, others, names)


def _names_labels(row: list[str]) -> bool:
    return any(HEADING.fullmatch(heading_key(cell)) for cell in row)


def _under_header(path: Path) -> Table:
    table = read_rows(path, Expected(_names_labels))
    if _names_labels(table.header) and _heading_is_a_label(table):
        table = read_rows(path, Expected())
    if not table.header and len(table) > 1 and _starts_with_header(table):
        table = table.headed()
    if not len(table):
        raise GrouperError("the table has no labels")
    return table


def _heading_is_a_label(table: Table) -> bool:
    """Whether what seemed a header is a row whose label is a word such as "figure"."""
    column = _label_column(table)
    return bool(table.cells[:, column].equals(table.header[column]).any())


def _starts_with_header(table: Table) -> bool:
    first = table.row(0)
    is_label_too = table.cells[1:, -1].equals(first[-1]).any()
    return is_word(first[-1]) and not is_label_too and has_words_over_numbers(table)


def _label_column(table: Table) -> int:
    for column, heading in enumerate(table.header):
        if HEADING.fullmatch(heading_key(heading)):
            return column
    if table.width > 2 + (table.header[:1] == [""]):
        raise GrouperError(f"a table of {table.width} columns needs the heading label over its labels")
    return table.width - 1


def _by_number(labels: Strings, table: Table, others: list[int]) -> Strings:
    """The labels of things that have no names, and so go by their numbers, from 0 or 1."""
    if {"x", "y"} <= set(map(heading_key, table.header)):
        # This is the table that the edgelets came from, and they keep the order of its rows.
        return labels
    keys = _likeliest_first(table, others)
    if len(keys) > 1:
        keys = [key for key in keys if heads_identifiers(table.header[key])]
    numberings = [values(table.cells[:, key]) for key in keys]
    for numbers in numberings:
        if count_up(np.sort(numbers)):
            return labels[np.argsort(numbers)]
    if not keys or (np.diff(numberings[0]) > 0).all():
        return labels
    found = ", ".join(table.cells[:3, keys[0]].texts())[:60]
    advice = "number them from 0 or 1, or give the labels alone and in order"
    raise GrouperError(f"the labels are for {found} and so on, but what was grouped has no names; {advice}")


def _by_name(labels: Strings, table: Table, others: list[int], names: Strings) -> Strings:
    """The label of each name, going by the column that holds most of the names."""
    wanted = _spelled(names.tolist())
    columns = (_spelled(table.cells[:, key].texts()) for key in _likeliest_first(table, others))
    given = max(columns, key=lambda column: len(set(wanted).intersection(column)))

    rows: dict[str, int] = {}
    for row, name in enumerate(given):
        if labels[rows.setdefault(name, row)] != labels[row]:
            raise GrouperError(f"{table.place(row)}: the node {name[:40]!r} has a second, different label")
    for name in wanted:
        if name not in rows:
            raise GrouperError(f"the node {name[:40]!r} has no label")
    return labels[[rows[name] for name in wanted]]


def _likeliest_first(table: Table, columns: list[int]) -> list[int]:
    """The columns that may say whose label each is. An index that pandas wrote gives way to one with a heading."""
    if not table.header:
        return columns
    headed = [column for column in columns if table.header[column]]
    if len(headed) == 1:
        return headed
    return sorted(columns, key=lambda column: (column not in headed, not heads_identifiers(table.header[column])))


def _spelled(names: list[str]) -> list[str]:
    return as_names(plain_numbers(names)).tolist()


def _labels(table: Table, column: int) -> Strings:
    """The labels, with one spelling for 0, 0.0 and FALSE."""
    distinct, codes = table.cells[:, column].distinct()
    gaps = gaps_among(distinct)[codes]
    if gaps.any():
        raise GrouperError(f"{table.place(gaps.argmax())}: the label is missing")
    texts = [unicodedata.normalize("NFKC", text) for text in distinct.texts()]
    texts = [TRUTH_VALUES.get(text.lower(), text) for text in texts]
    numbers = values(Cells.of(texts)).tolist()
    spelled = [text if np.isnan(number) else f"{number:.15g}" for text, number in zip(texts, numbers, strict=True)]
    return as_names(spelled)[codes]
