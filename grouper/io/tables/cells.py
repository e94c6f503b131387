"""An array of text cells that is sliced as NumPy's are, and searched at the speed of compiled code.

Arrow holds the text. Values cross between the two libraries as bare buffers, because Arrow's own conversions import
pandas if it is installed, which takes longer than reading most tables.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from grouper.model import Bools, Ints

TEXT = pa.large_string()
# Cells are worked on this many at a time, to bound the memory that copies take.
BATCH = 1 << 20


@dataclass(frozen=True, eq=False)
class Cells:
    """Text cells in any shape.

    Attributes
    ----------
    store
        An Arrow array of text, in any order. Slices share it.
    places
        For each cell, where its text is in the store.
    """

    store: pa.Array
    places: np.ndarray

    @classmethod
    def of(cls, texts: Sequence[str]) -> Cells:
        """A row of cells with these texts."""
        encoded = [text.encode() for text in texts]
        offsets = np.cumsum([0, *map(len, encoded)], dtype=np.int64)
        buffers = [None, pa.py_buffer(offsets), pa.py_buffer(b"".join(encoded))]
        return cls(pa.Array.from_buffers(TEXT, len(texts), buffers), np.arange(len(texts)))

    def __getitem__(self, index: Any) -> Cells:
        return Cells(self.store, np.asarray(self.places[index]))

    def __len__(self) -> int:
        return len(self.places)

    @property
    def shape(self) -> tuple[int, ...]:
        return self.places.shape

    def widened(self, width: int) -> Cells:
        """Rows of at least this width, filled up with blank cells."""
        return self if self.shape[1] >= width else stacked([self, from_rows([[""] * width])])[:-1]

    def texts(self) -> list[str]:
        """The cells, row by row."""
        return self._take(self.places).to_pylist()

    def text(self) -> str:
        """The first cell."""
        return self._take(self.places.flat[:1])[0].as_py()

    def apply(self, function: Callable[[pa.Array], pa.Array], dtype: type) -> np.ndarray:
        """What a function of Arrow arrays gives for each cell."""
        places = self.places.ravel()
        results: np.ndarray = np.empty(len(places), dtype)
        for start in range(0, len(places), BATCH):
            batch = slice(start, start + BATCH)
            results[batch] = to_numpy(function(self._take(places[batch])))
        return results.reshape(self.shape)

    def sizes(self) -> Ints:
        """The length of each cell in bytes."""
        offsets = np.frombuffer(self.store.buffers()[1], np.int64)[self.store.offset :]
        return offsets[1:][self.places] - offsets[self.places]

    def blank(self) -> Bools:
        """Which cells are empty."""
        return self.sizes() == 0

    def contains(self, text: str) -> Bools:
        """Which cells have this text in them."""
        return self.apply(partial(pc.match_substring, pattern=text), bool)

    def equals(self, text: str) -> Bools:
        """Which cells are this text."""
        equal = self.sizes() == len(text.encode())
        equal[equal] = self[equal].apply(partial(pc.starts_with, pattern=text), bool)
        return equal

    def matches(self, pattern: re.Pattern[str]) -> Bools:
        """Which cells match a pattern from start to end."""
        return self.apply(partial(full_match, pattern=pattern), bool)

    def distinct(self) -> tuple[Cells, Ints]:
        """The different texts, and which of them each cell has."""
        encoded = self._take(self.places).dictionary_encode()
        texts = Cells(encoded.dictionary, np.arange(len(encoded.dictionary)))
        return texts, to_numpy(encoded.indices).reshape(self.shape)

    def _take(self, places: np.ndarray) -> pa.Array:
        flat = np.ascontiguousarray(places).ravel()
        indices = pa.Array.from_buffers(pa.from_numpy_dtype(flat.dtype), len(flat), [None, pa.py_buffer(flat)])
        return self.store.take(indices)


def stacked(parts: Sequence[Cells]) -> Cells:
    """The rows of all the parts in turn. Blank cells fill up the narrower ones."""
    stores = [Cells.of([""]).store, *(part.store for part in parts)]
    shape = sum(map(len, parts)), max(part.shape[1] for part in parts)
    places = np.zeros(shape, np.min_scalar_type(sum(map(len, stores))))
    top, offset = 0, 1
    for part in parts:
        target = places[top : top + len(part), : part.shape[1]]
        target[:] = part.places
        target += offset
        top += len(part)
        offset += len(part.store)
    return Cells(pa.concat_arrays(stores), places)


def from_columns(table: pa.Table) -> Cells:
    """The cells of an Arrow table of text."""
    chunks = [chunk for column in table.columns for chunk in column.chunks]
    store = pa.chunked_array(chunks, TEXT).combine_chunks()
    places = np.arange(len(store), dtype=np.min_scalar_type(len(store)))
    return Cells(store, places.reshape(table.num_columns, table.num_rows).T)


def from_rows(rows: Sequence[Sequence[str]]) -> Cells:
    """The cells of rows of any lengths. Blank cells fill up the shorter ones."""
    lengths = np.array([len(row) for row in rows], int)
    filled = np.arange(lengths.max(initial=0)) < lengths[:, None]
    flat = Cells.of(["", *(cell for row in rows for cell in row)])
    places = np.zeros(filled.shape, np.int64)
    places[filled] = flat.places[1:]
    return Cells(flat.store, places)


def full_match(texts: pa.Array, pattern: re.Pattern[str]) -> pa.Array:
    """Which texts match a pattern from start to end. Arrow's patterns cannot look ahead or refer back."""
    ignore_case = bool(pattern.flags & re.IGNORECASE)
    return pc.match_substring_regex(texts, f"^(?:{pattern.pattern})$", ignore_case=ignore_case)


def to_numpy(values: pa.Array) -> np.ndarray:
    """An Arrow array of numbers or truth values, without nulls."""
    if pa.types.is_boolean(values.type):
        return to_numpy(values.cast(pa.uint8())).view(bool)
    return np.from_dlpack(values)
