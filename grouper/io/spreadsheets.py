"""CSV in which users' text stays text."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, TextIO

# Without it, Excel does not take a file for UTF-8.
BYTE_ORDER_MARK = "\ufeff"
# A spreadsheet runs a cell that starts with one of these, unless it is a number.
FORMULA = ("=", "+", "-", "@", "\t", "\r", "\n")
NUMBER = re.compile(r"[-+](\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?")


def table(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> str:
    """The text of a table, without the last line's end."""
    output = io.StringIO()
    write_table(output, header, rows)
    return output.getvalue().removesuffix("\n")


def write_table(file: TextIO, header: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Write a table row by row."""
    file.write(BYTE_ORDER_MARK)
    writer = csv.writer(file)
    writer.writerow(header)
    writer.writerows([_inert(str(cell)) if isinstance(cell, str | Path) else cell for cell in row] for row in rows)


def _inert(text: str) -> str:
    return f"'{text}" if text.lstrip(" ").startswith(FORMULA) and not NUMBER.fullmatch(text.strip(" ")) else text
