"""A network with its groups as GraphML, which Gephi and Cytoscape open."""

import io
import re
from typing import Any

import networkx
import numpy as np
from scipy import sparse

from grouper.errors import GrouperError
from grouper.io.exports.figures import names_of
from grouper.model import Grouping, Partition
from grouper.model.features import Features, as_source
lazy from grouper.grouping.features import neighbour_network

MOST_ENTRIES = 2_000_000
# XML cannot hold these characters, even escaped.
FORBIDDEN = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def grouping_graphml(found: Grouping, source: Any) -> bytes:
    """Each node has its group, with 0 for ground, its weight in the core, and its group's status."""
    status = np.append("ground", found.status)[found.labels]
    return _document(found, {"group": found.labels, "core_weight": found.weights, "status": status}, source)


def partition_graphml(found: Partition, source: Any) -> bytes:
    """Each node has its group, its phase and, if the network is directed, its rank."""
    columns = {"group": found.labels, "phase": np.angle(found.embedding)}
    return _document(found, columns | ({"rank": found.ranks} if found.directed else {}), source)


def _document(found: Grouping | Partition, columns: dict[str, Any], source: Any) -> bytes:
    names = [FORBIDDEN.sub(" ", str(name)) for name in names_of(found).tolist()]
    ids = names if len(set(names)) == len(names) else range(len(names))
    # Gephi shows a node's `label`, and Cytoscape its `name`.
    columns = dict.fromkeys(("label", "name"), np.array(names, object)) | columns
    if found.evidence is not None:
        columns["evidence"] = np.r_[0.0, found.evidence][found.labels]
    links, directed = _links(source, len(names))

    graph = networkx.DiGraph() if directed else networkx.Graph()
    for node, *values in zip(ids, *(column.tolist() for column in columns.values()), strict=True):
        graph.add_node(node, **dict(zip(columns, values, strict=True)))
    for target, origin, weight in zip(links.row.tolist(), links.col.tolist(), links.data.tolist(), strict=True):
        graph.add_edge(ids[origin], ids[target], weight=weight)
    document = io.BytesIO()
    networkx.write_graphml(graph, document, named_key_ids=True)
    return document.getvalue()


def _links(source: Any, n: int) -> tuple[sparse.coo_array, bool]:
    """The links, and whether they have a direction."""
    if source is None:
        raise GrouperError("GraphML holds the links too, so it needs the matrix or table that was grouped")
    source = as_source(source)
    matrix = (neighbour_network(source) if isinstance(source, Features) else source).matrix
    if matrix.shape[0] != n:
        raise GrouperError(f"the groups have {n:,} nodes, but the matrix has {matrix.shape[0]:,}")
    count = matrix.nnz if sparse.issparse(matrix) else np.count_nonzero(matrix)
    if max(count, n) > MOST_ENTRIES:
        raise GrouperError(f"GraphML takes at most {MOST_ENTRIES:,} entries; export csv, and join it to the nodes")
    links = sparse.coo_array(matrix, copy=True)
    links.eliminate_zeros()
    return links, bool(abs(links - links.T).sum() > 1e-12 * abs(links).sum())
