"""Edgelet tables, as spreadsheets, R, pandas and NumPy save them."""

import math
import re
from pathlib import Path

import numpy as np

from grouper.arguments import checks_arguments
from grouper.errors import GrouperError
from grouper.io.tables.layout import Expected
from grouper.io.tables.numbers import holds_numbers, mostly_words, read_numbers
from grouper.io.tables.reading import read_rows
from grouper.io.tables.table import Table
from grouper.io.tables.text import NOT_UTF8
from grouper.model import MAX_EDGELETS, Edgelets

COLUMNS = ("x", "y", "angle", "strength", "polarity", "length")
ALIASES = frozendict({"theta": "angle", "orientation": "angle"})
UNITS = frozendict({"deg": "degrees", "degree": "degrees", "degrees": "degrees", "°": "degrees"})
UNITS |= dict.fromkeys(("rad", "radian", "radians"), "radians")
# A row that starts with # is a comment, unless that is a spreadsheet's error such as #N/A or #DIV/0!.
COMMENT = re.compile(r"\n *#(?![A-Z/0]+[!?]?[\t;,| \n]).*(?=\n)")
# A word, and perhaps a unit: in brackets, or a well-known one after a space, an underscore or a point.
HEADING = re.compile(r"([a-z]+)(?:\s*[(\[](.*)[)\]]|[ _.](px|pixels?|[mnuµc]?m|deg\w*|rad\w*))?")


@checks_arguments
def read_table(path: str | Path, *, angle_unit: str | None = None) -> Edgelets:
    """Read edgelets from the columns x, y, angle and, if they are there, strength, polarity and length.

    Columns are found by name, or taken in that order if there is no header. Rows keep their order.

    Parameters
    ----------
    path
        A table in text, a workbook or Parquet.
    angle_unit
        "radians" or "degrees". By default it is radians, unless the header, as in "angle (deg)", says otherwise.

    Returns
    -------
    Edgelets

    Examples
    --------
    >>> len(grouper.read_table("data/star.csv"))
    380
    """
    if angle_unit not in (None, "radians", "degrees"):
        raise GrouperError(f"the angle unit must be radians or degrees, not {angle_unit!r}")
    table = _read(Path(path))
    if len(table) > MAX_EDGELETS:
        raise GrouperError(f"the table is past the limit of {MAX_EDGELETS:,} edgelets")
    columns = _named_columns(table.header) if _is_header(table.header) else _unnamed_columns(table)
    numbers = read_numbers(table, list(columns.values()), list(columns))
    found = dict(zip(columns, numbers.T, strict=True))

    if table.header and angle_unit is None:
        _check_legible(table.header[columns["angle"]])
        _, angle_unit = _heading(table.header[columns["angle"]])
    widest = np.abs(found["angle"]).max(initial=0)
    if angle_unit is None and widest > 2 * math.pi + 0.01:
        raise GrouperError(f"an angle of {widest:g} is past 2 pi; state the unit with --angle-unit degrees or radians")
    angle = np.radians(found["angle"]) if angle_unit == "degrees" else found["angle"]
    return Edgelets.from_arrays(numbers[:, :2], angle, *map(found.get, COLUMNS[3:]))


def names_columns(path: Path) -> bool:
    """Whether a table has a header that names x, y and angle."""
    return _is_header(_read(path).header)


def _read(path: Path) -> Table:
    return read_rows(path, Expected(_is_header, COMMENT, errors="replace"))


def _check_legible(cells: str) -> None:
    """Bytes that are not UTF-8 do no harm in a title or a note, but they do in these cells."""
    if "\N{REPLACEMENT CHARACTER}" in cells:
        raise GrouperError(NOT_UTF8)


def _is_header(row: list[str]) -> bool:
    return {"x", "y", "angle"} <= {_heading(cell)[0] for cell in row}


def _heading(cell: str) -> tuple[str, str | None]:
    """The column that a heading such as "Angle (deg)" or "x_px" names, and the angle unit that it states."""
    match = HEADING.fullmatch(cell.lower())
    if not match:
        return "", None
    word, bracketed, appended = match.groups()
    return ALIASES.get(word, word), UNITS.get(bracketed or appended)


def _named_columns(header: list[str]) -> dict[str, int]:
    """The position of each known column."""
    names = [_heading(cell)[0] for cell in header]
    for name in COLUMNS:
        if names.count(name) > 1:
            raise GrouperError(f"two columns are named {name}")
    return {name: names.index(name) for name in COLUMNS if name in names}


def _unnamed_columns(table: Table) -> dict[str, int]:
    """The same for a table without the known header."""
    first = table.header or table.cells[:1].texts()
    _check_legible("".join(first))
    numeric = sum(holds_numbers(table.cells[:, column]) for column in range(min(table.width, 100)))
    if numeric < 3:
        raise GrouperError("found no columns x, y and angle")
    if table.header or mostly_words(first):
        raise GrouperError(f"the columns must be named x, y and angle, but they are {', '.join(first)[:80]}")
    if table.width > 4:
        raise GrouperError(f"{table.width} columns need a header that names x, y and angle")
    return {name: column for column, name in enumerate(COLUMNS[: table.width])}
