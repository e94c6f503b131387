"""Parquet files, as tables of text, so that the rules for every other table hold for them too."""

from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import parquet

from grouper.errors import GrouperError
from grouper.io.tables.cells import TEXT, Cells, from_columns
from grouper.io.tables.table import Table


def read_parquet(path: Path) -> Table:
    """The file's columns, with the index first if pandas saved one."""
    with path.open("rb") as file:
        try:
            stored = parquet.ParquetFile(file).read(use_threads=False)
        except pa.ArrowException, OSError:
            raise GrouperError("not a whole Parquet file") from None
    names = stored.column_names
    index = (stored.schema.pandas_metadata or {}).get("index_columns", [])
    order = sorted(range(len(names)), key=lambda column: names[column] not in index)
    header = ["" if names[column].startswith("__index_level_") else names[column].strip() for column in order]
    columns = [_as_text(stored.column(column), names[column]) for column in order]
    cells = from_columns(pa.Table.from_arrays(columns, header))
    return Table(cells, np.arange(len(cells)) + 1, header, row_word="row")


def _as_text(column: pa.ChunkedArray, name: str) -> pa.ChunkedArray:
    """Arrow spells a number with all the digits that it takes to read it back."""
    try:
        texts = column.cast(TEXT)
    except pa.ArrowException:
        raise GrouperError(f"the column {name!r} holds {column.type}, not numbers or text") from None
    return pc.coalesce(pc.utf8_trim_whitespace(texts), Cells.of([""]).store[0])
