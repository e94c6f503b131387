"""The one way into a table, whatever its format."""

from pathlib import Path

from grouper.io.suffixes import WORKBOOK_SUFFIXES, format_suffix
from grouper.io.tables import delimited, text
from grouper.io.tables.layout import Expected
from grouper.io.tables.table import Table
lazy from grouper.io.tables.parquet import read_parquet
lazy from grouper.io.tables.workbooks import read_workbook


def read_rows(path: Path, expected: Expected) -> Table:
    """The table in a text, a workbook or a Parquet file."""
    suffix = format_suffix(path)
    if suffix in WORKBOOK_SUFFIXES:
        return read_workbook(path, expected)
    if suffix == ".parquet":
        return read_parquet(path)
    return delimited.parse(text.blocks(path, expected.errors), expected)
