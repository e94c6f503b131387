import igraph
import networkx as nx
import numpy as np
import pandas as pd
import pytest

from grouper import GrouperError, Network, ess_groups, group_network, partition_network, phase_groups

LINKS = [("a", "b", 2.0), ("b", "c", 3.0), ("c", "a", 5.0), ("b", "a", 7.0)]
NAMES = ["a", "b", "c"]
# Row i holds what node i receives.
MATRIX = np.array([[0, 7, 5], [2, 0, 0], [0, 3, 0]])


def digraph():
    graph = nx.DiGraph()
    graph.add_weighted_edges_from(LINKS)
    return graph


FOREIGN = {
    "networkx": digraph,
    "igraph": lambda: igraph.Graph.TupleList(LINKS, directed=True, weights=True),
    "links": lambda: pd.DataFrame(LINKS, columns=["source", "target", "weight"]),
    "results": lambda: pd.DataFrame(LINKS, columns=["loser", "winner", "weight"]).iloc[:, ::-1],
    "shuffled columns": lambda: pd.DataFrame(MATRIX, NAMES, NAMES)[["c", "a", "b"]],
}


@pytest.mark.parametrize("kind", FOREIGN)
def test_a_link_supports_its_target_and_names_come_out(kind):
    network = Network(FOREIGN[kind]())
    assert np.array_equal(network.matrix @ np.eye(3), MATRIX)
    for method in group_network, partition_network, ess_groups, phase_groups:
        assert method(FOREIGN[kind]()).names.tolist() == NAMES


def test_an_undirected_link_runs_both_ways():
    graph = nx.karate_club_graph()
    assert np.array_equal(Network(graph).matrix.toarray(), nx.to_numpy_array(graph))


def test_labels_that_do_not_match_are_refused():
    with pytest.raises(GrouperError, match="'c' is in only one"):
        Network(pd.DataFrame(MATRIX, NAMES, ["a", "b", "d"]))
