"""Edge lists. A row ``source,target,weight`` is support for the target."""

import re
from collections.abc import Sequence

import numpy as np
from scipy import sparse

from grouper.errors import GrouperError
from grouper.io.networks import headings
from grouper.io.networks.weights import weight_column
from grouper.io.tables.names import heading_key, in_order, warn_of_lookalikes
from grouper.io.tables.numbers import gaps_among, read_numbers
from grouper.io.tables.table import Table
from grouper.model import Bools, Ints, Strings
from grouper.model.networks import Network

UNDIRECTED = re.compile("undirected", re.IGNORECASE)


def read_links(table: Table, ends: tuple[int, int], nodes: Sequence[str] = ()) -> Network:
    """The matrix of a table's links, over the nodes in the order of their names. Repeated links add up.

    `ends` are the columns of the sources and the targets. `nodes` are there even if they have no link.
    """
    names, source, target = _nodes(table, ends, nodes)
    column = weight_column(table, ends)
    weight = np.ones(len(table)) if column is None else read_numbers(table, [column], ["the weight"])[:, 0]

    back = _undirected(table) & (source != target)
    rows = np.concatenate([target, source[back]])
    columns = np.concatenate([source, target[back]])
    weight = np.concatenate([weight, weight[back]])
    matrix = sparse.csc_array((weight, (rows, columns)), shape=(len(names), len(names)))

    if headings.are_unordered(table.header) and not _has_returned_links(matrix):
        matrix = matrix + matrix.T - sparse.diags_array(matrix.diagonal())
    return Network(matrix, names, sources="list")


def _nodes(table: Table, ends: tuple[int, int], nodes: Sequence[str]) -> tuple[Strings, Ints, Ints]:
    """The names of the nodes, and the number of each link's source and target."""
    distinct, codes = table.cells[:, list(ends)].distinct()
    gaps = gaps_among(distinct)
    if gaps.any():
        row, end = np.argwhere(gaps[codes])[0]
        raise GrouperError(f"{table.place(row)}: the {('source', 'target')[end]} is missing")
    names, places = in_order([*distinct.texts(), *nodes])
    warn_of_lookalikes(names.tolist())
    source, target = places.astype(np.int32)[codes].T
    return names, source, target


def _undirected(table: Table) -> Bools:
    """The links that a column `type`, as Gephi writes it, says have no direction."""
    keys = [heading_key(heading) for heading in table.header]
    if "type" not in keys:
        return np.zeros(len(table), bool)
    return table.cells[:, keys.index("type")].matches(UNDIRECTED)


def _has_returned_links(matrix: sparse.csc_array) -> bool:
    return bool(sparse.triu(matrix * matrix.T, 1).count_nonzero())
