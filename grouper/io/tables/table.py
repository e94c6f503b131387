"""A table's cells, with their header and the line that each row came from."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from grouper.errors import GrouperError
from grouper.io.tables.cells import Cells
from grouper.model import Bools, Ints


@dataclass(frozen=True, eq=False)
class Table:
    """Rows of text cells.

    Attributes
    ----------
    cells : (rows, columns)
        Without space round them.
    lines : (rows,)
        Where each row is in its file, counting from 1.
    header
        A heading for each column. If it is empty, the first row may still prove to be the header.
    remark
        The cells of a comment just above the table, which may be headings.
    delimiter
        What separated the cells, if they came from text.
    row_word
        What messages call a row's place.
    """

    cells: Cells
    lines: Ints
    header: list[str] = field(default_factory=list)
    remark: list[str] = field(default_factory=list)
    delimiter: str = ""
    row_word: str = "line"

    def __len__(self) -> int:
        return len(self.lines)

    @property
    def width(self) -> int:
        return self.cells.shape[1]

    def row(self, index: int) -> list[str]:
        """The cells of one row."""
        return self.cells[index].texts()

    def place(self, index: int | np.integer) -> str:
        """Where a row is, for a message."""
        return f"{self.row_word} {self.lines[index]}"

    def rows(self, index: Any) -> Table:
        """The table of some rows."""
        return replace(self, cells=self.cells[index], lines=self.lines[index])

    def without_columns(self, count: int) -> Table:
        """The table without its first columns."""
        return replace(self, cells=self.cells[:, count:], header=self.header[count:])

    def narrowed(self, width: int) -> Table:
        """The table of the first columns. A row that has more is refused."""
        beyond = ~self.cells[:, width:].blank()
        if beyond.any():
            row = beyond.any(axis=1).argmax()
            raise too_many_cells(self.lines[row], width + np.flatnonzero(beyond[row])[-1] + 1, width)
        return replace(self, cells=self.cells[:, :width])

    def headed(self) -> Table:
        """The table with its first row as the header."""
        header = self.row(0)
        while not header[-1]:
            header.pop()
        return self.rows(slice(1, None))._under(header)

    def tidied(self, header: list[str]) -> Table:
        """The table in the order of its lines and under `header`, without blank rows or blank columns at its sides."""
        filled = np.zeros(len(self), bool)
        used = [column for column, heading in enumerate(header) if heading]
        for column in range(self.width):
            here = ~self.cells[:, column].blank()
            filled |= here
            if here.any():
                used.append(column)
        kept = np.flatnonzero(filled)
        kept = kept[np.argsort(self.lines[kept], kind="stable")]
        table = self if np.array_equal(kept, np.arange(len(self))) else self.rows(kept)
        first, last = min(used, default=0), max(used, default=0)
        table = table._under(header) if header else replace(table, cells=table.cells[:, : last + 1])
        return table.without_columns(first)

    def _under(self, header: list[str]) -> Table:
        """The table with this header, which is dropped where it comes again, as it does in files that were joined."""
        table = self.narrowed(len(header))
        table = replace(table, cells=table.cells.widened(len(header)), header=header)
        repeats = table._rows_equal_to(header)
        return table.rows(~repeats) if repeats.any() and len(header) > 1 else table

    def _rows_equal_to(self, row: list[str]) -> Bools:
        equal = self.cells[:, 0].equals(row[0])
        for column, text in enumerate(row):
            if equal.any():
                equal[equal] = self.cells[equal, column].equals(text)
        return equal


def too_many_cells(line: int, count: int | np.integer, expected: int) -> GrouperError:
    """The refusal of a row that is too long."""
    return GrouperError(f"line {line} has {count} cells, where {expected} were expected")
