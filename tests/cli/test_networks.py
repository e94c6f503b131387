import csv
import json
from itertools import combinations
from pathlib import Path
from xml.etree import ElementTree

import networkx as nx
import numpy as np
import pytest
from planted_networks import blocks, same_groups

import grouper

TEAMS = ["Zebras", "=Owls", "<Ants> & co", "Moles", "Bees"]


def rows_of(path):
    return list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))


def words_in(picture):
    """The text of an SVG picture, if it is well formed."""
    ElementTree.parse(picture)
    return picture.read_text("utf-8")


@pytest.fixture
def league(run):
    """Each team beats all that come after it."""
    Path("results.csv").write_text("winner,loser\n" + "".join(f"{a},{b}\n" for a, b in combinations(TEAMS, 2)))


def test_winners_are_ranked_and_drawn_in_front(run, league):
    _, table, document, picture = run(
        "group results.csv export export --format json render --view ranks --format svg"
    ).paths
    assert {row["node"].lstrip("'"): int(row["rank"]) for row in rows_of(table)} == dict(
        zip(TEAMS, range(1, 6), strict=True)
    )
    groups = json.loads(document.read_bytes())["groups"]
    assert dict(pair for group in groups for pair in zip(group["ranks"], group["members"], strict=True))[1] == "Zebras"
    assert "Zebras  1" in words_in(picture)
    assert "Bees (5)" in words_in(run("render --format svg").paths[0])


def test_a_matrix_from_networkx_ranks_as_its_edge_list_once_it_is_transposed(run):
    graph = nx.transitive_closure(nx.path_graph(5, nx.DiGraph))
    np.save("rows.npy", nx.to_numpy_array(graph))
    plain, turned = run("group rows.npy"), run("group rows.npy --transpose")
    assert "from column to row" in plain.stderr and "from row to column" in turned.stderr
    assert grouper.load(plain.paths[0]).ranks.tolist() == [1, 2, 3, 4, 5]
    assert (
        grouper.load(turned.paths[0]).ranks.tolist()
        == grouper.partition_network(graph).ranks.tolist()
        == [5, 4, 3, 2, 1]
    )


@pytest.mark.parametrize("method", ["phase", "ess"])
def test_evidence_and_groups_reach_every_export(run, rng, method):
    truth = np.arange(40) // 20 + 1
    matrix = blocks(rng, truth, 0.7, 0.02)
    np.save("links.npy", matrix)
    done = run(f"group links.npy --method {method}")
    assert "2 groups (2 beyond chance)" in done.stderr and "read from" not in done.stderr
    table, graphml = run("export export --format graphml").paths
    assert {row["beyond_chance"] for row in rows_of(table)} == {"True"}
    graph = nx.read_graphml(graphml)
    assert np.array_equal(nx.to_numpy_array(graph), matrix) and not graph.is_directed()
    assert same_groups(np.array([group for _, group in graph.nodes(data="group")]), truth)


def test_graphml_keeps_direction_and_awkward_names(run, league):
    graph = nx.read_graphml(run("group results.csv export --format graphml").paths[-1])
    assert set(graph.edges) == {(loser, winner) for winner, loser in combinations(TEAMS, 2)}
    assert [graph.nodes[team]["rank"] for team in TEAMS] == [1, 2, 3, 4, 5]


def test_a_table_of_features_is_grouped_drawn_and_exported_by_its_names(run, rng):
    truth = np.arange(60) // 30
    table = (12 * truth[:, None] + rng.normal(size=(60, 2))) * [1, 1000]
    Path("people.csv").write_text("who,age,income\n" + "".join(f"p{i},{a},{b}\n" for i, (a, b) in enumerate(table)))
    assert "--features" in run("group people.csv", status=1).stderr
    run("group people.csv --features --assign")
    members, picture, graphml = run("export render --format svg export --format graphml").paths
    assert [row["node"] for row in rows_of(members)] == [f"p{i}" for i in range(60)]
    assert same_groups(np.array([row["label"] for row in rows_of(members)]), truth)
    assert "income" in words_in(picture)
    assert nx.number_connected_components(nx.read_graphml(graphml)) == 2
    assert "p59" in run("report").paths[0].read_text("utf-8")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("group results.csv --features --transpose", "--transpose is not for the ess method on a table of features"),
        ("group results.csv --undirected render --view ranks", "only a network whose links have a direction"),
        ("group results.csv --features --method closed-walk", "use --method ess"),
    ],
)
def test_what_does_not_fit_says_why(run, league, line, cause):
    assert cause in run(line, status=1).stderr
