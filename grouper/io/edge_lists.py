"""Edge lists. A row ``source,target,weight`` is support for the target."""

import logging
import math
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from itertools import count, islice
from typing import NamedTuple

import numpy as np
from scipy import sparse

from grouper.errors import GrouperError
from grouper.io import text
from grouper.model import Floats, Ints, Strings
from grouper.model.networks import Network

type Row = tuple[int, list[str]]

SOURCE = re.compile(r"(source|src|from|sender|origin)(node)?(id|name)?")
TARGET = re.compile(r"(target|tgt|dst|dest|destination|to|receiver|recipient)(node)?(id|name)?")
WEIGHT = re.compile(r"(edge)?(weights?|w|value|sign|score|count|strength|similarity|affinity|rating|trust)")
NO_WEIGHT = re.compile(r"time|date|year|index|unnamed|label|name|key|type|id$|^ts?$")
# Two headings that give the ends no order, such as node1 and node2, once joined by a space.
UNORDERED = re.compile(r"(.*)a \1b|(.+)1 \2[2]|u v|i j")
# NumPy's savetxt and pandas write whole numbers like this.
WHOLE = re.compile(r"\d+[.,]0+|\d[.,]\d+[eE]\+\d+")
CHUNK = 2_000


class Columns(NamedTuple):
    """Where a row keeps what. Gephi's `kind` says which links are undirected. `header` is skipped where it comes."""

    source: int
    target: int
    weight: int | None
    width: int
    header: list[str]
    kind: int | None = None
    ordered: bool = True


def _key(heading: str) -> str:
    return re.sub(r"[^a-z0-9]|\(.*\)", "", heading.lower())


def has_weight_heading(row: list[str]) -> bool:
    """Whether the last of three cells is a usual heading for weights."""
    return len(row) == 3 and bool(WEIGHT.fullmatch(_key(row[2])))


def named_columns(header: list[str], below: list[list[str]]) -> Columns | None:
    """The columns, if `header` names a source and a target. `below` holds the next rows."""
    keys = [_key(cell) for cell in header]
    sources, targets, weights = ([i for i, k in enumerate(keys) if p.fullmatch(k)] for p in (SOURCE, TARGET, WEIGHT))
    if not sources or not targets or (below and len(below[0]) < 2) or (below and below[0][0] in header[1:2]):
        return None
    for name, found in (("source", sources), ("target", targets), ("weight", weights)):
        found[:] = [i for i in found if keys[i] == name] or found
        if len(found) > 1:
            raise GrouperError(f"the {name} could be in {' or '.join(header[i] for i in found)}; name one {name}")
    # R's write.table gives the column of row names no heading.
    shift = int(bool(below) and len(below[0]) == len(header) + 1 and below[0][0] == "1")
    others = [i for i, key in enumerate(keys) if key and i not in sources + targets and not NO_WEIGHT.search(key)]
    numeric = [i for i in others if below and any(not math.isnan(text.number(c)) for c in below[0][i + shift :][:1])]
    if not weights and len(numeric) > 1:
        raise GrouperError(f"the weight could be in {' or '.join(header[i] for i in numeric)[:80]}; name one weight")
    if not weights and (weights := numeric):
        logging.getLogger("grouper").info("taking the column %r as the weight", header[weights[0]])
    weight, kind = weights[0] + shift if weights else None, keys.index("type") + shift if "type" in keys else None
    return Columns(sources[0] + shift, targets[0] + shift, weight, len(header) + shift, header, kind)


def unnamed_columns(rows: list[list[str]]) -> Columns:
    """Source, target and perhaps weight, in that order, under a header of any other words or none."""
    first, later = rows[0], {cell for row in rows[1:] for cell in row[:2]}
    width, words = max(map(len, rows)), [math.isnan(text.number(cell)) for cell in first]
    unordered = bool(UNORDERED.fullmatch(f"{_key(first[0])} {_key(first[1])}"))
    headed = all(words) and (
        len(first) == 3
        or (bool(later) and not any(math.isnan(text.number(cell)) for cell in later))
        or (unordered and bool(later) and not later & set(first))
    )
    return Columns(0, 1, 2 if width == 3 else None, width, first if headed else [], None, not (headed and unordered))


def read(body: Iterator[Row], columns: Columns) -> Network:
    """The matrix of the rows' links, over the nodes in the order of their names. Repeated links add up."""
    index: dict[str, int] = defaultdict(count().__next__)
    numbers, ends, both_ways = text.Numbers(), [np.zeros((2, 0), np.int32)], [np.zeros(0, bool)]
    weights: list[Floats] = [np.zeros(0)]
    rows = (row for row in body if row[1] != columns.header)
    while chunk := list(islice(rows, CHUNK)):
        for line, row in [entry for entry in chunk if len(entry[1]) != columns.width]:
            if len(row) > columns.width:
                raise GrouperError(f"line {line} has {len(row)} cells, where {columns.width} were expected")
            row += [""] * (columns.width - len(row))
        lines, cells = [line for line, _ in chunk], list(zip(*(row for _, row in chunk), strict=True))
        pair = cells[columns.source], cells[columns.target]
        for name, column in zip(("source", "target"), pair, strict=True):
            if "" in column:
                raise GrouperError(f"line {lines[column.index('')]}: the {name} is missing")
        ends.append(np.array([list(map(index.__getitem__, column)) for column in pair], np.int32))
        weighted, kinds = columns.weight, () if columns.kind is None else cells[columns.kind]
        weights.append(np.ones(len(chunk)) if weighted is None else numbers(cells[weighted], lines, "the weight"))
        both_ways.append(np.array([kind.lower() == "undirected" for kind in kinds] or np.zeros(len(chunk)), bool))
    numbers.finish()
    names, place = _in_order([unicodedata.normalize("NFC", name) for name in index])
    (source, target), weight = place[np.hstack(ends)], np.concatenate(weights)
    back = np.concatenate(both_ways) & (source != target)
    links = np.r_[weight, weight[back]], (np.r_[target, source[back]], np.r_[source, target[back]])
    matrix = sparse.csc_array(links, shape=(len(names), len(names)))
    if not columns.ordered and not sparse.triu(matrix * matrix.T, 1).count_nonzero():
        matrix = matrix + matrix.T - sparse.diags_array(matrix.diagonal())
    return Network(matrix, names)


def _in_order(names: list[str]) -> tuple[Strings, Ints]:
    """The distinct names, sorted as numbers if all are whole, and the place of each given name among them."""
    plain = [
        str(int(text.number(name))) if WHOLE.fullmatch(name) and text.number(name) % 1 == 0 else name for name in names
    ]
    numeric = all(name.isdigit() for name in plain)
    distinct, place = np.unique(np.array(plain if numeric else names, str), return_inverse=True)
    order = np.argsort(np.strings.str_len(distinct), kind="stable") if numeric else np.arange(len(distinct))
    return distinct[order], np.argsort(order).astype(np.int32)[place]
