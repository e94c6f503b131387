import gzip

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from grouper import GrouperError, read_matrix

NAMES = ["ann", "bob", "cy", "di"]
DIRECTED = np.array([[0, 2, 0, 0.5], [3, 0, -1, 0], [0, 4, 0, 7], [1.5, 0, 0, 0]])
SYMMETRIC = np.array([[1, 0.2, 0.3, 0.4], [0.2, 1, 0.5, 0.6], [0.3, 0.5, 1, 0.7], [0.4, 0.6, 0.7, 1]])
GRAPH = nx.from_numpy_array(DIRECTED.T, create_using=nx.DiGraph, nodelist=NAMES)
LINKS = nx.to_pandas_edgelist(GRAPH)
SQUARE = pd.DataFrame(DIRECTED, NAMES, NAMES)
MARKET = "%%MatrixMarket matrix coordinate real general\n2 2 1\n1 2 {}\n"

WRITERS = {
    "graph.graphml": lambda path: nx.write_graphml(GRAPH, path),
    "graph.graphml.gz": lambda path: nx.write_graphml(GRAPH, path),
    "graph.gml": lambda path: nx.write_gml(GRAPH, path),
    "graph.edgelist": lambda path: nx.write_edgelist(GRAPH, path),
    "graph.txt.gz": lambda path: nx.write_weighted_edgelist(GRAPH, path),
    "links.csv.gz": LINKS.to_csv,
    "links.parquet": LINKS.to_parquet,
    "links.xlsx": LINKS.to_excel,
    "square.parquet": SQUARE.to_parquet,
    "square.xlsx": SQUARE.to_excel,
}


def dense(network):
    return sparse.csr_array(network.matrix).toarray().tolist()


@pytest.mark.parametrize("name", WRITERS)
def test_every_format_gives_the_same_network(tmp_path, name):
    WRITERS[name](tmp_path / name)
    network = read_matrix(tmp_path / name)
    assert (dense(network), network.names.tolist()) == (DIRECTED.tolist(), NAMES)
    assert network.sources == ("columns" if name.startswith("square") else "list")


@pytest.mark.parametrize("name", [name for name in WRITERS if not name.endswith("edgelist")])
def test_a_truncated_file_is_refused(tmp_path, name):
    path = tmp_path / name
    WRITERS[name](path)
    path.write_bytes(path.read_bytes()[:-30])
    with pytest.raises(GrouperError, match="not a whole"):
        read_matrix(path)


@pytest.mark.parametrize(("write", "name"), [(nx.write_graphml, "g.graphml"), (nx.write_gml, "g.gml")])
def test_undirected_graphs_keep_lone_nodes(tmp_path, write, name):
    graph = nx.Graph([("a", "b")])
    graph.add_node("c")
    write(graph, tmp_path / name)
    assert dense(read_matrix(tmp_path / name)) == [[0, 1, 0], [1, 0, 0], [0, 0, 0]]


@pytest.mark.parametrize("part", [np.tril, np.triu])
@pytest.mark.parametrize("has_diagonal", [True, False])
def test_one_triangle_stands_for_both(tmp_path, part, has_diagonal):
    whole = SYMMETRIC if has_diagonal else SYMMETRIC - np.eye(4)
    pd.DataFrame(np.where(part(whole), whole, np.nan), NAMES, NAMES).to_csv(tmp_path / "half.csv")
    assert dense(read_matrix(tmp_path / "half.csv")) == whole.tolist()


def test_a_ragged_triangle(tmp_path):
    (tmp_path / "half.txt").write_text("1\n.2 1\n.3 .5 1\n.4 .6 .7 1\n")
    assert dense(read_matrix(tmp_path / "half.txt")) == SYMMETRIC.tolist()


@pytest.mark.parametrize("number", ["1.5D+02", "1.5d2", "+150", "1500e-1"])
def test_spellings_in_matrix_market(tmp_path, number):
    (tmp_path / "m.mtx.gz").write_bytes(gzip.compress(MARKET.format(number).encode()))
    assert dense(read_matrix(tmp_path / "m.mtx.gz")) == [[0, 150], [0, 0]]


@pytest.mark.parametrize("number", ["1,5", "1.5x", "1 5", "1.5+02"])
def test_matrix_market_cuts_no_number_short(tmp_path, number):
    (tmp_path / "m.mtx").write_text(MARKET.format(number))
    with pytest.raises(GrouperError, match="line 3"):
        read_matrix(tmp_path / "m.mtx")


def test_a_workbook_of_two_tables_is_refused(tmp_path):
    with pd.ExcelWriter(tmp_path / "two.xlsx") as book:
        LINKS.to_excel(book, sheet_name="2025")
        LINKS.to_excel(book, sheet_name="2026")
    with pytest.raises(GrouperError, match="2025, 2026"):
        read_matrix(tmp_path / "two.xlsx")
