"""Spreadsheets' own files. A sheet is read as the text that it would be saved as."""

import csv
import io
from dataclasses import replace
from pathlib import Path
from typing import Any

from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from grouper.errors import GrouperError
from grouper.io.tables import delimited
from grouper.io.tables.layout import HEAD, Expected, Row, trimmed
from grouper.io.tables.table import Table


def read_workbook(path: Path, expected: Expected) -> Table:
    """The one table among the visible sheets."""
    with path.open("rb") as file:
        try:
            book = CalamineWorkbook.from_filelike(file)
            visible = [sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
            loaded = [book.get_sheet_by_name(name, load_merged_cells=False) for name in visible]
            sheets = {sheet.name: sheet.to_python(skip_empty_area=False) for sheet in loaded}
        except CalamineError:
            raise GrouperError("not a whole workbook, or one with a password") from None
    rows = _the_table({name: [list(map(_spelled, row)) for row in sheet] for name, sheet in sheets.items()}, expected)
    text = io.StringIO()
    csv.writer(text, delimiter="\t", lineterminator="\n").writerows(rows)
    return replace(delimited.parse(iter([text.getvalue()]), expected, delimiters="\t"), row_word="row")


def _spelled(value: Any) -> str:
    """A sheet stores 7 as 7.0."""
    return str(value).removesuffix(".0") if isinstance(value, float) else " ".join(str(value).split())


def _the_table(sheets: dict[str, list[Row]], expected: Expected) -> list[Row]:
    """The sheet with the expected header; else that with several columns, which notes lack; else that with anything."""
    headed = [name for name, rows in sheets.items() if any(expected.is_header(trimmed(row)) for row in rows[:HEAD])]
    wide = [name for name, rows in sheets.items() if sum(sum(map(bool, row)) > 1 for row in rows[:HEAD]) > 1]
    filled = [name for name, rows in sheets.items() if any(map(any, rows))]
    candidates = headed or wide or filled
    if not candidates:
        raise GrouperError("the workbook is empty")
    if len(candidates) > 1:
        raise GrouperError(f"several sheets hold tables ({', '.join(candidates)[:80]}); save one alone")
    return sheets[candidates[0]]
