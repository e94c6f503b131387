"""GraphML, GML and networkx's own edge lists. networkx parses them, and the rules of edge lists do the rest."""

import re
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any
lazy import gzip
lazy from xml.etree.ElementTree import ParseError

import numpy as np
lazy import networkx

from grouper.errors import GrouperError
from grouper.io.files import DAMAGE
from grouper.io.networks.edge_lists import read_links
from grouper.io.suffixes import WORKBOOK_SUFFIXES, format_suffix
from grouper.io.tables import text
from grouper.io.tables.cells import from_rows
from grouper.io.tables.layout import head
from grouper.io.tables.table import Table
from grouper.model.networks import Network

# Two nodes and a Python dictionary, as in: a b {'weight': 2}
LINK = re.compile(r"[^{]+?(?P<delimiter>[\t;,| ])\{('.*)?\}")
NUMPY_SCALAR = re.compile(r"\bnp\.\w+\(([^()]*)\)")
# How graph libraries number their nodes.
COUNTER = re.compile(r"n?\d+")


def read_graph(path: Path) -> Network:
    """The first graph in a GraphML or GML file."""
    graph = _gml(path) if format_suffix(path) == ".gml" else _graphml(path)
    return _network(graph, _names(graph))


def _graphml(path: Path) -> Any:
    opener = gzip.open if path.suffix.lower() == ".gz" else open
    with opener(path, "rb") as file:
        try:
            return networkx.read_graphml(file, force_multigraph=True)
        except (*DAMAGE, ParseError, gzip.BadGzipFile, networkx.NetworkXError) as error:
            raise GrouperError(f"not a whole GraphML file ({str(error)[:100]})") from None


def _gml(path: Path) -> Any:
    # Many files repeat a link without saying that they may, and networkx would refuse those.
    content = re.sub(r"\bgraph\s*\[", r"\g<0> multigraph 1 ", "".join(text.blocks(path)), count=1)
    try:
        return networkx.parse_gml(content, label=None)
    except (*DAMAGE, AttributeError, networkx.NetworkXError) as error:
        raise GrouperError(f"not a whole GML file ({str(error)[:100]})") from None


def is_networkx_list(path: Path) -> bool:
    """Whether the first link of a text ends in a dictionary, and no header comes before it."""
    if format_suffix(path) in (*WORKBOOK_SUFFIXES, ".parquet"):
        return False
    with closing(text.blocks(path)) as blocks:
        _, line = next(_links(head(next(blocks))), (0, ""))
    return bool(LINK.fullmatch(line))


def read_networkx_list(path: Path) -> Network:
    """What `networkx.write_edgelist` writes by default. It does not say whether links have a direction."""
    graph = networkx.MultiDiGraph()
    place = ""

    def lines() -> Iterator[str]:
        nonlocal place
        for number, line in links:
            place = f"line {number}"
            if not LINK.fullmatch(line):
                raise TypeError
            yield NUMPY_SCALAR.sub(r"\1", line)

    links = list(_links("".join(text.blocks(path)).split("\n")))
    delimiter = LINK.findall(links[0][1])[0][0].strip(" ") or None
    try:
        networkx.parse_edgelist(lines(), comments=None, delimiter=delimiter, create_using=graph)
    except TypeError:
        raise GrouperError(f"{place} is not two nodes and a dictionary, as in a b {{'weight': 2}}") from None
    return _network(graph, {node: node for node in graph})


def _links(lines: list[str]) -> Iterator[tuple[int, str]]:
    """The lines that are neither blank nor comments, with their numbers."""
    for number, line in enumerate(map(str.strip, lines), 1):
        if line and (not line.startswith("#") or LINK.fullmatch(line)):
            yield number, line


def _names(graph: Any) -> dict[Any, str]:
    """Each node's name: its id, unless the ids only count the nodes and each has a name or a label of its own."""
    ids = {node: str(node) for node in graph}
    if not all(map(COUNTER.fullmatch, ids.values())):
        return ids
    for attribute in ("name", "label"):
        names = {node: str(data.get(attribute, "")) for node, data in graph.nodes(data=True)}
        if len(set(names.values()) - {""}) == len(ids):
            return names
    return ids


def _network(graph: Any, names: dict[Any, str]) -> Network:
    """The matrix of a graph, by way of the table of its links and their attributes."""
    if not names:
        raise GrouperError("the graph has no nodes")
    links = list(graph.edges(data=True))
    defaults = graph.graph.get("edge_default", {})
    attributes = list(dict.fromkeys([*defaults, *(name for *_, data in links for name in data)]))
    # To networkx, igraph and Gephi, a link without a weight has the weight 1.
    defaults = {"weight": 1} | defaults
    kind = "directed" if graph.is_directed() else "undirected"
    header = ["source", "target", "type", *map(str, attributes)]
    rows = [header]
    for source, target, data in links:
        values = [str(data.get(name, defaults.get(name, ""))) for name in attributes]
        rows.append([names[source], names[target], kind, *values])
    table = Table(from_rows(rows)[1:], np.arange(len(links)) + 1, header, row_word="link")
    return read_links(table, (0, 1), list(names.values()))
