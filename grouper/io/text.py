"""Rows and numbers of delimited text, for every table reader."""

import csv
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

import numpy as np

from grouper.errors import GrouperError
from grouper.model import Floats

DELIMITERS = "\t;,| "
# The header or the first row of data must come within this many lines.
PREAMBLE = 100
# Among cells joined by NUL: one whose comma cannot group digits, and a whole number other than zero.
DECIMAL_COMMA = re.compile(r"(?:^|\0)(?![-+]?[1-9]\d{0,2},\d{3}(?:\0|$))[^\0,]*,")
WHOLE = re.compile(r"(?:^|\0)[-+]?[1-9]\d*(?:\0|$)")
NOT_UTF8 = "not UTF-8 text; save the table as CSV UTF-8"


@contextmanager
def opened(path: str | Path, errors: str) -> Iterator[tuple[list[str], Iterator[str]]]:
    """The first lines of a table, and the rest. `errors` says what becomes of bytes that are not UTF-8."""
    with Path(path).open(encoding="utf-8-sig", errors=errors, newline="") as file:
        try:
            top = list(islice(file, PREAMBLE))
            if any("\0" in line for line in top):
                raise GrouperError(NOT_UTF8)
            if not "".join(top).strip():
                raise GrouperError("the file is empty")
            yield top, file
        except UnicodeDecodeError:
            raise GrouperError(NOT_UTF8) from None
        except csv.Error as error:
            raise GrouperError(f"not a table ({error})") from None


def rows(lines: Iterable[str], delimiter: str) -> Iterator[list[str]]:
    """The cells of each row, without surrounding space."""
    if delimiter == " ":
        lines = (" ".join(line.split()) for line in lines)
    for row in csv.reader(lines, delimiter=delimiter, skipinitialspace=True):
        # Every kind of space but the plain one is unprintable. Most rows have none, and stripping is slow.
        joined = "".join(row)
        yield row if " " not in joined and joined.isprintable() else list(map(str.strip, row))


def _plain(text: str) -> str:
    return text.replace(",", ".").replace("\N{MINUS SIGN}", "-")


def number(cell: str) -> float:
    """A finite number with a decimal point or comma, else NaN."""
    try:
        value = float(_plain(cell))
    except ValueError:
        return math.nan
    return value if math.isfinite(value) else math.nan


class Numbers:
    """Reads the numbers of one table, which must all have the same decimal mark."""

    def __init__(self) -> None:
        self._marks: dict[str, str] = {}
        self._decimal = self._whole = False

    def __call__(self, cells: Sequence[str], lines: Sequence[int], what: str) -> Floats:
        """The cells as numbers. Errors give a cell's line, and `what` it is."""
        text = "\0".join(cells)
        try:
            values = np.array(_plain(text).split("\0") if cells else [], float)
        except ValueError:
            values = np.array([number(cell) for cell in cells])
        if not np.isfinite(values).all():
            at = int(np.isfinite(values).argmin())
            found = repr(cells[at][:30]) if cells[at] else "missing"
            raise GrouperError(f"line {lines[at]}: {what} is {found}, not a finite number")
        for mark in ",.":
            if mark not in self._marks and mark in text:
                at = text.count("\0", 0, text.index(mark))
                self._marks[mark] = f"{cells[at]} on line {lines[at]}"
        if len(self._marks) > 1:
            both = " but ".join(self._marks.values())
            raise GrouperError(f"the decimal mark is unclear: {both}; save without digit grouping")
        if "." not in self._marks and not self._decimal:
            self._decimal = "," in text and bool(DECIMAL_COMMA.search(text))
            self._whole = self._whole or bool(WHOLE.search(text))
        return values

    def finish(self) -> None:
        """Refuse a table such as 987 and 1,234, whose every comma could as well group digits."""
        if "," in self._marks and self._whole and not self._decimal:
            raise GrouperError(f"the comma in {self._marks[',']} is unclear; save without digit grouping")
