"""Edgelet tables, as spreadsheets, R, pandas and NumPy save them."""

import math
import re
from collections.abc import Iterable
from itertools import chain, islice
from pathlib import Path

import numpy as np

from grouper.arguments import checks_arguments
from grouper.errors import GrouperError
from grouper.io import text
from grouper.model import MAX_EDGELETS, Edgelets, Floats

COLUMNS = ("x", "y", "angle", "strength", "polarity", "length")
ALIASES = frozendict({"theta": "angle", "orientation": "angle"})
UNITS = frozendict({"deg": "degrees", "degree": "degrees", "degrees": "degrees", "°": "degrees"})
UNITS |= dict.fromkeys(("rad", "radian", "radians"), "radians")
# A row that starts with # is a comment, unless that is a spreadsheet's error such as #N/A or #DIV/0!.
COMMENT = re.compile(r"#(?![A-Z/0]+[!?]?$)")


@checks_arguments
def read_table(path: str | Path, *, angle_unit: str | None = None) -> Edgelets:
    """Read edgelets from the columns x, y, angle and, if they are there, strength, polarity and length.

    Columns are found by name, or taken in that order if there is no header. Rows keep their order.

    Parameters
    ----------
    path
        A text table.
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
    with text.opened(path, errors="replace") as (top, rest):
        start, delimiter, header = _layout(top)
        columns, values = _values(enumerate(text.rows(chain(top[start:], rest), delimiter), start + 1), header)
    table = dict(zip(columns, values.T, strict=True))
    angle_unit = angle_unit or (_heading(header[columns["angle"]])[1] if header else None)
    widest = np.abs(table["angle"]).max(initial=0)
    if angle_unit is None and widest > 2 * math.pi + 0.01:
        raise GrouperError(f"an angle of {widest:g} is past 2 pi; state the unit with --angle-unit degrees or radians")
    angle = np.radians(table["angle"]) if angle_unit == "degrees" else table["angle"]
    return Edgelets.from_arrays(values[:, :2], angle, *map(table.get, COLUMNS[3:]))


def names_columns(path: Path) -> bool:
    """Whether a table has a header that names x, y and angle."""
    with text.opened(path, errors="replace") as (top, _):
        return bool(_layout(top)[2])


def _heading(cell: str) -> tuple[str, str | None]:
    """The column that a heading such as "Angle (deg)" or "x_px" names, and the angle unit that it states."""
    match = re.fullmatch(r"([a-z]+)(?:\s*[(\[](.*)[)\]]|[ _.](px|pixels?|[mnuµc]?m|deg\w*|rad\w*))?", cell.lower())
    if not match:
        return "", None
    return ALIASES.get(match[1], match[1]), UNITS.get(match[2] or match[3])


def _layout(top: list[str]) -> tuple[int, str, list[str]]:
    """The index of the first line of data, the delimiter, and the header's cells if there is one."""
    for index, line in enumerate(top):
        for delimiter in text.DELIMITERS:
            cells = next(text.rows([line.lstrip("#").lstrip(" ")], delimiter), [])
            if {"x", "y", "angle"} <= {_heading(cell)[0] for cell in cells}:
                return index + 1, delimiter, cells
    for delimiter in text.DELIMITERS:
        words: list[str] = []
        for index, line in enumerate(top):
            cells = [cell for cell in next(text.rows([line], delimiter), []) if cell]
            numbers = sum(not math.isnan(text.number(cell)) for cell in cells)
            if numbers >= 3 and len(words) == len(cells):
                raise GrouperError(f"the columns must be named x, y and angle, but they are {', '.join(words)[:80]}")
            if numbers >= 3 or (numbers == 2 and len(cells) == 3):
                return index, delimiter, []
            words = cells if cells and not line.startswith("#") else words
    raise GrouperError("found no columns x, y and angle")


def _columns(header: list[str], first: list[str]) -> dict[str, int]:
    """The position of each known column, given the first row of data."""
    while first and not first[-1]:
        first = first[:-1]
    if not header:
        skipped = next(index for index, cell in enumerate(first) if cell)
        if len(first) - skipped > 4:
            raise GrouperError(f"{len(first) - skipped} columns need a header that names x, y and angle")
        return dict(zip(COLUMNS, range(skipped, len(first)), strict=False))
    names = [_heading(cell)[0] for cell in header]
    for name in COLUMNS:
        if names.count(name) > 1:
            raise GrouperError(f"two columns are named {name}")
    return {name: names.index(name) for name in COLUMNS if name in names}


def _values(numbered: Iterable[tuple[int, list[str]]], header: list[str]) -> tuple[dict[str, int], Floats]:
    """The known columns and their numbers."""
    rows = ((line, row) for line, row in numbered if any(row) and row != header and not COMMENT.match(row[0]))
    first = list(islice(rows, 1))
    opening = first[0][1] if first else header
    columns = _columns(header, opening)
    # R's write.table gives the column of row names no heading.
    shift = int(bool(header) and len(opening) == len(header) + 1 and opening[0] == "1")
    width = shift + (len(header) or max(columns.values()) + 1)
    lines: list[int] = []
    cells: dict[str, list[str]] = {name: [] for name in columns}
    for line, row in chain(first, rows):
        if len(lines) == MAX_EDGELETS:
            raise GrouperError(f"the table is past the limit of {MAX_EDGELETS:,} edgelets")
        if any(row[width:]):
            raise GrouperError(f"line {line} has {len(row)} cells, where {width} were expected")
        lines.append(line)
        for name, index in columns.items():
            cells[name].append(row[index + shift] if index + shift < len(row) else "")
    numbers = text.Numbers()
    values = np.column_stack([numbers(column, lines, name) for name, column in cells.items()])
    numbers.finish()
    return columns, values
